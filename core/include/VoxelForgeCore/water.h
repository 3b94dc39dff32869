// The surface of seas, lakes and rivers.
#pragma once

#include <cstdint>
#include <vector>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

struct WaterVertex {
  /// Centimetres from the tile's origin.
  Vec3f position;
  /// Along x and y, in metres a second. It is zero on still water.
  Vec2f flow;

  friend bool operator==(const WaterVertex&, const WaterVertex&) = default;
};

/// The water's surface inside one tile. It runs on a little way into the shore, where rock hides
/// it, so no edit changes it. A tile with no rock can have water too.
struct WaterMesh {
  std::vector<WaterVertex> vertices;
  /// Counter-clockwise seen from above.
  std::vector<std::uint32_t> indices;
  /// Covers both arrays, and is the same on every machine. It is 0 for a tile with no water.
  std::uint64_t hash{};

  friend bool operator==(const WaterMesh&, const WaterMesh&) = default;
};

}  // namespace VoxelForgeCore
