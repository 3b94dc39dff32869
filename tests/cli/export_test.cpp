#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <sstream>

#include <tiny_gltf.h>
#include <glm/glm.hpp>

#include "tests/cli/cli_fixture.h"
#include "tests/support/shore.h"

namespace voxelforge::test {
namespace {

using VoxelForgeCore::Vec3d;
using Triangle = std::array<Vec3d, 3>;

std::vector<Triangle> readObj(const std::string& path) {
  std::vector<Vec3d> vertices;
  std::vector<Triangle> triangles;
  for (const std::string& line : splitLines(readFile(path))) {
    std::istringstream words(line);
    std::string word;
    words >> word;
    if (word == "v") {
      Vec3d& vertex = vertices.emplace_back();
      words >> vertex.x >> vertex.y >> vertex.z;
    } else if (word == "f") {
      for (Vec3d& corner : triangles.emplace_back()) {
        words >> word;
        corner = vertices.at(std::stoul(word) - 1);
      }
    }
  }
  return triangles;
}

/// The edges that no opposite edge matches.
int countOpenEdges(const std::vector<Triangle>& triangles) {
  std::map<std::pair<Vec3d, Vec3d>, int> balance;
  for (const Triangle& triangle : triangles) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      ++balance[{triangle[corner], triangle[(corner + 1) % 3]}];
      --balance[{triangle[(corner + 1) % 3], triangle[corner]}];
    }
  }
  return static_cast<int>(
      std::ranges::count_if(balance, [](auto edge) { return edge.second > 0; }));
}

template <typename Element>
std::vector<Element> readAccessor(const tinygltf::Model& model, int index) {
  const tinygltf::BufferView& view = model.bufferViews.at(model.accessors.at(index).bufferView);
  std::vector<Element> elements(model.accessors[index].count);
  std::memcpy(elements.data(), &model.buffers.at(view.buffer).data.at(view.byteOffset),
              elements.size() * sizeof(Element));
  return elements;
}

struct TexturedCorner {
  /// In the world.
  glm::dvec3 position;
  glm::dvec3 normal;
  glm::dvec4 tangent;
  glm::dvec2 uv;
};

std::vector<std::array<TexturedCorner, 3>> readGlb(const std::string& path) {
  tinygltf::Model model;
  std::string error;
  EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &error, path)) << error;
  std::vector<std::array<TexturedCorner, 3>> triangles;
  for (const tinygltf::Node& node : model.nodes) {
    const tinygltf::Primitive& primitive = model.meshes.at(node.mesh).primitives.at(0);
    const glm::dvec3 origin(node.translation[0], node.translation[1], node.translation[2]);
    const auto positions = readAccessor<glm::vec3>(model, primitive.attributes.at("POSITION"));
    const auto normals = readAccessor<glm::vec3>(model, primitive.attributes.at("NORMAL"));
    const auto tangents = readAccessor<glm::vec4>(model, primitive.attributes.at("TANGENT"));
    const auto uvs = readAccessor<glm::vec2>(model, primitive.attributes.at("TEXCOORD_0"));
    const auto indices = readAccessor<std::uint32_t>(model, primitive.indices);
    const auto cornerAt = [&](std::uint32_t index) {
      return TexturedCorner{origin + glm::dvec3(positions.at(index)), normals.at(index),
                            tangents.at(index), uvs.at(index)};
    };
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      triangles.push_back(
          {cornerAt(indices[i]), cornerAt(indices[i + 1]), cornerAt(indices[i + 2])});
    }
  }
  return triangles;
}

/// Twice the area in the texture. Since v runs down, it is positive if the texture is not mirrored.
double uvAreaOf(const std::array<TexturedCorner, 3>& triangle) {
  const glm::dvec2 first = triangle[1].uv - triangle[0].uv;
  const glm::dvec2 second = triangle[2].uv - triangle[0].uv;
  return first.y * second.x - first.x * second.y;
}

class Export : public CliTest {
 protected:
  /// Exports a ball of rock, far from the origin, that lies across two levels of detail.
  std::string exportBall(const std::string& name) const {
    outputOf(
        runOnWorld("export", withEdits(sphereLine("add_rock", "3200130,-7,5000", 30)) +
                                 Words{"--camera=3200010,0,5000", "--out", directory.file(name)}));
    return directory.file(name);
  }

