// Splits the core's meshes into the parts that an engine draws and collides with.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "event_memory.h"
#include "voxelforge/c/events.h"
#include "voxelforge/client/events.h"

namespace voxelforge::c {

/// Triangles with only the vertices that they use.
struct MeshPart {
  std::vector<VfVertex> vertices;
  std::vector<std::uint32_t> indices;
  /// One for each vertex, or none.
  std::vector<VfMaterialWeights> weights;
};

const VfPreviewTile* writePreviewTile(const VoxelForgeCore::TileMesh& mesh, EventMemory& memory);

/// Takes one client's groups, in order. Of each shown tile it remembers only the seam patches, so
/// that it can give a change of seam mask as whole meshes. For one thread at a time.
class TileWriter {
 public:
  const VfTileGroup* write(const client::TileGroup& group, EventMemory& memory);
  void forgetTiles() { patches_.clear(); }

 private:
  /// By axis.
  struct Patches {
    std::array<MeshPart, 3> ground;
    std::array<MeshPart, 3> ceiling;
  };

  const VfTile* writeTile(const client::ShownTile& tile, EventMemory& memory);
  const VfSeams* writeSeams(const VoxelForgeCore::TileSeams& seams, EventMemory& memory) const;

  std::map<VoxelForgeCore::TileKey, Patches> patches_;
};

}  // namespace voxelforge::c
