#include "VoxelForgeCore/tile_codec.h"

#include <gmock/gmock.h>

#include "mesh/bytes.h"
#include "mesh/surface_bytes.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using voxelforge::test::someOf;
using namespace detail;
using ::testing::HasSubstr;

constexpr std::size_t kHeaderBytes = 28;

std::string withoutChecksum(const std::string& payload) {
  return payload.substr(0, payload.size() - 8);
}

std::string withChecksum(std::string bytes) {
  appendBytes(bytes, hashBytes(bytes));
  return bytes;
}

std::string refusalOfPayload(std::string_view payload) {
  std::string error;
  return decodeTile(payload, {}, error) ? "accepted" : error;
}

/// A small one, that crosses a seam face.
TileSurface pebble() {
  World world = airWorld();
  edit(world, {sphere(EditBrush::Operation::addRock, {-64, 20, -100}, 5)});
  return surfaceOf(world, {{-1, 0, -2}, 1});
}

class Codec : public ::testing::TestWithParam<TileEncoding> {
 protected:
  const std::string payload = encodeTile(pebble(), GetParam(), {});
};

TEST_P(Codec, ADecodedTileEqualsALocalOne) {
  for (const std::string& archetype : someOf(archetypeNames())) {
    const World world = archetypeWorld(archetype);
    const Palette& palette = world.snapshot().configuration().palette;
    for (const TileKey& key :
         {tilesWithSurface(world, {-3e6, 70, -190}, 0, 1).front(), TileKey{{-1, 0, -1}, 3},
          TileKey{{0, 0, -1}, 8}, TileKey{{0, 0, 9}, 0}}) {
      std::string error;
      const TileMesh local = meshOf(world, key);
      const TileMesh decoded = orThrow(
          decodeTile(encodeTile(surfaceOf(world, key), GetParam(), palette), palette, error),
          error);
      EXPECT_TRUE(
          std::tie(decoded.key, decoded.hash, decoded.groups, decoded.vertices, decoded.indices) ==
          std::tie(local.key, local.hash, local.groups, local.vertices, local.indices))
          << archetype << " " << describe(key);
    }
  }
}

TEST_P(Codec, TheHeaderIsAsDocumented) {
  std::string header = "VFT\x01";
  appendBytes(header, std::uint16_t{GetParam() == TileEncoding::compact}, std::uint16_t{1}, -1, 0,
              -2, pebble().hash);
  EXPECT_EQ(payload.substr(0, kHeaderBytes), header);
  EXPECT_EQ(withChecksum(withoutChecksum(payload)), payload);
  EXPECT_EQ(refusalOfPayload(payload), "accepted");
}

TEST_P(Codec, RefusesWhatIsCutShortPaddedOrDamaged) {
  const std::string body = withoutChecksum(payload);
  for (std::size_t size = 0; size < payload.size(); ++size) {
    ASSERT_NE(refusalOfPayload(payload.substr(0, size)), "accepted") << size;
    ASSERT_TRUE(size >= body.size() ||
                refusalOfPayload(withChecksum(body.substr(0, size))) != "accepted")
        << size;
    std::string damaged = payload;
    damaged[size] = static_cast<char>(damaged[size] ^ 1 << size % 8);
    ASSERT_NE(refusalOfPayload(damaged), "accepted") << size;
  }
  // The second is a frame that zstd itself would skip.
  for (const std::string& padding :
       {std::string(1, '\0'), std::string("\x50\x2a\x4d\x18\0\0\0\0", 8)}) {
    EXPECT_THAT(refusalOfPayload(payload + padding), HasSubstr("checksum"));
    EXPECT_NE(refusalOfPayload(withChecksum(body + padding)), "accepted");
  }
}

TEST_P(Codec, NamesWhatIsWrongWithAHeader) {
  for (const auto& [offset, cause] : {std::pair{0, "does not start"},
                                      {3, "version is 77"},
                                      {4, "encoding is unknown"},
                                      {6, "LOD 77"},
                                      {11, "outside the world"}}) {
    std::string body = withoutChecksum(payload);
    body[offset] = 77;
    EXPECT_THAT(refusalOfPayload(withChecksum(body)), HasSubstr(cause));
  }
}

TEST_P(Codec, DamageUnderAGoodChecksumIsRefusedOrSafeToDraw) {
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string body = withoutChecksum(payload);
    const int offset = random.below(round % 2 == 0 ? 64 : static_cast<int>(body.size()));
    body[offset] = static_cast<char>(random.bits());
    std::string error;
    const std::optional<TileMesh> mesh = decodeTile(withChecksum(body), {}, error);
    refused += mesh ? 0 : 1;
    for (const std::uint32_t index : mesh ? drawIndices(*mesh, 5) : std::vector<std::uint32_t>()) {
      ASSERT_TRUE(std::isfinite(length(mesh->vertices.at(index).position)));
    }
  }
  EXPECT_GT(refused, 1000);
}

INSTANTIATE_TEST_SUITE_P(Encodings, Codec,
                         ::testing::Values(TileEncoding::plain, TileEncoding::compact),
                         [](const auto& encoding) {
                           return encoding.index == 0 ? "plain" : "compact";
                         });

TEST(PackedSurface, DamagedBytesAreRefusedOrAreThoseOfAnotherSurface) {
  const TileSurface surface = pebble();
  const std::string packed = packSurface(surface);
  EXPECT_EQ(surface.hash, hashBytes(packed, 1));
  Random random(2);
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = packed;
    const int fromEnd = random.below(round % 2 == 0 ? 400 : static_cast<int>(bytes.size()));
    bytes[bytes.size() - 1 - fromEnd] = static_cast<char>(random.bits());
    std::string error;
    if (const auto other = reportErrors(error, [&] { return unpackSurface(bytes, surface.key); })) {
      ++accepted;
      ASSERT_EQ(packSurface(*other), bytes);
      for (const MeshVertex& vertex : buildMesh(*other, {}).vertices) {
        ASSERT_LE(std::max({vertex.position.x, vertex.position.y, vertex.position.z}), 1600);
        ASSERT_NEAR(length(vertex.normal), 1, 1e-5);
      }
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 1000);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