  static Outcome validate(const std::string& path) {
    return run({"node", "tests/cli/validate_gltf.mjs", path});
  }
};

TEST_F(Export, AddsWaterOnRequest) {
  worldPath = writeShore(directory);
  const Words openSea = {"--box=-64,0,-64,-32,32,-32", "--out"};
  EXPECT_THAT(runOnWorld("export", openSea + Words{directory.file("dry.obj")}),
              ExitsWith(1, "nothing to export"));
  const std::string obj = directory.file("sea.obj");
  outputOf(runOnWorld("export", openSea + Words{obj, "--water"}));
  EXPECT_THAT(readFile(obj), testing::HasSubstr("\no water_lod0_-2_0_-2\n"));
  EXPECT_THAT(readObj(obj), testing::Each(testing::Each(testing::Field(&Vec3d::z, kSeaLevel))));

  const std::string glb = directory.file("shore.glb");
  outputOf(runOnWorld("export", {"--box=32,0,-64,64,32,-32", "--water", "--out", glb}));
  tinygltf::Model model;
  std::string error;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &error, glb)) << error;
  std::map<std::string, std::string> alphaModes;
  for (const tinygltf::Mesh& mesh : model.meshes) {
    alphaModes[mesh.name] = model.materials.at(mesh.primitives.at(0).material).alphaMode;
  }
  EXPECT_EQ(alphaModes,
            (decltype(alphaModes){{"lod0_1_0_-2", "OPAQUE"}, {"water_lod0_1_0_-2", "BLEND"}}));
}

TEST_F(Export, ObjIsExactAndClosedAcrossLevels) {
  const std::string path = exportBall("ball.obj");
  EXPECT_THAT(readFile(path),
              testing::AllOf(testing::HasSubstr("o lod0_"), testing::HasSubstr("o lod1_")));
  std::vector<Triangle> triangles = readObj(path);
  ASSERT_GT(triangles.size(), 1000U);
  for (const Triangle& triangle : triangles) {
    const Vec3d& corner = triangle[0];
    ASSERT_NEAR(std::hypot(corner.x - 3200130, corner.y + 7, corner.z - 5000), 30, 0.05);
    ASSERT_EQ(corner.x * 256, std::round(corner.x * 256));
  }
  EXPECT_EQ(countOpenEdges(triangles), 0);
  triangles.erase(triangles.begin());
  EXPECT_EQ(countOpenEdges(triangles), 3);
}

TEST_F(Export, GlbHoldsTheSameTrianglesInMetresWithYUp) {
  const std::vector<Triangle> expected = readObj(exportBall("ball.obj"));
  tinygltf::Model model;
  std::string error;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &error, exportBall("b.GLB")));
  std::size_t corners = 0;
  for (const tinygltf::Node& node : model.nodes) {
    const tinygltf::Primitive& primitive = model.meshes.at(node.mesh).primitives.at(0);
    const auto positions =
        readAccessor<std::array<float, 3>>(model, primitive.attributes.at("POSITION"));
    for (const std::uint32_t index : readAccessor<std::uint32_t>(model, primitive.indices)) {
      const Vec3d& voxels = expected.at(corners / 3)[corners % 3];
      ASSERT_NEAR(node.translation[0] + positions.at(index)[0], voxels.x / 4, 1e-4);
      ASSERT_NEAR(node.translation[1] + positions.at(index)[1], voxels.z / 4, 1e-4);
      ASSERT_NEAR(node.translation[2] + positions.at(index)[2], -voxels.y / 4, 1e-4);
      ++corners;
    }
  }
  EXPECT_EQ(corners, expected.size() * 3);

  const int colorAccessor = model.meshes.at(0).primitives.at(0).attributes.at("COLOR_0");
  EXPECT_EQ(model.bufferViews.at(model.accessors.at(colorAccessor).bufferView).byteStride, 8u);
  const auto colors = readAccessor<std::array<std::uint16_t, 4>>(model, colorAccessor);
  const double red = loadWorld().snapshot().configuration().palette.at(0).color.r / 255.0;
  EXPECT_NEAR(colors.at(0)[0] / 65535.0, std::pow(red, 2.2), 0.01);
  EXPECT_EQ(colors.at(0)[3], 65535);
}

