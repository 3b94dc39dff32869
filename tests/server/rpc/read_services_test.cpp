// WorldService, TileService and QueryService.
#include "tests/server/rpc/live_server.h"

namespace voxelforge::server {
namespace {

constexpr const char* kCamera = "viewpoints { x: 80 y: 80 z: -100 } ";

class ReadServices : public LiveServer {
 protected:
  /// A cave in the bedrock, and a dig in the maze.
  ReadServices() {
    for (const core::EditRequest& edit : {dig("", {500, 500, -5000}, 10), dig("", kInMaze, 14)}) {
      std::string error;
      EXPECT_TRUE(submit(edit).ok());
      world.applyEditTransaction({world.sequence() + 1, edit.brushes}, {}, error);
    }
  }

  absl::StatusOr<v1::GetTileResponse> getTile(const std::string& text) {
    return call<v1::GetTileRequest, v1::GetTileResponse>("TileService/GetTile", text);
  }

  absl::Status viewStatus(const std::vector<std::string>& requests) {
    RawStream stream = open("TileService/StreamView");
    for (const std::string& text : requests) {
      stream.write(fromText<v1::StreamViewRequest>(text));
    }
    stream.closeWrites();
    return stream.finish();
  }

  std::uint64_t decodedHash(const v1::Tile& tile) const {
    std::string error;
    return core::decodeTile(tile.payload(), world.snapshot().configuration().palette, error)
        .value()
        .hash;
  }

