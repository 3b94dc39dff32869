// The open space that the compiler guarantees, and the carving of it.
#pragma once

#include <functional>

#include "field/shape_ops.h"

namespace VoxelForgeCore::detail {

Bore planSpine(const OpSpec& spine, const OpContext& context);
/// Continues the spine up through the first stratum's top seal.
Bore planEntry(const OpSpec& spine, const OpContext& context);

/// Gives a stratum's anchor near a site.
using AnchorFinder = std::function<Vec3d(const Vec3d& site)>;

/// The way down from the stratum of `context` to the one below it.
Bore planPassage(const OpSpec& passages, const OpContext& context, const Extent& below,
                 const AnchorFinder& upperAnchor, const AnchorFinder& lowerAnchor);

class BoreCarver final : public ShapeModifier {
 public:
  BoreCarver(Bore bore, const OpContext& context)
      : ShapeModifier(context, Effect::carve, 3), bore_(std::move(bore)) {}

 private:
  void place(const BoxQ&, ShapeUnion& shapes) const override {
    for (const Shape& shape : bore_.shapes) {
      shapes.add(shape);
    }
  }

  void trim(std::span<float> distances, Block& block) const override {
    forEach(block.size(), [distances, z = block.points.z, bottomQ = toQ(bore_.bottom),
                           topQ = toQ(bore_.top)](std::size_t i) {
      distances[i] =
          greater(distances[i], greater(-offsetVoxels(z[i], bottomQ), offsetVoxels(z[i], topQ)));
    });
  }

  Range trim(const Range& distance, const BoxQ& box, Workspace&) const override {
    return greater(distance, greater(-offsetRange(box, 2, toQ(bore_.bottom)),
                                     offsetRange(box, 2, toQ(bore_.top))));
  }

  Bore bore_;
};

}  // namespace VoxelForgeCore::detail
