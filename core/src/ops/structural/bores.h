// The open space that the compiler guarantees, and the carving of it.
#pragma once

#include <functional>

#include "field/shape_ops.h"

namespace VoxelForgeCore::detail {

/// The tangent of 14 degrees, which leaves a margin under the 15 that a player can walk.
inline constexpr double kWalkableSlope = 0.249;

Bore planSpine(const OpSpec& spine, const OpContext& context);
/// Continues the spine up through the first stratum's top seal.
Bore planEntry(const OpSpec& spine, const OpContext& context);

/// Gives a stratum's anchor near a site.
using AnchorFinder = std::function<Vec3d(const Vec3d& site)>;

/// The way down from the stratum of `context` to the one below it.
Bore planPassage(const OpSpec& passages, const OpContext& context, const Extent& below,
                 const AnchorFinder& upperAnchor, const AnchorFinder& lowerAnchor);

inline void addAll(const std::vector<Shape>& list, ShapeUnion& shapes) {
  for (const Shape& shape : list) {
    shapes.add(shape);
  }
}

/// What `sparedNear` gives for an op with this fillet that must leave `bores` open.
inline const ShapeUnion& clearanceFrom(const std::vector<Shape>& bores, float fillet,
                                       const BoxQ& box, Workspace& workspace) {
  return workspace.gathered(&bores, box, [&](const BoxQ& window) {
    ShapeUnion shapes(window, 2 * fillet + 1, 0);
    addAll(bores, shapes);
    return shapes;
  });
}

class BoreCarver final : public ShapeModifier {
 public:
  BoreCarver(const Bore& bore, const OpContext& context)
      : ShapeModifier(context, {.effect = Effect::carve, .bottom = bore.bottom, .top = bore.top}),
        shapes_(bore.shapes) {}

 private:
  void place(const BoxQ&, ShapeUnion& shapes) const override { addAll(shapes_, shapes); }

  std::vector<Shape> shapes_;
};

}  // namespace VoxelForgeCore::detail
