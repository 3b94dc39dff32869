#include "tile_writer.h"

#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "product_writer.h"

namespace voxelforge::c {
namespace {

using namespace VoxelForgeCore;
using Indices = std::span<const std::uint32_t>;
using Weights = std::span<const MaterialWeights>;

VfTileKey writeKey(const TileKey& key) {
  return {key.coordinate.x, key.coordinate.y, key.coordinate.z, key.lod};
}

/// `weights` has one for each vertex of the mesh, or none.
MeshPart extract(const TileMesh& mesh, Weights weights, Indices indices) {
  constexpr std::uint32_t kUnused = UINT32_MAX;
  MeshPart part;
  std::vector<std::uint32_t> newNumbers(indices.empty() ? 0 : mesh.vertices.size(), kUnused);
  part.indices.reserve(indices.size());
  for (const std::uint32_t index : indices) {
    if (newNumbers[index] == kUnused) {
      newNumbers[index] = countOf(part.vertices);
      part.vertices.push_back(std::bit_cast<VfVertex>(mesh.vertices[index]));
      if (!weights.empty()) {
        part.weights.push_back(std::bit_cast<VfMaterialWeights>(weights[index]));
      }
    }
    part.indices.push_back(newNumbers[index]);
  }
  return part;
}

Indices takeTriangles(Indices& rest, std::size_t count) {
  const Indices taken = rest.first(3 * count);
  rest = rest.subspan(taken.size());
  return taken;
}

MeshPart joinPatches(const std::array<MeshPart, 3>& patches, SeamMask mask) {
  MeshPart joined;
  for (int axis = 0; axis < 3; ++axis) {
    if ((mask >> axis & 1) == 0) {
      continue;
    }
    const MeshPart& patch = patches[axis];
    for (const std::uint32_t index : patch.indices) {
      joined.indices.push_back(index + countOf(joined.vertices));
    }
    joined.vertices.insert(joined.vertices.end(), patch.vertices.begin(), patch.vertices.end());
    joined.weights.insert(joined.weights.end(), patch.weights.begin(), patch.weights.end());
  }
  return joined;
}

struct WrittenPart {
  VfMesh mesh{};
  const VfMaterialWeights* weights{};
};

WrittenPart writePart(MeshPart part, EventMemory& memory) {
  if (part.indices.empty()) {
    return {};
  }
  const MeshPart& kept = *memory.keep(std::move(part));
  return {
      {kept.vertices.data(), kept.indices.data(), countOf(kept.vertices), countOf(kept.indices)},
      kept.weights.empty() ? nullptr : kept.weights.data()};
}

const VfWater* writeWater(const WaterMesh& water, EventMemory& memory) {
  const auto writeVertex = [](const WaterVertex& vertex) {
    return std::bit_cast<VfWaterVertex>(vertex);
  };
  return memory.keep(VfWater{water.hash, memory.keepEach(water.vertices, writeVertex),
                             memory.keepArray(water.indices), countOf(water.vertices),
                             countOf(water.indices)});
}

VfVec3 writeOrigin(const TileKey& key) {
  const Vec3i origin = tileOrigin(key);
  return {static_cast<double>(origin.x), static_cast<double>(origin.y),
          static_cast<double>(origin.z)};
}

}  // namespace

const VfPreviewTile* writePreviewTile(const TileMesh& mesh, EventMemory& memory) {
  return memory.keep(
      VfPreviewTile{writeKey(mesh.key), writeOrigin(mesh.key),
                    writePart(extract(mesh, {}, drawIndices(mesh, 0)), memory).mesh});
}

const VfTileGroup* TileWriter::write(const client::TileGroup& group, EventMemory& memory) {
  for (const TileKey& key : group.removed) {
    patches_.erase(key);
  }
  std::vector<TileKey> affected;
  for (const std::vector<TileKey>& level : group.affectedByLod) {
    affected.insert(affected.end(), level.begin(), level.end());
  }
  const auto keepTile = [&](const client::ShownTile& tile) { return writeTile(tile, memory); };
  const auto keepSeams = [&](const TileSeams& seams) { return writeSeams(seams, memory); };
  const auto keepPiece = [&](const LoosePiece& piece) { return writePiece(piece, memory); };
  return memory.keep(
      VfTileGroup{.sequence = group.sequence,
                  .tiles = memory.keepEach(group.tiles, keepTile),
                  .removed = memory.keepEach(group.removed, writeKey),
                  .seams = memory.keepEach(group.seams, keepSeams),
                  .affected = memory.keepEach(affected, writeKey),
                  .tileCount = countOf(group.tiles),
                  .removedCount = countOf(group.removed),
                  .seamCount = countOf(group.seams),
                  .affectedCount = countOf(affected),
                  .pieces = memory.keepEach(group.pieces, keepPiece),
                  .removedInstances = memory.keepEach(group.removedInstances, writeInstance),
                  .pieceCount = countOf(group.pieces),
                  .removedInstanceCount = countOf(group.removedInstances)});
}

const VfTile* TileWriter::writeTile(const client::ShownTile& tile, EventMemory& memory) {
  const TileMesh& mesh = tile.weighted ? tile.weighted->mesh : tile.mesh;
  const Weights weights = tile.weighted ? Weights(tile.weighted->weights) : Weights();
  Indices rest = mesh.indices;
  // Reads the next run of triangles, which is the ground or the ceiling. Gives its surface, and
  // stores its seam patches in `runPatches`.
  const auto readRun = [&](std::uint32_t triangles, const std::array<std::uint32_t, 3>& seamCounts,
                           std::array<MeshPart, 3>& runPatches) {
    const Indices surface =
        takeTriangles(rest, triangles - std::reduce(seamCounts.begin(), seamCounts.end()));
    for (int axis = 0; axis < 3; ++axis) {
      runPatches[axis] = extract(mesh, weights, takeTriangles(rest, seamCounts[axis]));
    }
    return writePart(extract(mesh, weights, surface), memory);
  };
  const MeshGroups& runs = mesh.groups;
  Patches& patches = patches_[mesh.key];
  const WrittenPart ground =
      readRun(runs.groundTriangleCount, runs.groundSeamTriangleCounts, patches.ground);
  const WrittenPart ceiling =
      readRun(runs.ceilingTriangleCount, runs.ceilingSeamTriangleCounts, patches.ceiling);
  const VfMesh collision =
      ceiling.mesh.indexCount == 0 && !tile.weighted
          ? ground.mesh
          : writePart(extract(tile.mesh, {}, drawIndices(tile.mesh, 0)), memory).mesh;
  const TileInstances none;
  const auto& [instances, instancesHash] = tile.instances ? *tile.instances : none;

  return memory.keep(VfTile{.key = writeKey(mesh.key),
                            .originVoxels = writeOrigin(mesh.key),
                            .hash = mesh.hash,
                            .ground = ground.mesh,
                            .ceiling = ceiling.mesh,
                            .collision = collision,
                            .seams = writeSeams({mesh.key, tile.seams}, memory),
                            .groundWeights = ground.weights,
                            .ceilingWeights = ceiling.weights,
                            .water = tile.water ? writeWater(*tile.water, memory) : nullptr,
                            .instances = memory.keepEach(instances, writeInstance),
                            .instancesHash = instancesHash,
                            .instanceCount = countOf(instances)});
}

const VfSeams* TileWriter::writeSeams(const TileSeams& seams, EventMemory& memory) const {
  const Patches& patches = patches_.at(seams.key);
  const WrittenPart ground = writePart(joinPatches(patches.ground, seams.seams), memory);
  const WrittenPart ceiling = writePart(joinPatches(patches.ceiling, seams.seams), memory);
  return memory.keep(VfSeams{.key = writeKey(seams.key),
                             .ground = ground.mesh,
                             .ceiling = ceiling.mesh,
                             .groundWeights = ground.weights,
                             .ceilingWeights = ceiling.weights});
}

}  // namespace voxelforge::c
