#include <gmock/gmock.h>

#include "VoxelForgeCore/tile_codec.h"
#include "mesh/bytes.h"
#include "mesh/payload.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using ::testing::HasSubstr;

/// A ball of rock, and a tile that holds part of it.
class TilePatch : public ::testing::Test {
 protected:
  TilePatch() {
    edit(world, {sphere(EditBrush::Operation::addRock, kCentre, 17)});
    base = payloadNow();
    edit(world, {sphere(EditBrush::Operation::carve, kCentre + Vec3d{10, 10, 10}, 3)});
    target = payloadNow();
    patch = patchOf(base, target);
  }

  std::string payloadNow(const TileKey& key = tileAt(kCentre, 0),
                         TileEncoding encoding = TileEncoding::compact) const {
    return encodeTile(surfaceOf(world, key), encoding, {});
  }

  static std::string patchOf(std::string_view from, std::string_view to) {
    std::string error;
    return orThrow(encodeTilePatch(from, to, error), error);
  }

  std::string applied(std::string_view from, std::string_view change) {
    std::string error;
    return orThrow(decoder.applyPatch(from, change, error), error);
  }

  std::string refusalOf(std::string_view from, std::string_view change) {
    std::string error;
    return decoder.applyPatch(from, change, error) ? "accepted" : error;
  }

  /// The patch with another body, under a good checksum.
  std::string withBody(std::string_view other) const {
    Payload parts = readPayload(kTilePatch, patch);
    parts.body = other;
    return writePayload(kTilePatch, parts);
  }

  std::string body() const { return std::string(readPayload(kTilePatch, patch).body); }

  static constexpr Vec3d kCentre{80, 80, -112};
  World world = airWorld();
  /// One serves each whole test, so a refusal must leave nothing behind in it.
  TileDecoder decoder;
  std::string base;
  std::string target;
  std::string patch;
};

TEST_F(TilePatch, AChainOfThemGivesEachLocalMesh) {
  Random random(1);
  for (const int lod : {0, 2}) {
    const TileKey key = tileAt(kCentre, lod);
    std::string sent = payloadNow(key);
    std::string held = sent;
    for (int round = 0; round < 20; ++round) {
      edit(world, {randomBrush(random, randomNear(random, kCentre, 16), 5)});
      const std::string next = payloadNow(key);
      held = applied(held, patchOf(std::exchange(sent, next), next));
      std::string error;
      const TileMesh decoded =
          orThrow(decoder.decode(held, world.snapshot().configuration().palette, error), error);
      const TileMesh local = meshOf(world, key);
      ASSERT_TRUE(std::tie(decoded.key, decoded.hash, decoded.vertices, decoded.indices) ==
                  std::tie(local.key, local.hash, local.vertices, local.indices))
          << lod << " " << round;
    }
  }
}

TEST_F(TilePatch, ThatOfADigIsFarShorterThanItsTile) { EXPECT_LT(patch.size() * 5, target.size()); }

TEST_F(TilePatch, EitherTileMayHaveNoSurface) {
  const std::string empty = encodeTile({.key = tileAt(kCentre, 0)}, TileEncoding::compact, {});
  EXPECT_EQ(applied(base, patchOf(base, empty)), empty);
  EXPECT_EQ(readPayload(kWholeTile, applied(empty, patchOf(empty, base))).hash,
            readPayload(kWholeTile, base).hash);
}

TEST_F(TilePatch, TheHeaderIsAsDocumented) {
  std::string header = "VFP\x01";
  appendBytes(header, std::uint16_t{1}, std::uint16_t{0}, 2, 2, -4,
              readPayload(kWholeTile, target).hash, readPayload(kWholeTile, base).hash);
  EXPECT_EQ(patch.substr(0, 36), header);
  std::string sealed = patch.substr(0, patch.size() - 8);
  appendBytes(sealed, hashBytes(sealed));
  EXPECT_EQ(sealed, patch);
}

TEST_F(TilePatch, RefusesWhatIsCutShortOrPadded) {
  ASSERT_EQ(refusalOf(base, withBody(body())), "accepted");
  for (std::size_t size = 0; size < patch.size(); ++size) {
    ASSERT_NE(refusalOf(base, patch.substr(0, size)), "accepted") << size;
  }
  for (std::size_t size = 0; size < body().size(); ++size) {
    ASSERT_NE(refusalOf(base, withBody(body().substr(0, size))), "accepted") << size;
  }
  // The second is a frame that zstd itself would skip.
  for (const std::string& padding :
       {std::string(1, '\0'), std::string("\x50\x2a\x4d\x18\0\0\0\0", 8)}) {
    EXPECT_THAT(refusalOf(base, patch + padding), HasSubstr("checksum"));
    EXPECT_THAT(refusalOf(base, withBody(body() + padding)), HasSubstr("padded"));
    EXPECT_EQ(refusalOf(base, patch), "accepted");
    EXPECT_THAT(refusalOf(base + padding, patch), HasSubstr("checksum"));
  }
  EXPECT_THAT(refusalOf(base.substr(0, base.size() - 1), patch), HasSubstr("checksum"));
}

TEST_F(TilePatch, DamageUnderAGoodChecksumNeverGivesAnotherTile) {
  const std::string right = applied(base, patch);
  for (std::size_t offset = 0; offset < body().size(); ++offset) {
    std::string damaged = body();
    damaged[offset] = static_cast<char>(damaged[offset] ^ 1 << offset % 8);
    std::string error;
    ASSERT_EQ(decoder.applyPatch(base, withBody(damaged), error).value_or(right), right) << offset;
  }
}

TEST_F(TilePatch, RefusesAnotherBase) {
  EXPECT_THAT(refusalOf(target, patch), HasSubstr("another base"));

  Payload moved = readPayload(kWholeTile, base);
  ++moved.key.coordinate.x;
  EXPECT_THAT(refusalOf(writePayload(kWholeTile, moved), patch), HasSubstr("another base"));

  // Here only the result's hash shows that the base is wrong.
  edit(world, {sphere(EditBrush::Operation::carve, kCentre - Vec3d{10, 10, 10}, 3)});
  const std::string other = payloadNow();
  std::string relabelled;
  appendBytes(relabelled, readPayload(kWholeTile, other).hash);
  EXPECT_THAT(refusalOf(other, withBody(relabelled + body().substr(8))), HasSubstr("hash"));
}

TEST_F(TilePatch, IsOnlyBetweenCompactTilesOfOneKey) {
  const std::string plain = payloadNow(tileAt(kCentre, 0), TileEncoding::plain);
  std::string error;
  EXPECT_FALSE(encodeTilePatch(base, plain, error));
  EXPECT_THAT(error, HasSubstr("only COMPACT"));
  EXPECT_FALSE(encodeTilePatch(base, payloadNow(tileAt(kCentre, 1)), error));
  EXPECT_THAT(error, HasSubstr("another key"));
  EXPECT_FALSE(decodeTile(patch, {}, error));
  EXPECT_THAT(error, HasSubstr("does not start as a tile"));
  EXPECT_THAT(refusalOf(base, target), HasSubstr("does not start as a patch"));
  EXPECT_THAT(refusalOf(plain, patch), HasSubstr("only COMPACT"));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
