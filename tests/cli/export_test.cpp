#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <sstream>

#include <tiny_gltf.h>

#include "tests/cli/cli_fixture.h"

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
