// Ledges on a heightfield's steep slopes. In bands of height, the ground uphill is carried out over
// the slope, so a ledge is always attached to the hill behind it.
#include <array>

#include "field/column_cache.h"
#include "field/height_op.h"
#include "math/noise.h"
#include "math/stencil.h"

namespace VoxelForgeCore::detail {
namespace {

class TerrainOverhang final : public Op {
 public:
  TerrainOverhang(const OpSpec& spec, OpContext& context)
      : surface_(context.surface),
        reach_(spec.real("reach")),
        height_(spec.real("height")),
        perHeight_(1 / height_),
        minSlope_(spec.real("min_slope")),
        strength_(spec.real("strength")),
        bands_(context.seedFor(spec), {spec.number("frequency"), 2, NoiseType::fbm, 3}) {
    if (!surface_) {
      spec.fail("has no ground to work on: put a heightfield before it");
    }
  }

  Channels writes() const override { return kDensity; }

  void evaluate(Block& block) const override {
    const Points columns = block.points.columns();
    const std::span<float> ground = surface_->heights(columns, block.workspace);
    const std::int32_t baseQ = surface_->baseQ();
    const Range above = offsetRange(block.points.box, 2, baseQ) - rangeOf(ground);
    if (shareOf(Range::of(1), above).high == 0 && block.workspace.culling()) {
      return;
    }
    const std::span<float> shares = bands_.sample(block.points, block.arena());
    forEachInColumns(block.points, [=, this](std::size_t i, std::size_t column) {
      shares[i] = shareOf(shares[i], offsetVoxels(block.points.z[i], baseQ) - ground[column]);
    });
    const std::span<float> rises =
        cachedRises(block.workspace).at(columns, block.points.grid ? std::span<float>() : shares);
    forEachInColumns(block.points, [=](std::size_t i, std::size_t column) {
      block.density[i] -= rises[column] * shares[i];
    });
  }

  void bound(const BoxQ& box, Bounds& bounds, Workspace& workspace) const override {
    const Range above =
        offsetRange(box, 2, surface_->baseQ()) - surface_->bound(box, bounds, workspace);
    Range share = shareOf(Range::around(1), above);
    Range rise{0, height_};
    // The true rises and bands are worth finding only where they could turn air into rock.
    const auto mayFill = [&] {
      return bounds.density.low >= 0 && bounds.density.low < (rise * share).high;
    };
    if (mayFill()) {
      rise = cachedRises(workspace).rangeOver(box, bounds).value_or(rise);
    }
    if (mayFill()) {
      share = shareOf(bands_.bound(box), above);
    }
    bounds.density = bounds.density - rise * share;
  }

 private:
  /// How much of the rise a sample takes: more the higher it is. It takes none under the ground,
  /// nor so far above it that no rise could matter.
  template <typename T>
  T shareOf(const T& band, const T& above) const {
    const T lean = smoothStep(above * perHeight_) * 0.4f + smoothStep(above * 0.25f + 1) * 0.6f;
    const T fade = smoothStep((height_ + kFarDistance - above) * 0.25f);
    return smoothStep(band * 4) * lean * strength_ * fade;
  }

  CachedColumns cachedRises(Workspace& workspace) const {
    return {this, workspace,
            [this, &workspace](const Points& columns) { return risesAt(columns, workspace); }};
  }

  /// How far the raw ground, the full reach uphill of each column, stands above a ramp of the least
  /// slope. That ground is never above the hill's crest, so no ledge comes loose there.
  std::span<float> risesAt(const Points& columns, Workspace& workspace) const {
    // Wide enough to follow the hillside rather than its bumps.
    constexpr int kRun = 5;
    constexpr std::array<Vec3i, 3> kOffsetsQ{
        {{0, 0, 0}, {kRun * kVoxelQ, 0, 0}, {0, kRun * kVoxelQ, 0}}};
    Arena& arena = workspace.arena;
    const auto raw = sampleAtOffsets(columns, kOffsetsQ, arena, [&](const Points& points) {
      return surface_->rawHeights(points, workspace);
    });
    const auto x = arena.array<std::int32_t>(columns.size());
    const auto y = arena.array<std::int32_t>(columns.size());
    forEach(columns.size(), [=, this, here = raw[0], east = raw[1], north = raw[2]](std::size_t i) {
      const Vec3f uphill{(east[i] - here[i]) / kRun, (north[i] - here[i]) / kRun, 0};
      const float scale = reach_ * kVoxelQ / (length(uphill) + 0.2f);
      x[i] = columns.x[i] + static_cast<std::int32_t>(uphill.x * scale);
      y[i] = columns.y[i] + static_cast<std::int32_t>(uphill.y * scale);
    });
    const std::span<float> rises =
        surface_->rawHeights(Points::scattered({x, y, columns.z}), workspace);
    forEach(columns.size(),
            [=, here = raw[0], least = minSlope_ * reach_, most = height_](std::size_t i) {
              rises[i] = clampTo(rises[i] - here[i] - least, 0, most);
            });
    return rises;
  }

  std::shared_ptr<const Surface> surface_;
  float reach_;
  float height_;
  float perHeight_;
  float minSlope_;
  float strength_;
  Noise bands_;
};

}  // namespace

const OpType& terrainOverhangOp() {
  static const OpType kType{
      "terrain_overhang",
      Role::modifier,
      "Carries ledges out over the steep slopes of the heightfield before it.",
      {param::voxels("reach", 12, 1, 64, "How far out a ledge may stand."),
       param::voxels("height", 20, 1, 64, "How far above the ground it may stand."),
       param::frequency("frequency", 0.02, "Frequency of the ledges along the slope."),
       param::number("min_slope", 0.3, 0, 8, "Rise over run at which they start."),
       param::share("strength", 1, "How much of the reach they use.")},
      construct<TerrainOverhang>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
