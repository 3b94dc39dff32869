// Meshing alone: from a sampled lattice in the cache to an indexed mesh, beside OpenVDB's mesher.
// Ours finds signs, crossings, positions, normals, UVs, colours, triangles and the three seams.
// OpenVDB finds positions and quads, in a grid that is filled before its clock starts. Neither
// evaluates the field, so materials are left out.
#include <numeric>
#include <stdexcept>

#include <fmt/format.h>

#include "math/arena.h"
#include "math/reduce.h"
#include "mesh/fine_crossings.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/core/mesh_samples.h"
#include "tests/bench/core/openvdb_peer.h"
#include "tests/core/support/worlds.h"

namespace voxelforge::bench {
namespace {

using namespace VoxelForgeCore;
using namespace VoxelForgeCore::detail;

constexpr int kTilesPerWorld = 24;
/// OpenVDB's quads reach half a cell past the tile's faces.
constexpr double kTriangleTolerance = 0.1;

/// Sums over tiles.
struct Totals {
  double tiles = 0;
  double triangles = 0;
  double seconds = 0;
  double wholeTileSeconds = 0;
  double peerTriangles = 0;
  double peerSeconds = 0;

  /// Triangles a second, as a multiple of the peer's.
  double speedUp() const { return triangles / seconds / (peerTriangles / peerSeconds); }
};

std::vector<float> sampleWithApron(const World& world, const TileKey& key) {
  constexpr int kRow = kSideWithApron;
  std::vector<Vec3d> positions;
  for (int i = 0; i < kRow * kRow * kRow; ++i) {
    const Vec3i sample{i % kRow, i / kRow % kRow, i / kRow / kRow};
    positions.push_back(convert<double>(tileOrigin(key) + sample - Vec3i{1, 1, 1}));
  }
  return world.densitiesAt(positions);
}

/// `densities` is from an Arena.
TileMesh meshLattice(const TileKey& key, std::span<const float> densities, const Palette& palette) {
  std::array<std::uint64_t, kSideWithApron * kSideWithApron> signs;
  packSigns(densities, signs);
  TileSurface surface{key, std::vector<std::uint64_t>(kSide * kSide)};
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kSide; ++y) {
      surface.solidRows[y + kSide * z] = signs[y + 1 + kSideWithApron * (z + 1)] >> 1 & kRowMask;
    }
  }
  surface.crossings = fineCrossings(densities, SiteList::crossedEdges(surface.solidRows).all());
  return buildMesh(surface, palette);
}

void requireSameShape(const TileMesh& mesh, const TileMesh& real) {
  const auto isAlike = [](const MeshVertex& a, const MeshVertex& b) {
    return a.position == b.position && a.normal == b.normal;
  };
  if (mesh.indices.size() != real.indices.size() ||
      !std::ranges::equal(mesh.vertices, real.vertices, isAlike)) {
    throw std::runtime_error("the timed mesh is not that of " + testing::describe(real.key));
  }
}

void addWorld(const World& world, const Settings& settings, Totals& totals) {
  const Palette& palette = world.snapshot().configuration().palette;
  const std::vector<TileKey> keys =
      testing::tilesWithSurface(world, {100, 100, -128}, 0, settings.scaled(kTilesPerWorld));
  std::vector<std::vector<float>> lattices;
  Arena arena;
  for (const TileKey& key : keys) {
    const Arena::Scope scope(arena);
    const TileMesh real = testing::meshOf(world, key);
    lattices.push_back(sampleWithApron(world, key));
    requireSameShape(meshLattice(key, arena.copy(std::span(lattices.back())), palette), real);
    totals.tiles += 1;
    totals.triangles += static_cast<double>(surfaceTriangleCount(real));
  }
  totals.seconds += medianSeconds(keys.size(), settings.runs, [&](std::size_t tile) {
    const Arena::Scope scope(arena);
    const std::span<const float> densities = arena.copy(std::span(lattices[tile]));
    return cpuSecondsOf([&] { meshLattice(keys[tile], densities, palette); });
  });
  totals.wholeTileSeconds += medianSeconds(keys.size(), settings.runs, [&](std::size_t tile) {
    return cpuSecondsOf([&] { testing::meshOf(world, keys[tile]); });
  });
  if constexpr (kHasOpenVdb) {
    std::vector<std::size_t> triangles(keys.size());
    totals.peerSeconds += medianSeconds(keys.size(), settings.runs, [&](std::size_t tile) {
      const auto mesher = prepareOpenVdbMesher(lattices[tile]);
      return cpuSecondsOf([&] { triangles[tile] = mesher(); });
    });
    totals.peerTriangles += std::accumulate(triangles.begin(), triangles.end(), 0.0);
  }
}

}  // namespace

void measureMeshing(const Settings& settings, Table& table) {
  for (const std::string& archetype : testing::archetypeNames()) {
    Totals totals;
    for (const std::int64_t seed : settings.seeds) {
      addWorld(loadArchetype(archetype, seed), settings, totals);
    }
    const auto addTime = [&](const std::string& measure, double seconds) {
      table.add(measure, seconds / totals.tiles * 1e6, "µs a tile");
    };
    const std::string measure = fmt::format("Meshing alone, `{}`", archetype);
    if (!kHasOpenVdb) {
      table.skip(measure, "OpenVDB is not installed");
    } else if (std::abs(totals.peerTriangles / totals.triangles - 1) > kTriangleTolerance) {
      throw std::runtime_error(fmt::format("{}: {} triangles, but OpenVDB has {}", archetype,
                                           totals.triangles, totals.peerTriangles));
    } else {
      table.add(measure, totals.speedUp(), "× OpenVDB", atLeast(15));
      addTime(fmt::format("- OpenVDB, {:.0f} triangles", totals.peerTriangles / totals.tiles),
              totals.peerSeconds);
    }
    addTime(fmt::format("- ours, {:.0f} triangles", totals.triangles / totals.tiles),
            totals.seconds);
    addTime("- `generateTile`, with the field, materials and hash", totals.wholeTileSeconds);
  }
}

}  // namespace voxelforge::bench
