// Ground and materials from images.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <map>

#include "tests/core/support/example_files.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using Ground = std::function<double(double x, double y)>;

/// One heightmap and one colour map, whatever the path.
struct GivenFiles final : WorldFiles {
  std::optional<HeightImage> readHeights(const std::string& path, int, std::string&) override {
    paths.push_back(path);
    return heights;
  }
  std::optional<ColorImage> readColors(const std::string&, std::string&) override { return colors; }
  std::optional<Stamp> readStamp(const std::string& path, std::string& error) override {
    return ExampleFiles().readStamp(path, error);
  }

  HeightImage heights{2, 2, {0, 1, 2, 3}};
  ColorImage colors;
  std::vector<std::string> paths;
};

class MapTest : public ::testing::Test {
 protected:
  static constexpr const char* kMap = R"("op": "height_map", "file": "a.png", "from": [-512, -256],
      "to": [512, 512], "black": -240, "white": -40)";

  /// Stores the ground as `kMap` describes it, with this many levels above black.
  void store(const Ground& ground, int levels, int width = 257, int height = 193) {
    files.heights = {width, height};
    for (int row = 0; row < height; ++row) {
      for (int column = 0; column < width; ++column) {
        const double z =
            ground(-512 + 1024.0 * column / (width - 1), 512 - 768.0 * row / (height - 1));
        files.heights.pixels.push_back(
            static_cast<std::uint16_t>(std::lround((z + 240) / 200 * levels) * (65535 / levels)));
      }
    }
  }

  static std::string fileOf(const std::string& heightOps, const std::string& later = "") {
    return worldFile(R"({"open_sky": true, "params": {"spine": {"radius": 0}},
        "ops": [{"op": "heightfield", "ops": [)" +
                     heightOps + "]}" + later + "]}");
  }

  std::optional<ResolvedWorldSnapshot> tryLoading(const std::string& file) {
    return ResolvedWorldSnapshot::FromJson(file, std::nullopt, {.files = &files}, error);
  }
  World worldOf(const std::string& heightOps, const std::string& later = "") {
    return World(orThrow(tryLoading(fileOf(heightOps, later)), error));
  }
  World mapWorld(const std::string& members = "", const std::string& later = "") {
    return worldOf(std::string("{") + kMap + members + "}", later);
  }

  /// A heightfield's density is the height above its ground.
  static double heightNear(const WorldView& view, double x, double y, double z) {
    return std::round(z) - view.densityAt({x, y, std::round(z)});
  }

  static double worstError(const WorldView& view, const Ground& ground, double inset = 0) {
    Random random(1);
    double worst = 0;
    for (int count = 0; count < 2000; ++count) {
      const double x = random.between(-512 + inset, 512 - inset);
      const double y = random.between(-256 + inset, 512 - inset);
      worst = std::max(worst, std::abs(heightNear(view, x, y, ground(x, y)) - ground(x, y)));
    }
    return worst;
  }

  GivenFiles files;
  std::string error;
};

double hills(double x, double y) {
  return -140 + 0.04 * y + 50 * std::sin(x / 60 + 1) * std::cos(y / 75);
}

TEST_F(MapTest, SixteenBitGroundAndItsMeshLieOnTheirSourceNorthUp) {
  store(hills, 65535);
  const World world = mapWorld();
  EXPECT_LT(worstError(world, hills), 0.05);
  EXPECT_GT(worstError(world, [](double x, double y) { return hills(x, 256 - y); }), 1);

  const TileKey key = tileAt({100, 70, hills(100, 70)}, 0);
  const TileMesh mesh = meshOf(world, key);
  ASSERT_GT(mesh.vertices.size(), 100U);
  for (const MeshVertex& vertex : mesh.vertices) {
    const Vec3d at =
        detail::convert<double>(tileOrigin(key)) + detail::convert<double>(vertex.position) * 0.04;
    ASSERT_NEAR(at.z, hills(at.x, at.y), 0.05);
  }
}

TEST_F(MapTest, AnEightBitSlopeHasNoSteps) {
  // A level is 0.78 voxel, and its terraces are from 40 pixels wide to less than one.
  for (const auto& [alongX, alongY] :
       {std::pair(0.005, 0.0), {0.0, 0.02}, {0.013, -0.021}, {0.11, 0.07}}) {
    const Ground slope = [=](double x, double y) { return -140 + alongX * x + alongY * y; };
    store(slope, 255);
    EXPECT_LT(worstError(mapWorld(), slope, 170), 0.1) << alongX << ", " << alongY;
  }
  store(hills, 255);
  EXPECT_LT(worstError(mapWorld(), hills), 200.0 / 255);
}

TEST_F(MapTest, EightBitPlateausStayLevel) {
  store([](double x, double) { return x < 0 ? -200 : -80; }, 255);
  const World world = mapWorld();
  for (const double x : {-500.0, -12.0, 8.0, 300.0}) {
    EXPECT_NEAR(heightNear(world, x, 40, x < 0 ? -200 : -80), x < 0 ? -200 : -80, 1e-3) << x;
  }
}

TEST_F(MapTest, JoinsTheGroundBeforeItAndFadesOutsideItsEdge) {
  store([](double x, double) { return -140 + x / 32; }, 65535);
  const std::string plain =
      R"({"op": "structural_height", "base": -140, "elevation_range": 0, "detail": 0}, {)";
  const auto heights = [&](const std::string& members) {
    const World world = worldOf(plain + members + "}");
    std::vector<double> found;
    for (const double x : {-128.0, 128.0, 528.0, 544.0}) {
      found.push_back(std::round(heightNear(world, x, 0, -137 + (x > 0 ? 0 : -3)) * 10) / 10);
    }
    return found;
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(heights(kMap), ElementsAre(-144, -136, -132, -140));
  EXPECT_THAT(heights(kMap + std::string(R"(, "join": "higher")")),
              ElementsAre(-140, -136, -132, -140));
  EXPECT_THAT(heights(kMap + std::string(R"(, "join": "lower")")),
              ElementsAre(-144, -140, -140, -140));
  EXPECT_THAT(
      heights(R"("op": "height_map", "file": "a.png", "from": [512, 512], "to": [-512, -256],
      "black": -100, "white": 100, "join": "add")"),
      ElementsAre(-144, -136, -132, -140));
}

TEST_F(MapTest, ItsGroundHoldsOreAndCaves) {
  store(hills, 65535);
  const World world = mapWorld("", R"(, {"op": "material_vein", "abundance": 1},
      {"op": "sphere", "at": [0, 0, -200], "radius": 10}, {"op": "sdf_carve"})");
  EXPECT_FALSE(world.isSolidAt({0, 0, -200}));
  EXPECT_TRUE(std::ranges::any_of(pointsIn({{20, 0, -230}, {60, 40, -200}}, 4),
                                  [&](const Vec3d& at) { return world.materialAt(at) == 16; }));
}

TEST_F(MapTest, AColourMapOrASplatMapAssignsMaterialsNearTheSurface) {
  store([](double, double) { return -140; }, 255);
  const auto materialsAt = [&](const std::string& legend, const std::vector<Vec3d>& positions) {
    const World world =
        mapWorld("", R"(, {"op": "material_map", "file": "b.png", "materials": )" + legend + "}");
    std::vector<int> found;
    for (const Vec3d& position : positions) {
      found.push_back(world.materialAt(position));
    }
    return found;
  };
  using ::testing::ElementsAre;
  files.colors = {2, 2, {{250, 3, 0, 255}, {0, 240, 9, 255}, {0, 0, 255, 255}, {255, 0, 0, 0}}};
  EXPECT_THAT(materialsAt(R"({"#ff0000": "sand", "00FF00": "grass", "#0000ff": null})",
                          {{-400, 400, -141},
                           {400, 400, -141},
                           {-400, -200, -141},
                           {400, -200, -141},
                           {-400, 400, -150},
                           {-600, 400, -141}}),
              ElementsAre(4, 3, 0, 0, 0, 0));
  // Red falls from 100% to 40%, so green takes over five sixths of the way, at x = 341.
  files.colors = {
      2, 2, {{255, 0, 0, 255}, {102, 153, 0, 255}, {255, 0, 0, 255}, {102, 153, 0, 255}}};
  EXPECT_THAT(materialsAt(R"({"red": "sand", "Green": "grass"})", {{330, 0, -141}, {355, 0, -141}}),
              ElementsAre(4, 3));
  EXPECT_THAT([&] { materialsAt(R"({"red": "sand", "alpha": "grass"})", {}); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("it is opaque")));
}

TEST_F(MapTest, AResolvedWorldLoadsFromItsAssetsAndReadsNoPath) {
  store(hills, 65535, 700, 513);
  const World world = mapWorld("", R"(, {"op": "stamp", "file": "s", "at": [100, 70, -100]})");
  const ResolvedWorldSnapshot& first = world.snapshot();
  std::map<std::uint64_t, Asset> assets;
  std::vector<std::uint64_t> hashes;
  for (const Asset& asset : first.assets()) {
    assets[asset.hash()] = orThrow(Asset::fromBytes(std::string(asset.bytes()), error), error);
    hashes.push_back(asset.hash());
  }
  EXPECT_EQ(hashes.size(), 5U);
  EXPECT_EQ(ResolvedWorldSnapshot::assetsNamedBy(first.toJson(), error), hashes);

  const auto fromAssets = [&](const std::string& json) {
    return ResolvedWorldSnapshot::FromJson(
        json, std::nullopt, {.findAsset = [&](std::uint64_t hash) { return assets[hash]; }}, error);
  };
  const World second(orThrow(fromAssets(first.toJson()), error));
  EXPECT_EQ(second.snapshot().toJson(), first.toJson());
  EXPECT_EQ(second.snapshot().fingerprint(), first.fingerprint());
  const std::vector<Vec3d> probes = pointsIn({{-512, -256, -150}, {512, 512, -100}}, 25);
  EXPECT_EQ(second.densitiesAt(probes), world.densitiesAt(probes));

  EXPECT_FALSE(fromAssets(fileOf(std::string("{") + kMap + "}")));
  EXPECT_THAT(error, AllOf(HasSubstr(R"("a.png")"), HasSubstr("without its files")));
  for (const Asset& asset : first.assets()) {
    std::string damaged(asset.bytes());
    damaged[damaged.size() / 2] ^= 1;
    assets[asset.hash()] = *Asset::fromBytes(damaged, error);
    EXPECT_FALSE(fromAssets(first.toJson()));
    assets[asset.hash()] = {};
    EXPECT_FALSE(fromAssets(first.toJson()));
    EXPECT_THAT(error, HasSubstr(formatHash(asset.hash()) + " is missing"));
    assets[asset.hash()] = asset;
  }
}

TEST_F(MapTest, TheFingerprintCoversThePixelsAndNotThePath) {
  store(hills, 65535, 700, 513);
  const ResolvedWorldSnapshot first = mapWorld().snapshot();
  std::string renamed = fileOf(std::string("{") + kMap + "}");
  renamed.replace(renamed.find("a.png"), 5, R"(maps\\b.png)");
  EXPECT_EQ(tryLoading(renamed).value().fingerprint(), first.fingerprint());
  EXPECT_EQ(files.paths.back(), "maps/b.png");
  EXPECT_TRUE(tryLoading(first.toJson()));

  ++files.heights.pixels[1000];
  const ResolvedWorldSnapshot second = mapWorld().snapshot();
  EXPECT_NE(second.fingerprint(), first.fingerprint());
  EXPECT_EQ(std::ranges::count_if(
                second.assets(),
                [&](const Asset& page) { return std::ranges::count(first.assets(), page) == 0; }),
            1);
  EXPECT_FALSE(tryLoading(first.toJson()));
  EXPECT_THAT(error, HasSubstr("not the file that this world was resolved with"));
}

TEST_F(MapTest, APathOutOfTheDirectoryIsRefusedUnread) {
  for (const std::string path : {"../a.png", "x/../../a.png", R"(..\\a.png)", "/etc/a.png",
                                 "C:/a.png", R"(\\\\host\\a.png)", "", R"(a\u0000.png)", "x/.."}) {
    EXPECT_FALSE(tryLoading(fileOf(
        R"({"op": "height_map", "from": [0, 0], "to": [9, 9], "file": ")" + path + R"("})")));
    EXPECT_THAT(error, HasSubstr("ops[0].file: ")) << path;
  }
  EXPECT_THAT(files.paths, ::testing::IsEmpty());
}

TEST_F(MapTest, HeightsOutsideTheStratumAreRefusedWithItsSpan) {
  store(hills, 65535);
  EXPECT_FALSE(tryLoading(fileOf(
      R"({"op": "height_map", "file": "a.png", "from": [0, 0], "to": [9, 9], "black": 0, "white": 300})")));
  EXPECT_THAT(error, HasSubstr("spans z = -256 to 0"));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
