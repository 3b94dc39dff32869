// Where two world files make different terrain, found by sampling both.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "VoxelForgeCore/internal/lru_cache.h"
#include "VoxelForgeCore/world.h"

namespace voxelforge::cli {

struct TerrainChange {
  /// Rock has become air, or air rock. Otherwise the rock is of another material.
  bool isOfShape{};
  VoxelForgeCore::Vec3i place;
};

/// Compares the terrain before any edit. For one thread at a time.
class TerrainDifference {
 public:
  /// A box with more voxels than this is sampled more coarsely.
  static constexpr std::int64_t kMaxSamplesPerBox = 262'144;

  TerrainDifference(VoxelForgeCore::ResolvedWorldSnapshot before,
                    VoxelForgeCore::ResolvedWorldSnapshot after);

  /// A change among the samples in some closed boxes: one of shape, if there is any.
  std::optional<TerrainChange> findIn(std::span<const VoxelForgeCore::VoxelBox> boxes);
  /// The widest spacing of the samples so far, in voxels.
  int widestStep() const { return widestStep_; }

 private:
  /// The steps of a lattice along each axis, and the number of one of its cells.
  using CellKey = std::pair<VoxelForgeCore::Vec3i, VoxelForgeCore::Vec3i>;

  std::optional<TerrainChange> findIn(const VoxelForgeCore::VoxelBox& box);
  std::vector<TerrainChange> changesIn(const CellKey& cell);

  const VoxelForgeCore::World before_;
  const VoxelForgeCore::World after_;
  /// Edits crowd together, so most of their cells have been compared already.
  VoxelForgeCore::LruCache<CellKey, std::vector<TerrainChange>> cells_;
  int widestStep_ = 1;
};

}  // namespace voxelforge::cli
