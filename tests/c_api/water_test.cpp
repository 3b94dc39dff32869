// A world with a map, water and a spawn point, read from a game's pack.
#include <algorithm>
#include <array>

#include "tests/c_api/c_client.h"
#include "tests/support/shore.h"

namespace voxelforge::test {
namespace {

using Pack = std::map<std::string, std::string>;

int64_t readFromPack(void* context, const char* path, uint8_t* buffer, uint64_t capacity) {
  const Pack& pack = *static_cast<const Pack*>(context);
  const auto file = pack.find(path);
  if (file != pack.end() && file->second.size() <= capacity) {
    std::ranges::copy(file->second, buffer);
  }
  return file != pack.end() ? std::ssize(file->second) : -1;
}

class CPack : public testing::Test {
 protected:
  static std::string failureOf(const VfClientOptions& chosen) {
    return CClient("", chosen).awaitState(VF_CONNECTION_FAILED).reason.message;
  }

  Pack pack{{"res://levels/shore.json", kShore}, {"res://levels/maps/slope.r16", shoreMap()}};
  VfClientOptions options{
      .worldFile = "res://levels/shore.json", .readFile = readFromPack, .readFileContext = &pack};
};

TEST_F(CPack, GivesTheWorldWithItsWaterAndSpawnPoints) {
  CClient client("", options);
  const VfWorld& world = *client.next(VF_EVENT_JOINED).as.joined;
  ASSERT_EQ(world.spawnPointCount, 1U);
  const VfSpawnPoint& spawn = *world.spawnPoints[0];
  EXPECT_STREQ(spawn.name, "beach");
  EXPECT_NEAR(spawn.floor.z, -34, 0.5);
  EXPECT_EQ(spawn.yaw, 150);

  client.look({0, 0, -40}, 0);
  EXPECT_EQ(client.tiles().at({{0, 0, -1}, 0}).tile->water, nullptr);
  const VfTile& sea = *client.tiles().at({{-2, 0, -2}, 0}).tile;
  ASSERT_NE(sea.water, nullptr);
  double area = 0;
  for (uint32_t first = 0; first < sea.water->indexCount; first += 3) {
    const auto corner = [&](int which) {
      return sea.water->vertices[sea.water->indices[first + which]].position;
    };
    const auto [a, b, c] = std::array{corner(0), corner(1), corner(2)};
    area += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    EXPECT_EQ(sea.originVoxels.z + a[2] / VF_CENTIMETRES_PER_VOXEL, kSeaLevel);
  }
  EXPECT_EQ(area, 800 * 800);
}

TEST_F(CPack, AFileThatIsMissingHugeOrChangingIsNamed) {
  using testing::ContainsRegex;
  pack.erase("res://levels/maps/slope.r16");
  EXPECT_THAT(failureOf(options), ContainsRegex("maps/slope.r16.*missing"));
  options.readFile = [](void*, const char*, uint8_t*, uint64_t) { return INT64_MAX; };
  EXPECT_THAT(failureOf(options), ContainsRegex("shore.json.*the limit is"));
  options.readFile = [](void*, const char*, uint8_t*, uint64_t capacity) {
    return static_cast<int64_t>(capacity + 5);
  };
  EXPECT_THAT(failureOf(options), ContainsRegex("shore.json.*changed"));
}

TEST_F(CPack, NeedsAWorldFile) {
  const VfClientOptions text{
      .structSize = sizeof text, .worldText = kShore, .readFile = readFromPack};
  VfClient* client = nullptr;
  EXPECT_THAT(vfCreateClient(VF_API_VERSION, &text, &client),
              Fails(VF_INVALID_ARGUMENT, "options.readFile"));
}

}  // namespace
}  // namespace voxelforge::test
