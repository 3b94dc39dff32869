#include <gtest/gtest.h>

#include <map>
#include <set>

#include "mesh/cube_cases.h"
#include "mesh/sites.h"
#include "tests/core/support/mesh_checks.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using Solidity = std::function<bool(const Vec3i&)>;

/// Twice the triangle's area, along its normal.
Vec3d areaOf(const TileMesh& mesh, std::span<const std::uint32_t> triangle) {
  const Vec3d a = worldPosition(mesh, triangle[1]) - worldPosition(mesh, triangle[0]);
  const Vec3d b = worldPosition(mesh, triangle[2]) - worldPosition(mesh, triangle[0]);
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The surface of any pattern of voxels, with fractions at the ends of their range.
TileSurface surfaceOfPattern(const TileKey& key, const Solidity& isRock) {
  TileSurface surface{key, std::vector<std::uint64_t>(kSide * kSide)};
  const auto voxelOf = [&](const Vec3i& sample) {
    return tileOrigin(key) + sample * (1 << key.lod);
  };
  for (int i = 0; i < kSide * kSide * kSide; ++i) {
    const bool solid = isRock(voxelOf({i % kSide, i / kSide % kSide, i / kSide / kSide}));
    surface.solidRows[i / kSide] |= std::uint64_t{solid} << i % kSide;
  }
  forEachCrossing(surface.solidRows, [&](const Vec3i& sample, int axis) {
    Vec3i low = voxelOf(sample);
    for (int half = (1 << key.lod) / 2; half > 0; half /= 2) {
      Vec3i middle = low;
      middle[axis] += half;
      low = isRock(middle) == isRock(low) ? middle : low;
    }
    const int fraction = 1 + 127 * static_cast<int>(hashWords(1, low.x, low.y, low.z, axis) % 3);
    const int voxels = low[axis] - voxelOf(sample)[axis];
    surface.crossings.push_back({static_cast<std::uint16_t>(voxels * kVoxelQ + fraction),
                                 {},
                                 0,
                                 hashWords(2, low.x / 4, low.y / 4) % 2 == 0});
  });
  return surface;
}

TEST(CubeCases, EachUsesExactlyItsCrossedEdgesAndIsOpenOnlyOnItsFaces) {
  for (int corners = 0; corners < 256; ++corners) {
    const CubeCase& cube = cubeCases()[corners];
    std::vector<Vec3i> midpoints;
    for (const Site edge : std::span(cube.edges).first(cube.indexCount)) {
      const int lower = dot(sampleOf(edge), {1, 2, 4});
      ASSERT_NE(corners >> lower & 1, corners >> (lower + (1 << axisOf(edge))) & 1) << corners;
      midpoints.push_back(sampleOf(edge) * 2 + alongAxis(axisOf(edge), 1));
    }
    const auto count = [](int bits) { return std::popcount(static_cast<unsigned>(bits)); };
    EXPECT_EQ(std::set(midpoints.begin(), midpoints.end()).size(),
              count((corners ^ corners >> 1) & 0x55) + count((corners ^ corners >> 2) & 0x33) +
                  count((corners ^ corners >> 4) & 0x0f));
    std::set<std::pair<Vec3i, Vec3i>> sides;
    for (std::size_t i = 0; i < midpoints.size(); ++i) {
      ASSERT_TRUE(sides.emplace(midpoints[i], midpoints[i % 3 == 2 ? i - 2 : i + 1]).second);
    }
    for (const auto& [from, to] : sides) {
      const bool isOnFace = (from.x == to.x && to.x != 1) || (from.y == to.y && to.y != 1) ||
                            (from.z == to.z && to.z != 1);
      EXPECT_NE(isOnFace, sides.contains({to, from})) << corners;
    }
  }
}

TEST(Seams, CloseWhiteNoiseWhereLevelsMeetAndNoSurfaceTriangleIsFlat) {
  for (const TileKey& finest :
       {TileKey{{0, 0, 0}, 0}, TileKey{{-1, -1, -1}, 0}, TileKey{{3, -4, 0}, 1}}) {
    // Noise around the centre of the finest tile's parent and of the two levels above.
    std::vector<Vec3i> junctions;
    for (TileKey key = finest; junctions.size() < 2;) {
      key = parentTile(key);
      junctions.push_back(tileOrigin(childTiles(key).back()));
    }
    const std::vector<TileKey> view = smallViewAround(finest);
    junctions.push_back(convert<int>((boxAround(view).low + boxAround(view).high) * 0.5));
    const Solidity noise = [&](const Vec3i& voxel) {
      const BoxQ near = BoxQ::at(voxel).grown(12 << finest.lod);
      return std::ranges::any_of(junctions,
                                 [&](const Vec3i& at) { return near.meets(BoxQ::at(at)); }) &&
             hashWords(0, voxel.x, voxel.y, voxel.z) % 2 == 0;
    };
    std::vector<TileMesh> meshes;
    for (const TileKey& key : view) {
      const TileMesh& mesh = meshes.emplace_back(buildMesh(surfaceOfPattern(key, noise), {}));
      const std::vector<std::uint32_t> collision = drawIndices(mesh, 0);
      for (std::size_t i = 0; i < collision.size(); i += 3) {
        ASSERT_GT(length(areaOf(mesh, std::span(collision).subspan(i))), 0);
      }
    }
    EXPECT_EQ(openEdgesOf(meshes, true), 0U) << describe(finest);
    EXPECT_GT(openEdgesOf(meshes, false), 100U);
  }
}

TEST(Groups, CeilingTrianglesComeLastAndSeamsEndEachRun) {
  const TileSurface surface = surfaceOfPattern({{1, 0, 1}, 0}, [](const Vec3i& voxel) {
    return hashWords(0, voxel.x, voxel.y, voxel.z) % 9 == 0;
  });
  const TileMesh mesh = buildMesh(surface, {});
  const MeshGroups& groups = mesh.groups;
  ASSERT_EQ(groups.groundTriangleCount + groups.ceilingTriangleCount, mesh.indices.size() / 3);
  EXPECT_EQ(groups.surfaceVertexCount, mesh.vertices.size());
  const auto trianglesAt = [&](std::size_t i) { return std::span(mesh.indices).subspan(3 * i, 3); };
  for (std::size_t i = 0; i < mesh.indices.size() / 3; ++i) {
    ASSERT_EQ(std::ranges::all_of(trianglesAt(i),
                                  [&](auto vertex) { return surface.crossings[vertex].ceiling; }),
              i >= groups.groundTriangleCount);
  }
  std::uint32_t seams = 0;
  for (auto [end, counts] : {std::pair{groups.groundTriangleCount, groups.groundSeamTriangleCounts},
                             {mesh.indices.size() / 3, groups.ceilingSeamTriangleCounts}}) {
    for (int axis = 2; axis >= 0; end -= counts[axis--]) {
      EXPECT_GT(counts[axis], 0U);
      seams += counts[axis];
      for (std::size_t i = end - counts[axis]; i < end; ++i) {
        for (const std::uint32_t vertex : trianglesAt(i)) {
          ASSERT_EQ(mesh.vertices[vertex].position[axis], axis == 1 ? 0 : 800);
        }
      }
    }
  }
  EXPECT_EQ(groups.skirtTriangleCount, seams);
  EXPECT_EQ(drawIndices(mesh, 7), mesh.indices);
  EXPECT_EQ(drawIndices(mesh, 0).size(), mesh.indices.size() - 3 * seams);
}

TEST(Mesher, VerticesNormalsAndWindingFollowASphereAtEachLevel) {
  for (const int lod : {0, 1, 3, 6}) {
    const TileKey key{{-2, 5, -9}, lod};
    const Vec3d centre = convert<double>(tileOrigin(key)) + Vec3d{16.25, 15.5, 16.125} * (1 << lod);
    const double radius = 12.5 * (1 << lod);
    World world = rockWorld();
    edit(world, {sphere(EditBrush::Operation::carve, centre, radius)});
    const TileMesh mesh = meshOf(world, key);
    ASSERT_GT(mesh.vertices.size(), 2000U);
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
      const Vec3d position = worldPosition(mesh, i);
      const MeshVertex& vertex = mesh.vertices[i];
      ASSERT_NEAR(length(centre - position), radius, 0.02) << "LOD " << lod;
      ASSERT_NEAR(length(vertex.normal), 1, 1e-5);
      ASSERT_GT(dot(convert<double>(vertex.normal), centre - position) / radius, 0.998);
      ASSERT_NEAR(std::remainder(vertex.uv.x - position.x / 4, 2048), 0, 1e-3);
      ASSERT_NEAR(std::remainder(vertex.uv.y - position.y / 4, 2048), 0, 1e-3);
    }
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      ASSERT_GT(dot(areaOf(mesh, std::span(mesh.indices).subspan(i)),
                    centre - worldPosition(mesh, mesh.indices[i])),
                0);
    }
  }
}

