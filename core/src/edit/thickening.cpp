#include "edit/thickening.h"

#include "edit/solid.h"

namespace VoxelForgeCore::detail {
namespace {

/// The square root of 3 over 2, rounded up.
constexpr double kHalfVoxelDiagonal = 222.0 / kVoxelQ;

/// The width of a cube of one voxel along a unit vector.
double cubeWidthAlong(const Vec3d& direction) { return dot(magnitudes(direction), Vec3d{1, 1, 1}); }

void thickenBox(EditBrush& box) {
  const Rotation rotation(box.rotation);
  Vec3d cube;
  for (int axis = 0; axis < 3; ++axis) {
    cube[axis] = std::ceil(cubeWidthAlong(rotation.axes[axis]) * kVoxelQ / 2) / kVoxelQ;
  }
  const auto holdsCube = [&] {
    Vec3d beyondCore;
    for (int axis = 0; axis < 3; ++axis) {
      beyondCore[axis] = greater(cube[axis] - (box.b[axis] - box.radius), 0.0);
    }
    return dot(beyondCore, beyondCore) <= box.radius * box.radius;
  };
  for (double more = 0; !holdsCube(); more += kVoxelsPerQ) {
    for (int axis = 0; axis < 3; ++axis) {
      box.b[axis] = greater(box.b[axis], cube[axis] + more);
    }
  }
}

/// Only `b` moves, since the shape turns about `a`.
void lengthen(EditBrush& brush) {
  const Rotation rotation(brush.rotation);
  const auto shortfall = [&] {
    const Vec3d axis = brush.b - brush.a;
    return cubeWidthAlong(rotation.toWorld(axis)) / length(axis) - length(axis);
  };
  const Vec3d direction = (brush.b - brush.a) * (1 / length(brush.b - brush.a));
  for (double span = length(brush.b - brush.a) + shortfall(); shortfall() > 0;
       span += kVoxelsPerQ) {
    brush.b = brush.a + toVoxels(toQ(direction * span));
  }
}

}  // namespace

void thicken(EditBrush& brush) {
  using enum EditBrush::Shape;
  if (brush.shape == roundedBox || brush.shape == wedge) {
    thickenBox(brush);
    return;
  }
  // A sphere's offset fades inside its surface, over one step at least.
  const bool fades =
      brush.shape == sphere && brush.operation == EditBrush::Operation::densityOffset;
  brush.radius = greater(brush.radius, kHalfVoxelDiagonal + (fades ? kVoxelsPerQ : 0));
  if (brush.shape == capsule && brush.endRadius) {
    brush.endRadius = greater(*brush.endRadius, kHalfVoxelDiagonal);
  } else if (brush.shape == cylinder || brush.shape == cone) {
    lengthen(brush);
  }
}

}  // namespace VoxelForgeCore::detail
