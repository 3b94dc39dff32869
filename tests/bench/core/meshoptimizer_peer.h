// meshoptimizer's codec under zstd, where it is installed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "VoxelForgeCore/tile.h"

namespace voxelforge::bench {

#ifdef VOXELFORGE_HAS_MESHOPTIMIZER
inline constexpr bool kHasMeshoptimizer = true;
#else
inline constexpr bool kHasMeshoptimizer = false;
#endif

/// What COMPACT holds of a tile, less its seams, and with positions cut to 16 bits above level 2.
struct QuantisedMesh {
  struct Vertex {
    std::array<std::uint16_t, 3> position;
    std::array<std::int8_t, 2> normal;
    std::uint8_t material;
    bool ceiling;
    /// The codec takes multiples of four bytes.
    std::uint16_t padding;

    friend bool operator==(const Vertex&, const Vertex&) = default;
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

struct PeerPayload {
  std::size_t vertexCount;
  std::size_t indexCount;
  std::size_t vertexBytes;
  /// Only this is counted as sent.
  std::string frame;
};

// These are defined only if kHasMeshoptimizer.

QuantisedMesh quantise(const VoxelForgeCore::TileSurface& surface);
/// Reorders the mesh first, as the library asks.
PeerPayload encodeWithMeshoptimizer(QuantisedMesh& mesh);
/// Throws if the payload is not sound.
QuantisedMesh decodeWithMeshoptimizer(const PeerPayload& payload);

}  // namespace voxelforge::bench
