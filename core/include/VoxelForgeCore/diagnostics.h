// Measures of how a world looks, for a host's own checks. WorldView's audit methods give them.
#pragma once

#include <cstddef>

namespace VoxelForgeCore {

/// How well a mesh follows the field.
struct ShapeDetailAudit {
  std::size_t triangleCount{};
  /// The share of the area with air just in front of it and rock just behind it.
  double faithfulShare{};
  /// The mesh has triangles, and that share is at least 0.9.
  bool passed{};
};

/// What kinds of surface some tiles hold. The four shares are of the area, and add up to 1.
struct SurfaceFamilyAudit {
  double areaSquareMetres{};
  /// Facing within 15 degrees of straight up, which a player can walk.
  double floorShare{};
  /// From 15 to 60 degrees.
  double slopeShare{};
  /// From 60 to 120 degrees.
  double wallShare{};
  double ceilingShare{};
  /// The share of the vertices that lie exactly halfway between two voxels. They gather there when
  /// the density jumps at the surface, which shows as steps.
  double snappedShare{};
  /// There is a surface, and that share is under 0.25.
  bool passed{};
};

/// What a camera sees through 15 x 15 rays that span 90 degrees each way.
struct CameraLookAudit {
  bool isInAir{};
  /// The share of the rays that meet rock within range.
  double hitShare{};
  /// To the nearest half voxel. A ray that meets nothing counts as the range.
  double nearestVoxels{};
  double medianVoxels{};
  /// The camera is in the air and sees some rock, and the median is at least 4 voxels.
  bool passed{};
};

}  // namespace VoxelForgeCore
