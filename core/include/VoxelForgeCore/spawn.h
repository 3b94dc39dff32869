// Places where a player can stand in the edited world.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

class WorldView;

inline constexpr int kMaxSpawnCount = 256;
inline constexpr int kMaxSpawnRadiusVoxels = 1024;

/// Give `around`, `stratum` or both.
struct SpawnQuery {
  /// Where the search starts. By default, the stratum's landmark.
  std::optional<Vec3d> around;
  /// Keeps to this stratum, counted from 0 at the top.
  std::optional<std::size_t> stratum;
  /// From 1 to kMaxSpawnCount. The two lengths are from 1 to kMaxSpawnRadiusVoxels.
  int count = 1;
  /// How far from the start a place may be.
  double radiusVoxels = 320;
  /// The least distance between two places.
  double separationVoxels = 8;
  /// Places under water come after all the dry ones, and not at all with this.
  bool dryOnly = false;
};

/// A place to stand, in voxels.
struct Spawn {
  /// The centre of the default capsule of RouteConstraints, clear of rock and supported.
  Vec3d centre;
  /// The floor below it.
  Vec3d floor;
  bool underwater{};

  friend bool operator==(const Spawn&, const Spawn&) = default;
};

/// Up to `count` places, nearest first. The search takes a bounded number of samples, so it gives
/// fewer, or none, where floors are scarce. The same view and query always give the same places.
/// Fails only for a query that is not valid.
std::optional<std::vector<Spawn>> findSpawns(const WorldView& view, const SpawnQuery& query,
                                             std::string& error);

}  // namespace VoxelForgeCore