TEST(Mesher, EveryCoarseVertexIsAlsoAFinerOneOfTheSameMaterial) {
  const World world = archetypeWorld("crystal_chamber");
  for (const int lod : {1, 3}) {
    const TileKey key = tilesWithSurface(world, {90, 0, -190}, lod, 1).front();
    std::map<Vec3i, Color> finer;
    for (const TileKey& child : childTiles(key)) {
      const TileMesh mesh = meshOf(world, child);
      for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        finer[toQ(worldPosition(mesh, i))] = mesh.vertices[i].color;
      }
    }
    const TileMesh coarse = meshOf(world, key);
    for (std::size_t i = 0; i < coarse.vertices.size(); ++i) {
      ASSERT_EQ(finer.at(toQ(worldPosition(coarse, i))), coarse.vertices[i].color);
    }
  }
}

TEST(Normals, SurvivePackingToWithinADegree) {
  Random random(1);
  for (int round = 0; round < 5000; ++round) {
    Vec3f direction = convert<float>(randomNear(random, {}, 1));
    direction[round % 3] *= round % 2 == 0 ? 0.0f : 1.0f;
    const auto [u, v] = octahedralOf(direction);
    ASSERT_GT(dot(unpackNormal(u, v), direction) / length(direction), 0.99984f);
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
