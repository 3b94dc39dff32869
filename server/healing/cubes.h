// The healer works on cubes of ground: the level-0 tiles, named by their coordinates.
#pragma once

#include <cstdint>
#include <span>

#include "VoxelForgeCore/world.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// From `first` to `last` along each axis, with both included.
struct CubeRange {
  bool holds(const core::Vec3i& cube) const;

  core::Vec3i first;
  core::Vec3i last;

  friend auto operator<=>(const CubeRange&, const CubeRange&) = default;
};

/// A quantised brush that covers every sample which the cube's tile reads.
core::EditBrush healOf(const core::Vec3i& cube);
bool isHealOfCube(const core::EditBrush& brush);

/// The cubes whose heals would meet a brush with this reach. The heals of neighbouring cubes
/// overlap, but each touches only its own cube, or it would make the others look freshly edited.
CubeRange cubesTouchedBy(const core::VoxelBox& reach);

/// Whether any of the view's entries after a sequence, or of the `later` ones, touches the cube.
bool isTouchedAfter(const core::Vec3i& cube, std::uint64_t sequence, const core::WorldView& view,
                    std::span<const SharedEntry> later = {});

}  // namespace voxelforge::server
