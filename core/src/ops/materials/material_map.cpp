// Materials from a colour map or a splat map.
#include <algorithm>
#include <array>

#include "field/map_frame.h"
#include "field/paint.h"
#include "field/places.h"

namespace VoxelForgeCore::detail {
namespace {

struct Vote {
  int material;
  /// The material's lead over all the others together, from 0 on a border to 1.
  float lead;
};

/// The four pixels around a place vote, each by its nearness and its own lead.
Vote voteAt(const Map& map, const MapFrame::Between& column, const MapFrame::Between& row) {
  std::array<Vote, 4> votes{};
  float total = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const std::size_t y = row.pixel + corner / 2;
    const auto [material, lead] =
        MaterialLabel::of(map.pixels[y * map.width + column.pixel + corner % 2]);
    const float nearness = (corner % 2 != 0 ? column.share : 1 - column.share) *
                           (corner / 2 != 0 ? row.share : 1 - row.share);
    votes[corner] = {material, nearness * static_cast<float>(lead)};
    total += votes[corner].lead;
  }
  Vote best{kNoMaterial, 0};
  for (const Vote& candidate : votes) {
    float sum = 0;
    for (const Vote& vote : votes) {
      sum += vote.material == candidate.material ? vote.lead : 0;
    }
    best = sum > best.lead ? Vote{candidate.material, sum} : best;
  }
  return {best.material, greater(2 * best.lead - total, 0) / MaterialLabel::kGreatestLead};
}

VoxelBox mapCornersOf(const OpSpec& spec, const OpContext& context) {
  const bool sharesCorners = context.mapCorners && !spec.has("from") && !spec.has("to");
  return sharesCorners ? *context.mapCorners : cornersOf(spec);
}

class MaterialMap final : public Op {
 public:
  MaterialMap(const OpSpec& spec, OpContext& context)
      : map_(spec.value("file").file.map),
        frame_(mapCornersOf(spec, context), *map_),
        depth_(spec.real("depth")) {
    if (depth_ > 0) {
      context.requireDistance(spec, DistanceState::Stage::closed);
    }
    for (const LegendEntry& entry : spec.value("materials").legend) {
      if (entry.material != kNoMaterial) {
        paints_.try_emplace(entry.material, entry.material, context);
      }
    }
  }

  Channels writes() const override { return Paint::kWrites; }

  void evaluate(Block& block) const override {
    if (block.workspace.culling() &&
        (!frame_.reach(0).meets(block.points.box) ||
         (depth_ > 0 && block.isClearOf(-depth_ - kPaintReach, depth_ + kPaintReach)))) {
      return;
    }
    const Points columns = block.points.columns();
    const std::span<Vote> votes = block.arena().array<Vote>(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      votes[i] = frame_.outside(columns.x[i], columns.y[i]) > 0
                     ? Vote{kNoMaterial, 0}
                     : voteAt(*map_, frame_.column(columns.x[i]), frame_.row(columns.y[i]));
    }
    const std::span<float> cover = block.arena().array<float>(block.size());
    for (const auto& [material, paint] : paints_) {
      if (std::ranges::find(votes, material, &Vote::material) != votes.end()) {
        fillCover(block, votes, material, cover);
        paint.apply(block, [cover](std::size_t i) { return cover[i]; });
      }
    }
  }

  void bound(const BoxQ&, Bounds&, Workspace&) const override {}

 private:
  void fillCover(const Block& block, std::span<const Vote> votes, int material,
                 std::span<float> cover) const {
    forEachInColumns(block.points, [=, sdf = block.sdf, halfPixel = frame_.voxelsPerPixel() / 2,
                                    depth = depth_](std::size_t i, std::size_t column) {
      const float across = -kVoxelsPerQ - votes[column].lead * halfPixel;
      const float below = depth > 0 ? std::abs(sdf[i]) - depth : -kFarDistance;
      cover[i] = votes[column].material == material ? greater(across, below) : kFarDistance;
    });
  }

  std::shared_ptr<const Map> map_;
  MapFrame frame_;
  float depth_;
  /// By material.
  std::map<int, Paint> paints_;
};

}  // namespace

const OpType& materialMapOp() {
  static const OpType kType{
      "material_map",
      Role::material,
      "Assigns materials from a colour map or a splat map, which lies as a `height_map` does.",
      {param::file(param::Kind::materialMap, "A PNG."),
       param::legend("materials",
                     "By colour, as in `{\"#c8b478\": \"sand\"}`, or by channel, as in `{\"red\": "
                     "\"sand\"}`. `null` leaves the rock as it is."),
       param::optional(param::mapPoint(
           "from", "The centre of one corner pixel. By default, that of the last `height_map`.")),
       param::optional(param::mapPoint("to", "The centre of the opposite one.")),
       param::voxels("depth", 4, 0, 28, "Only this near the newest surface; 0 for any depth.")},
      construct<MaterialMap>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
