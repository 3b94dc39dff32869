// Small worlds and edits for tests. Whatever the core refuses here throws, with its message.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "math/fixed.h"
#include "math/hash.h"

namespace VoxelForgeCore::testing {

using detail::Random;

template <typename T>
T orThrow(std::optional<T> result, const std::string& error) {
  if (!result) {
    throw std::runtime_error(error);
  }
  return *std::move(result);
}

/// A world file. `strata` is the inside of that list; `more` holds other keys, each with its comma.
std::string worldFile(const std::string& strata, std::int64_t seed = 1337,
                      const std::string& more = "");
/// A stratum of an archetype. `more` holds other keys, each with its comma.
std::string stratumOf(const std::string& archetype, const std::string& more = "");
std::vector<std::string> archetypeNames();
std::vector<std::string> passageStyles();
/// Two low caverns, with a passage of that style through the rock from z = -128 to -256.
std::string strataJoinedBy(const std::string& style);

/// Any map or stamp that it names is one of the ExampleFiles.
ResolvedWorldSnapshot load(const std::string& file);
/// Why the file is refused, or "accepted".
std::string refusalOf(const std::string& file);

World archetypeWorld(const std::string& archetype, std::int64_t seed = 1337);
/// Plain rock, or plain air, from z = -252 to -4, with no spine.
World rockWorld();
World airWorld();

TileSurface surfaceOf(const WorldView& view, const TileKey& key,
                      const TileGenerationOptions& options = {});
TileMesh meshOf(const WorldView& view, const TileKey& key,
                const TileGenerationOptions& options = {});
std::vector<TileKey> tilesIn(const VoxelBox& box, int lod);
/// The first `count` tiles with a surface, nearest first from a place in the first stratum.
std::vector<TileKey> tilesWithSurface(const WorldView& view, const Vec3d& place, int lod,
                                      std::size_t count);

EditBrush sphere(EditBrush::Operation operation, const Vec3d& centre, double radius);
/// Of any shape and operation, and about `size` voxels from its centre to its edge.
EditBrush randomBrush(Random& random, const Vec3d& centre, double size);
/// Applies the brushes as the next transaction.
EditResult edit(World& world, std::vector<EditBrush> brushes,
                const std::vector<TileKey>& desired = {});

/// Copies a box, and adds the stamp to a world as its next entry.
Stamp uploadCopy(World& world, const WorldView& source, const VoxelBox& box);
/// Rolls back one entry, as the next.
void undoEntry(World& world, std::uint64_t sequence);
/// The floor of the first open space under the world's roof.
Vec3d groundAt(const WorldView& view, double x, double y);
/// Every `step` from the box's low corner to its high one.
std::vector<Vec3d> pointsIn(const VoxelBox& box, double step = 1);

/// Twenty-two tiles of three levels that fill a cube, and meet at faces, edges and corners.
std::vector<TileKey> smallViewAround(const TileKey& finest);

/// Within `reach` of `centre` along each axis.
Vec3d randomNear(Random& random, const Vec3d& centre, double reach);
double distanceToSegment(const Vec3d& position, const Vec3d& start, const Vec3d& end);
std::string describe(const Vec3d& position);
std::string describe(const TileKey& key);

}  // namespace VoxelForgeCore::testing
