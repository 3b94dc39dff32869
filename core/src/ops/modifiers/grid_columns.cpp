// Pillars from seal to seal.
#include "field/shape_ops.h"
#include "math/noise.h"

namespace VoxelForgeCore::detail {
namespace {

class GridColumns final : public ShapeModifier {
 public:
  GridColumns(const OpSpec& spec, OpContext& context)
      : ShapeModifier(context, Effect::addRock, spec.real("fillet")),
        grid_{context.seedFor(spec), spec.number("spacing")},
        probability_(spec.number("probability")),
        minRadius_(spec.number("min_radius")),
        maxRadius_(spec.number("max_radius")),
        roughness_(spec.real("roughness")),
        extent_(context.extent),
        flutes_(hashWords(grid_.seed, 0), {0.09, 2, NoiseType::fbm, 0.25}) {
    spec.requireOrder("min_radius", "max_radius");
    context.placesEvery(grid_.spacing);
  }

 private:
  void place(const BoxQ& window, ShapeUnion& shapes) const override {
    grid_.scatter(
        window, maxRadius_ + margin(), probability_, [&](const Vec3d& site, Random& random) {
          shapes.add(Shape::capsule({site.x, site.y, extent_.bottom}, {site.x, site.y, extent_.top},
                                    random.between(minRadius_, maxRadius_)));
        });
  }

  void trim(std::span<float> distances, Block& block) const override {
    const std::span<float> noise = flutes_.sample(block.points, block.arena());
    forEach(block.size(), [=, depth = roughness_](std::size_t i) {
      distances[i] += clampTo(noise[i] + 0.5f, 0, 1) * depth;
    });
  }

  Range trim(const Range& distance, const BoxQ&, Workspace&) const override {
    return distance + Range{0, roughness_};
  }

  CellGrid grid_;
  double probability_;
  double minRadius_;
  double maxRadius_;
  float roughness_;
  Extent extent_;
  Noise flutes_;
};

}  // namespace

const OpType& gridColumnsOp() {
  static const OpType kType{
      "grid_columns",
      Role::modifier,
      "Adds pillars that span the stratum, at most one to a grid cell.",
      {param::voxels("spacing", 60, 16, 2048, "Width of a cell."),
       param::share("probability", 0.08, "Chance that a cell has a pillar."),
       param::voxels("min_radius", 8, 1, 128, "Of a pillar."),
       param::voxels("max_radius", 16, 1, 128, "Of a pillar."),
       param::voxels("fillet", 6, 2, 16,
                     "How widely a pillar flares at the floor and the ceiling."),
       param::voxels("roughness", 4, 0, 16, "Depth of the flutes in its sides.")},
      construct<GridColumns>};
  return kType;
}

}  // namespace VoxelForgeCore::detail
