#include "mesh/surface_cutting.h"

#include <algorithm>

#include "math/lattice.h"
#include "mesh/crossings.h"

namespace VoxelForgeCore::detail {
namespace {

/// What a brush alone makes of all rock or all air, at the samples of a tile that it can reach.
class BrushField {
 public:
  BrushField(const Brush& brush, const TileKey& key, bool fills) : fills_(fills) {
    const Vec3i originQ = tileOrigin(key) * kVoxelQ;
    const BoxQ box = brush.reach().within(latticeOf(key).box());
    for (int axis = 0; axis < 3; ++axis) {
      samples_.low[axis] = floorDivide(box.low[axis] - originQ[axis], kVoxelQ);
      samples_.high[axis] = -floorDivide(originQ[axis] - box.high[axis], kVoxelQ);
    }
    // Gradients read one sample further.
    const BoxQ read = samples_.grown(1);
    const Vec3i counts = read.size() + Vec3i{1, 1, 1};
    strides_ = {1, counts.x, counts.x * counts.y};
    Arena& arena = workspace_.arena;
    const Block block(
        Points::onGrid(evenAxes(originQ + read.low * kVoxelQ, kVoxelQ, counts, arena), arena),
        kDensity, 1, workspace_);
    std::ranges::fill(block.density, fills ? 1.0f : -1.0f);
    brush.apply(block, 1);
    densities_ = block.density;
  }

  const BoxQ& samples() const { return samples_; }

  bool covers(const Vec3i& sample) const {
    return samples_.meets(BoxQ::at(sample)) && (densities_[indexOf(sample)] < 0) == fills_;
  }

  /// The crossing on an edge of which the brush covers exactly one end.
  EdgeCrossing crossingOf(const Vec3i& start, int axis) const {
    const int lower = indexOf(start);
    const int upper = lower + strides_[axis];
    const int fraction = fractionQ(densities_[lower], densities_[upper]);
    const Vec3f gradient = gradientAt(lower) * static_cast<float>(kVoxelQ - fraction) +
                           gradientAt(upper) * static_cast<float>(fraction);
    const auto [u, v] =
        octahedralOf(outwardOf(gradient, axis, densities_[upper] - densities_[lower]));
    return {static_cast<std::uint16_t>(fraction),
            {static_cast<std::int8_t>(u), static_cast<std::int8_t>(v)}};
  }

 private:
  int indexOf(const Vec3i& sample) const {
    return dot(sample - samples_.low + Vec3i{1, 1, 1}, strides_);
  }

  Vec3f gradientAt(int index) const {
    const auto rise = [&](int stride) {
      return densities_[index + stride] - densities_[index - stride];
    };
    return {rise(strides_.x), rise(strides_.y), rise(strides_.z)};
  }

  Workspace workspace_{/*culling=*/true};
  bool fills_;
  BoxQ samples_;
  Vec3i strides_;
  std::span<const float> densities_;
};

/// In the order of a surface's crossings.
template <typename Visit>
void forEachEdge(SolidRows one, SolidRows other, Visit visit) {
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kSide; ++y) {
      const std::array inOne = crossedInRow(one, y, z);
      const std::array inOther = crossedInRow(other, y, z);
      for (int axis = 0; axis < 3; ++axis) {
        forEachBit(inOne[axis] | inOther[axis], [&](int x) {
          visit(Vec3i{x, y, z}, axis, (inOne[axis] >> x & 1) != 0, (inOther[axis] >> x & 1) != 0);
        });
      }
    }
  }
}

std::vector<std::uint64_t> rowsAfter(std::vector<std::uint64_t> rows, const BrushField& field,
                                     bool fills) {
  const auto [low, high] = field.samples();
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      std::uint64_t covered = 0;
      for (int x = low.x; x <= high.x; ++x) {
        covered |= std::uint64_t{field.covers({x, y, z})} << x;
      }
      std::uint64_t& row = rows[y + kSide * z];
      row = fills ? row | covered : row & ~covered;
    }
  }
  return rows;
}

}  // namespace

void forEachCrossing(const TileSurface& surface,
                     const std::function<void(const Vec3i&, const EdgeCrossing&)>& visit) {
  const Vec3i origin = tileOrigin(surface.key);
  auto next = surface.crossings.begin();
  forEachEdge(surface.solidRows, surface.solidRows,
              [&](const Vec3i& start, int, bool, bool) { visit(origin + start, *next++); });
}

bool cutSurface(TileSurface& surface, const Brush& brush, bool fills, std::uint8_t material) {
  const BrushField field(brush, surface.key, fills);
  std::vector<std::uint64_t> rows = rowsAfter(surface.solidRows, field, fills);
  std::vector<EdgeCrossing> crossings;
  auto next = surface.crossings.begin();
  const auto cutEdge = [&](const Vec3i& start, int axis, bool wasCrossed, bool isCrossed) {
    const EdgeCrossing old = wasCrossed ? *next++ : EdgeCrossing{.material = material};
    // The brush has left one end of the edge as it was. Of the old crossing and the brush's, the
    // one nearer to that end is kept.
    const bool keepsStart = isSolid(rows, start) != fills;
    if (isCrossed && field.covers(keepsStart ? start + alongAxis(axis, 1) : start)) {
      EdgeCrossing cut = field.crossingOf(start, axis);
      cut.material = old.material;
      const bool isNearer = keepsStart ? cut.offsetQ < old.offsetQ : cut.offsetQ > old.offsetQ;
      crossings.push_back(!wasCrossed || isNearer ? cut : old);
    } else if (isCrossed) {
      crossings.push_back(old);
    }
  };
  forEachEdge(surface.solidRows, rows, cutEdge);
  surface.crossings = std::move(crossings);
  surface.solidRows.swap(rows);
  return surface.solidRows != rows;
}

}  // namespace VoxelForgeCore::detail
