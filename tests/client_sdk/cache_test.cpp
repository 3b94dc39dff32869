// What a cache on disk saves a client, and what a bad one costs it.
#include <atomic>
#include <filesystem>
#include <fstream>

#include "client_sdk/src/disk_cache.h"
#include "tests/client_sdk/support/served_world.h"
#include "tests/client_sdk/support/tampering_proxy.h"
#include "voxelforge/v1/area.pb.h"
#include "voxelforge/v1/tiles.pb.h"

namespace voxelforge::test {
namespace {

using namespace client;
using namespace VoxelForgeCore;

/// In the sky, where only what is built has a surface.
constexpr Vec3d kSky{16, 16, 1008};

EditRequest blocks(const Vec3d& place, int count) {
  const EditBrush block{.operation = EditBrush::Operation::addRock, .a = place, .radius = 6};
  return {.brushes = std::vector(count, block)};
}

class Cache : public testing::TestWithParam<Mode> {
 protected:
  Cache() {
    // Local mode meshes the first, and takes the others' tile from the server.
    build(blocks(kSky, 1));
    for (int count = 0; count < 5; ++count) {
      build(blocks({160, 32, 992}, 250));
    }
  }

  void build(const EditRequest& edit) {
    std::string error;
    ASSERT_EQ(Game(server.clientOptions()).dig(edit).outcome, EditOutcome::accepted);
    ASSERT_TRUE(applyEntry(world, world.sequence() + 1, edit, error));
  }

  /// Joins and leaves, and gives the number of payloads and segments that the server sent.
  int visit() {
    std::atomic<int> count = 0;
    const TamperingProxy proxy(server.address(), [&](google::protobuf::Message& message) {
      count += countBlobs(message);
      return true;
    });
    ClientOptions options = patientOptions(proxy.address(), GetParam());
    options.cacheDirectory = directory;
    Game game(options);
    game.look(kSky);
    EXPECT_EQ(game.awaitView(world.sequence()), hashesOf(world, kSky));
    EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty());
    return count;
  }

  static int countBlobs(const google::protobuf::Message& message) {
    std::ptrdiff_t count = 0;
    if (const auto* area = dynamic_cast<const v1::WatchAreaResponse*>(&message)) {
      count = std::ranges::count_if(area->cells(),
                                    [](const auto& cell) { return !cell.segment().empty(); });
    } else if (const auto* single = dynamic_cast<const v1::GetTileResponse*>(&message)) {
      count = single->tile().payload().empty() ? 0 : 1;
    } else if (const auto* view = dynamic_cast<const v1::StreamViewResponse*>(&message)) {
      for (const v1::TileGroup& group : view->groups()) {
        count += std::ranges::count_if(group.tiles(),
                                       [](const auto& tile) { return !tile.payload().empty(); });
      }
    }
    return static_cast<int>(count);
  }

  ServedWorld server;
  World world{smallWorld()};
  const TempDir files;
  std::filesystem::path directory = files.file("cache");
};

INSTANTIATE_TEST_SUITE_P(, Cache, testing::Values(Mode::streamed, Mode::local), nameOfMode);

TEST_P(Cache, SavesWhatHasNotChangedSinceTheLastRun) {
  EXPECT_EQ(visit(), 2);
  EXPECT_EQ(visit(), 0);
  build(blocks({kSky.x + 3, kSky.y, kSky.z}, 1));
  EXPECT_EQ(visit(), 1);
  EXPECT_EQ(visit(), 0);
}

TEST_P(Cache, MendsEntriesThatFailTheirHashes) {
  visit();
  DiskCache cache(directory, 1 << 20);
  for (const DiskCache::Kind kind : {DiskCache::Kind::tile, DiskCache::Kind::segment}) {
    const DiskCache::Shelf shelf{server.worldId(), kind};
    for (const auto& [key, hash] : cache.list(shelf, 10)) {
      std::string bytes = cache.find(shelf, key).value().bytes;
      bytes[bytes.size() * 3 / 4] ^= 0x55;
      cache.keep(shelf, key, hash, bytes);
    }
  }
  EXPECT_GT(visit(), 0);
  visit();
  EXPECT_EQ(visit(), 0);
}

TEST_P(Cache, ReplacesAFileThatIsNoCacheAndDoesWithoutADirectory) {
  std::filesystem::create_directory(directory);
  std::ofstream(directory / DiskCache::kFileName) << std::string(9000, 'x');
  EXPECT_EQ(visit(), 2);
  EXPECT_EQ(visit(), 0);

  directory = files.write("file", "not a directory");
  EXPECT_EQ(visit(), 2);
  EXPECT_EQ(readFile(directory), "not a directory");
}

}  // namespace
}  // namespace voxelforge::test