  core::World world{mazeWorld()};
};

TEST_F(ReadServices, WorldInfoAndTheSnapshotDescribeOneWorld) {
  const auto info = call<v1::GetWorldInfoRequest, v1::GetWorldInfoResponse>(
                        "WorldService/GetWorldInfo", "protocol_version: 99 features: 'future'")
                        .value();
  EXPECT_EQ(info.protocol_version(), 1U);
  EXPECT_THAT(info.features(), testing::IsSupersetOf({"tile.compact", "tile.patch"}));
  EXPECT_EQ(proto::fromProto(info.identity()), server->identity());
  EXPECT_EQ(proto::fromProto(info.head()), server->head());
  EXPECT_EQ(info.configuration().strata(0).archetype(), "maze");

  const auto snapshot =
      call<v1::GetSnapshotResponse>("WorldService/GetSnapshot", v1::GetSnapshotRequest()).value();
  std::string error;
  EXPECT_EQ(core::ResolvedWorldSnapshot::FromJson(snapshot.json(), error).value().fingerprint(),
            info.identity().fingerprint());
}

TEST_F(ReadServices, GetTileServesBothEncodingsAndThePast) {
  const std::string key = "key { x: 2 y: 2 z: -4 } ";
  const core::TileKey tile{{2, 2, -4}, 0};
  for (const std::string encoding : {"", "encoding: TILE_ENCODING_COMPACT"}) {
    EXPECT_EQ(decodedHash(getTile(key + encoding).value().tile()), tileHash(world, tile));
  }
  const v1::GetTileResponse past = getTile(key + "hash_only: true read { at_sequence: 0 }").value();
  EXPECT_EQ(past.tile().hash(), tileHash(world.at(0), tile));
  EXPECT_NE(past.tile().hash(), tileHash(world, tile));
  EXPECT_EQ(past.tile().payload(), "");
  EXPECT_EQ(getTile("key { z: 100 }").value().tile().payload(), "");

  EXPECT_TRUE(failed(getTile("key { lod: 99 }"), Code::kInvalidArgument, "key.lod"));
  EXPECT_TRUE(failed(getTile("key { x: -2147483648 }"), Code::kInvalidArgument, "outside"));
  EXPECT_TRUE(failed(getTile("encoding: 7"), Code::kUnimplemented, "encoding"));
  EXPECT_TRUE(failed(getTile("read { at_sequence: 3 }"), Code::kOutOfRange));
}

TEST_F(ReadServices, AViewArrivesWholeInMessagesOfASafeSize) {
  RawStream stream = open("TileService/StreamView");
  stream.write(fromText<v1::StreamViewRequest>(
      std::string(kCamera) + "viewpoints { x: 20080 z: -100 } lod_count: 1 request_number: 7"));
  stream.closeWrites();
  std::vector<core::TileKey> keys;
  v1::ViewComplete complete;
  while (const auto response = stream.read<v1::StreamViewResponse>()) {
    EXPECT_LE(response->ByteSizeLong(), 1U << 20);
    for (const v1::TileGroup& group : response->groups()) {
      for (const v1::Tile& tile : group.tiles()) {
        keys.push_back(proto::fromProto(tile.key()));
        EXPECT_EQ(tile.payload().empty() ? 0 : decodedHash(tile), tileHash(world, keys.back()));
      }
    }
    complete = response->complete();
  }
  EXPECT_EQ(stream.finish(), absl::OkStatus());
  EXPECT_EQ(complete.request_number(), 7U);
  EXPECT_EQ(proto::fromProto(complete.cursor()), server->head());
  std::ranges::sort(keys);
  EXPECT_EQ(keys, core::desiredTiles(std::vector{kInMaze, {20'080, 0, -100}}, {.lodCount = 1}));
}

TEST_F(ReadServices, AViewRefusesBadRequests) {
  const std::string camera = kCamera;
  constexpr Code kInvalid = Code::kInvalidArgument;
  EXPECT_EQ(viewStatus({}), absl::OkStatus());
  EXPECT_TRUE(failed(viewStatus({""}), kInvalid, "viewpoints"));
  EXPECT_TRUE(failed(viewStatus({camera + "viewpoints { x: inf }"}), kInvalid, "viewpoints[1]"));
  EXPECT_TRUE(failed(viewStatus({camera + "radius: 0"}), kInvalid, "radius"));
  EXPECT_TRUE(failed(viewStatus({camera + "lod_count: 10"}), kInvalid, "lod_count"));
  EXPECT_TRUE(failed(viewStatus({camera + camera + "lod_count: 9 radius: 8"}), kInvalid, "65536"));
  EXPECT_TRUE(failed(viewStatus({camera, camera + "start {}"}), kInvalid, "start"));
  EXPECT_TRUE(failed(viewStatus({camera + "start { encoding: 7 }"}), Code::kUnimplemented));
  EXPECT_TRUE(failed(viewStatus({camera + "start { cursor {} }"}), Code::kFailedPrecondition));
  EXPECT_TRUE(
      failed(viewStatus({camera + "start { read { at_sequence: 3 } }"}), Code::kOutOfRange));
  EXPECT_EQ(viewStatus({camera + "lod_count: 1 start { held { key { lod: -5 x: 2147483647 } } }"}),
            absl::OkStatus());
}

TEST_F(ReadServices, DensityComesWithMaterialsAndWaterFromAnySequence) {
  const auto query = [&](const std::string& text) {
    return call<v1::QueryDensityRequest, v1::QueryDensityResponse>("QueryService/QueryDensity",
                                                                   text);
  };
  const std::string positions = "positions { x: 500 y: 500 z: -5000 } positions { z: -77.5 } ";
  const auto now = query(positions + "include_materials: true include_underwater: true").value();
  EXPECT_EQ(now.sequence(), 2U);
  EXPECT_THAT(now.densities(), testing::ElementsAre(8, world.densityAt({0, 0, -77.5})));
  EXPECT_EQ(now.materials(1), world.materialAt({0, 0, -77.5}));
  EXPECT_THAT(now.underwater(), testing::ElementsAre(false, false));
  const auto past = query(positions + "read { at_sequence: 0 }").value();
  EXPECT_EQ(past.densities(0), -8);
  EXPECT_TRUE(past.materials().empty());
  EXPECT_TRUE(failed(query("positions { y: nan }"), Code::kInvalidArgument, "positions[0]"));
}

TEST_F(ReadServices, SegmentsRaysAndBoxesSeeTheCave) {
  const auto segment = [&](const std::string& text) {
    return call<v1::QuerySegmentRequest, v1::QuerySegmentResponse>(
        "QueryService/QuerySegment", "start { x: 500 y: 500 z: -5000 } " + text);
  };
  EXPECT_FALSE(segment("end { x: 509 y: 500 z: -5000 }").value().solid());
  EXPECT_EQ(segment("end { x: 520 y: 500 z: -5000 }").value().first_solid().x(), 510.5);
  EXPECT_TRUE(failed(segment("spacing: 0"), Code::kInvalidArgument, "spacing"));

  const auto ray = [&](const std::string& text) {
    return call<v1::QueryRayRequest, v1::QueryRayResponse>(
        "QueryService/QueryRay", "origin { x: 500 y: 500 z: -5000 } " + text);
  };
  EXPECT_NEAR(ray("direction { z: 1 } max_distance: 30").value().hit().distance(), 10, 0.01);
  EXPECT_FALSE(ray("direction { z: 1 } max_distance: 3").value().has_hit());
  EXPECT_TRUE(failed(ray("max_distance: 3"), Code::kInvalidArgument, "direction"));

  const auto box = [&](const std::string& text) {
    return call<v1::QueryBoxRequest, v1::QueryBoxResponse>("QueryService/QueryBox",
                                                           "x: 490 y: 490 z: -5010 " + text);
  };
  EXPECT_EQ(box("step: 1 cells: 32").value().classification(), v1::BOX_CLASSIFICATION_MIXED);
  EXPECT_EQ(box("step: 1 cells: 32 read { at_sequence: 0 }").value().classification(),
            v1::BOX_CLASSIFICATION_ALL_SOLID);
  EXPECT_TRUE(failed(box(""), Code::kInvalidArgument, "step"));
}

}  // namespace
}  // namespace voxelforge::server
