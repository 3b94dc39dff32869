// Questions about the terrain, and their answers.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "VoxelForgeCore/geometry.h"
#include "VoxelForgeCore/route.h"
#include "VoxelForgeCore/spawn.h"

namespace voxelforge::client {

struct RayQuery {
  VoxelForgeCore::Vec3d origin;
  /// Of any length but zero.
  VoxelForgeCore::Vec3d direction;
  double maxDistanceVoxels{};
};

struct RayHit {
  VoxelForgeCore::Vec3d position;
  double distanceVoxels{};
  VoxelForgeCore::Vec3d normal;
  std::uint8_t material{};
};

struct RayAnswer {
  /// Empty if the ray met no rock.
  std::optional<RayHit> hit;
  /// The state that it was cast in.
  std::uint64_t sequence{};
};

struct SpawnAnswer {
  /// Nearest first.
  std::vector<VoxelForgeCore::Spawn> spawns;
  /// The state that they were found in.
  std::uint64_t sequence{};
};

/// Every route of one state.
struct RouteReport {
  std::uint64_t sequence{};
  /// Sorted by id.
  std::vector<VoxelForgeCore::AuditedRoute> routes;
};

}  // namespace voxelforge::client