TEST_F(Export, EveryTriangleOfACaveHasUvAreaInProportionAndTangentsInItsSurface) {
  const std::string path = directory.file("cave.glb");
  outputOf(runVoxelforge({"export", "--world", "worlds/tunnel_network.json",
                          "--box=-64,-64,-160,0,0,-96", "--out", path}));
  const auto triangles = readGlb(path);
  ASSERT_GT(triangles.size(), 10'000U);
  for (const auto& [a, b, c] : triangles) {
    const double area = glm::length(glm::cross(b.position - a.position, c.position - a.position));
    // The margins are for the rounding of the smallest triangles, whose sides are a millimetre.
    ASSERT_GT(uvAreaOf({a, b, c}), 0.48 * area);
    ASSERT_LT(uvAreaOf({a, b, c}), 1.02 * area);
    ASSERT_NEAR(glm::dot(glm::dvec3(a.tangent), a.normal), 0, 1e-4);
    ASSERT_NEAR(glm::length(glm::dvec3(a.tangent)), 1, 1e-6);
  }
}

TEST_F(Export, TangentsFollowUAndBitangentsPointUpTheTexture) {
  int checked = 0;
  for (const auto& [a, b, c] : readGlb(exportBall("ball.glb"))) {
    const glm::dvec3 first = b.position - a.position;
    const glm::dvec3 second = c.position - a.position;
    // Seam patches and slivers do not lie in the plane that their normals give.
    if (!(glm::dot(glm::normalize(glm::cross(first, second)), a.normal) > 0.99)) {
      continue;
    }
    const glm::dvec3 alongU = first * (a.uv.y - c.uv.y) - second * (a.uv.y - b.uv.y);
    const glm::dvec3 againstV = first * (a.uv.x - c.uv.x) - second * (a.uv.x - b.uv.x);
    const glm::dvec3 bitangent = glm::cross(a.normal, glm::dvec3(a.tangent)) * a.tangent.w;
    ASSERT_GT(glm::dot(glm::normalize(alongU), glm::dvec3(a.tangent)), 0.98);
    ASSERT_GT(glm::dot(glm::normalize(againstV), bitangent), 0.8);
    ++checked;
  }
  EXPECT_GT(checked, 10'000);
}

TEST_F(Export, UvsAreSmallWorldMetresAndUprightOnWalls) {
  std::array<int, 2> checked{};
  for (const auto& triangle : readGlb(exportBall("ball.glb"))) {
    const auto& [position, normal, tangent, uv] = triangle[0];
    ASSERT_LT(glm::length(uv), 128);
    const glm::dvec3 flat = glm::normalize(
        glm::cross(triangle[1].position - position, triangle[2].position - position));
    const bool isFloor = std::min(normal.y, flat.y) > 0.8;
    if (isFloor || std::min(normal.z, flat.z) > 0.8) {
      ASSERT_NEAR(std::remainder(uv.x - position.x, 64), 0, 1e-4);
      ASSERT_NEAR(std::remainder(uv.y - (isFloor ? position.z : -position.y), 64), 0, 1e-4);
      ++checked[isFloor];
    }
  }
  EXPECT_THAT(checked, testing::Each(testing::Gt(500)));
}

TEST_F(Export, GlbPassesTheKhronosValidator) {
  const std::string path = directory.file("view.glb");
  outputOf(runOnWorld("export", {"--camera=0,0,80", "--out", path}));
  EXPECT_EQ(outputOf(validate(path)), "[]\n");
  const std::string cut = readFile(path).substr(0, std::filesystem::file_size(path) - 8);
  EXPECT_EQ(validate(directory.write("cut.glb", cut)).exitCode, 1);
}

TEST_F(Export, RefusesAnEmptyAreaAndKeepsTheOldFile) {
  const std::string path = directory.write("old.glb", "old");
  EXPECT_THAT(runOnWorld("export", {"--box=0,0,500,9,9,509", "--out", path}),
              ExitsWith(1, "nothing to export"));
  EXPECT_EQ(readFile(path), "old");
  EXPECT_THAT(runOnWorld("export", {"--camera=0,0,0", "--out", directory.file("a.stl")}),
              ExitsWith(2, ".glb or .obj"));
}

}  // namespace
}  // namespace voxelforge::test
