// Each limit, and what a slow or greedy client costs, on a real server.
#include <absl/strings/str_cat.h>
#include <malloc.h>

#include <list>

#include "tests/server/rpc/guarded_server.h"
#include "tests/support/temp_dir.h"

namespace voxelforge::server {
namespace {

class Limit : public GuardedServer {
 protected:
  /// Restarts with the limits, as a player.
  void limit(const Limits& limits) {
    options.limits = limits;
    restart();
    become("ada", "player");
  }

  /// How many of the edits, sent one by one, are accepted. The rest must be past a rate.
  int acceptedOf(int count, const core::EditRequest& edit) {
    int acceptedCount = 0;
    for (int index = 0; index < count; ++index) {
      const absl::Status status = submit(edit).status();
      acceptedCount += status.ok() ? 1 : 0;
      EXPECT_TRUE(status.ok() || failed(status, Code::kResourceExhausted, "try again in"))
          << status;
    }
    return acceptedCount;
  }

  static std::string repeated(const std::string& text, int count) {
    std::string result;
    for (int index = 0; index < count; ++index) {
      result += text + " ";
    }
    return result;
  }

  /// Queries that each take a worker a while, all sent before any is answered.
  std::list<RawStream> flood(int count) {
    const auto request = fromText<v1::QuerySpawnsRequest>("stratum: 0 count: 256 radius: 1024");
    std::list<RawStream> calls;
    for (int index = 0; index < count; ++index) {
      calls.emplace_back(channel, "/voxelforge.v1.QueryService/QuerySpawns", token).write(request);
    }
    return calls;
  }
};

TEST_F(Limit, SizesHoldForAdminsToo) {
  limit({.brushExtentVoxels = 20,
         .brushesPerEdit = 2,
         .querySamples = 10,
         .viewRadius = 3,
         .viewpoints = 2,
         .messageBytes = 2000});
  become("root", "admin");
  const std::string brush = "brushes { shape: 1 operation: 1 radius: 1 }";
  const std::string viewpoint = "viewpoints { z: 9000 }";
  // A method, a request at the limit, one just past it, and the field to blame.
  const std::vector<std::array<std::string, 4>> cases = {
      {"EditService/SubmitEdit",
       "edit { transaction { brushes { shape: 1 operation: 1 radius: 10 } } }",
       "edit { transaction { brushes { shape: 1 operation: 1 radius: 10.01 } } }",
       "brushes[0] (extent"},
      {"EditService/SubmitEdit", "edit { transaction { " + repeated(brush, 2) + "} }",
       "edit { transaction { " + repeated(brush, 3) + "} }", "brushes (count)"},
      {"QueryService/QueryDensity", repeated("positions {}", 10), repeated("positions {}", 11),
       "positions"},
      {"QueryService/QuerySegment", "end { x: 5 }", "end { x: 5.1 }", "length / spacing"},
      {"QueryService/QueryRay", "direction { x: 1 } max_distance: 5",
       "direction { x: 1 } max_distance: 5.1", "max_distance"},
      {"TileService/StreamView", viewpoint + " lod_count: 1 radius: 3",
       viewpoint + " lod_count: 1 radius: 4", "radius"},
      {"TileService/StreamView", repeated(viewpoint, 2) + "lod_count: 1",
       repeated(viewpoint, 3) + "lod_count: 1", "viewpoints"}};
  for (const auto& [method, atLimit, pastLimit, field] : cases) {
    EXPECT_EQ(statusOf(method, atLimit), absl::OkStatus()) << atLimit;
    EXPECT_TRUE(failed(statusOf(method, pastLimit), Code::kInvalidArgument, field)) << pastLimit;
  }
  const auto features = [](int bytes) { return "features: '" + std::string(bytes, 'x') + "'"; };
  EXPECT_EQ(statusOf("WorldService/GetWorldInfo", features(1997)), absl::OkStatus());
  EXPECT_TRUE(
      failed(statusOf("WorldService/GetWorldInfo", features(1998)), Code::kResourceExhausted));
}

TEST_F(Limit, TheWorldsOwnViewMustFit) {
  const auto world = mazeWorld(7, R"("streaming": {"radius": 3},)");
  EXPECT_TRUE(failed(Server::start(world, {.limits = {.viewRadius = 2}}), Code::kInvalidArgument,
                     "max-view-radius"));
}

TEST_F(Limit, TheEditRateIsEachAuthorsOwn) {
  limit({.brushesPerSecond = 2});
  EXPECT_EQ(acceptedOf(12, ownDig("")), 10);
  seconds += 1;
  EXPECT_EQ(acceptedOf(4, ownDig("")), 2);

  core::EditRequest forOther = ownDig("");
  become("game", "automation");
  forOther.author = "ada";
  EXPECT_EQ(acceptedOf(1, forOther), 0);
  forOther.author = "bob";
  EXPECT_EQ(acceptedOf(12, forOther), 10);
  EXPECT_EQ(acceptedOf(1, ownDig("")), 1);
  become("bob", "player");
  EXPECT_EQ(acceptedOf(1, ownDig("")), 0);
  become("bob", "admin");
  EXPECT_EQ(acceptedOf(20, ownDig("")), 20);
}

TEST_F(Limit, VolumeIsLimitedByTheEditAndByTheSecond) {
  limit({.voxelsPerEdit = 9000, .voxelsPerSecond = 4000});
  EXPECT_TRUE(failed(submit(ownDig("", 9)), Code::kInvalidArgument, "volume"));
  // Each reaches through 20 voxels cubed, which is two seconds' worth.
  EXPECT_EQ(acceptedOf(5, ownDig("", 8)), 3);
  seconds += 2;
  EXPECT_EQ(acceptedOf(5, ownDig("", 8)), 1);
  become("ada", "admin");
  EXPECT_EQ(acceptedOf(5, ownDig("", 9)), 5);
}

TEST_F(Limit, AnUndoCountsEachEntryThatItNames) {
  limit({.brushesPerEdit = 3, .brushesPerSecond = 2});
  become("ada", "player", {"undo"});
  EXPECT_EQ(acceptedOf(4, ownDig("")), 4);
  EXPECT_TRUE(failed(submitText("rollback { entries { firsts: 1 counts: 4 } }"),
                     Code::kInvalidArgument, "rollback.entries"));
  EXPECT_EQ(submitText("rollback { entries { firsts: 1 counts: 3 } }"), absl::OkStatus());
  EXPECT_EQ(acceptedOf(5, ownDig("")), 2);
}

TEST_F(Limit, AResendGetsItsFirstAnswerWhateverTheLimitsAndScopes) {
  const test::TempDir data;
  options.dataDirectory = data.path();
  limit({.brushesPerSecond = 1});
  const core::EditRequest edit = ownDig("first", 4);
  ASSERT_TRUE(submit(edit).ok());
  ASSERT_EQ(acceptedOf(5, ownDig("")), 4);
  EXPECT_EQ(submit(edit).value().receipt().sequence(), 1U);
  EXPECT_TRUE(failed(submit(ownDig("second")), Code::kResourceExhausted));

  limit({.brushExtentVoxels = 4});
  EXPECT_EQ(submit(edit).value().receipt().sequence(), 1U);
  EXPECT_TRUE(failed(submit(ownDig("second", 4)), Code::kInvalidArgument, "extent"));
  become("ada", "viewer");
  EXPECT_EQ(submit(edit).value().receipt().sequence(), 1U);
  EXPECT_TRUE(failed(submit(ownDig("second")), Code::kPermissionDenied));
}

TEST_F(Limit, AStreamIsSlowedInOrderAndNeverRefusedForRate) {
  limit({.brushesPerSecond = 2});
  RawStream stream = open("EditService/SubmitEdits");
  for (int index = 1; index <= 16; ++index) {
    stream.write(streamed(ownDig(std::to_string(index))));
  }
  stream.closeWrites();
  for (std::uint64_t sequence = 1; sequence <= 16; ++sequence) {
    const auto response = stream.read<v1::SubmitEditsResponse>().value();
    EXPECT_EQ(response.request_id(), std::to_string(sequence));
    EXPECT_EQ(response.receipt().sequence(), sequence);
    if (sequence >= 10 && sequence % 2 == 0) {
      EXPECT_EQ(acceptedOf(3, ownDig("other")), 0);
      EXPECT_EQ(server->head().sequence, sequence);
      seconds += 1;
    }
  }
  EXPECT_EQ(stream.finish(), absl::OkStatus());
}

TEST_F(Limit, HonestPlayStaysUnderTheDefaults) {
  become("game", "automation");
  RawStream edits = open("EditService/SubmitEdits");
  core::EditRequest forPlayer = ownDig("");
  for (int index = 0; index < 1200; ++index) {
    forPlayer.author = absl::StrCat("player ", index % 400);
    forPlayer.brushes[0].a.x = 8.0 * index;
    edits.write(streamed(forPlayer));
  }
  edits.closeWrites();
  EXPECT_EQ(edits.finish(), absl::OkStatus());
  EXPECT_EQ(server->head().sequence, 1200U);

  std::string viewpoints;
  for (int index = 0; index < 64; ++index) {
    absl::StrAppend(&viewpoints, "viewpoints { x: ", index * 20, " z: 90000 } ");
  }
  EXPECT_EQ(statusOf("TileService/StreamView", viewpoints), absl::OkStatus());

  become("ada", "player");
  core::EditRequest drill = ownDig("", 12);
  drill.brushes[0].a.z = 9000;
  for (int second = 0; second < 10; ++second, ++seconds) {
    EXPECT_EQ(acceptedOf(10, drill), 10);
  }
}

TEST_F(Limit, StreamsAreCountedByAuthorAndInAll) {
  limit({.streamsPerAuthor = 2, .streams = 3});
  std::list<RawStream> streams;
  const auto openAs = [&](const std::string& author, const std::string& role) {
    become(author, role);
    RawStream& stream =
        streams.emplace_back(channel, "/voxelforge.v1.EditService/SubmitEdits", token);
    stream.write(streamed(ownDig("")));
    return stream.read<v1::SubmitEditsResponse>() ? absl::OkStatus() : stream.finish();
  };
  EXPECT_TRUE(openAs("ada", "player").ok());
  EXPECT_TRUE(openAs("ada", "player").ok());
  EXPECT_TRUE(failed(openAs("ada", "player"), Code::kResourceExhausted, "the author"));
  EXPECT_TRUE(failed(statusOf("RouteService/WatchRoutes", ""), Code::kResourceExhausted));
  EXPECT_TRUE(openAs("bob", "player").ok());
  EXPECT_TRUE(failed(openAs("eve", "player"), Code::kResourceExhausted, "the server"));
  streams.front().closeWrites();
  ASSERT_EQ(streams.front().finish(), absl::OkStatus());
  EXPECT_TRUE(openAs("ada", "player").ok());
  EXPECT_TRUE(openAs("ada", "admin").ok());
  EXPECT_EQ(server->head().sequence, 5U);
}

TEST_F(Limit, ViewMemoryIsCountedByAuthorAndInAll) {
  limit({.viewMebibytesPerAuthor = 2, .viewMebibytes = 3});
  std::list<RawStream> streams;
  // Each viewpoint takes about 0.07 MiB.
  const auto viewAs = [&](const std::string& author, const std::string& role, int viewpoints) {
    become(author, role);
    RawStream& stream =
        streams.emplace_back(channel, "/voxelforge.v1.TileService/StreamView", token);
    stream.write(fromText<v1::StreamViewRequest>("lod_count: 1 radius: 2 " +
                                                 repeated("viewpoints {z: 5000}", viewpoints)));
    return stream.read<v1::StreamViewResponse>() ? absl::OkStatus() : stream.finish();
  };
  EXPECT_TRUE(viewAs("ada", "player", 18).ok());
  EXPECT_TRUE(failed(viewAs("ada", "player", 18), Code::kResourceExhausted, "the author"));
  EXPECT_TRUE(failed(viewAs("bob", "player", 64), Code::kInvalidArgument, "fewer viewpoints"));
  EXPECT_TRUE(viewAs("bob", "player", 18).ok());
  EXPECT_TRUE(failed(viewAs("eve", "player", 18), Code::kResourceExhausted, "the server"));
  streams.front().closeWrites();
  ASSERT_EQ(streams.front().finish(), absl::OkStatus());
  EXPECT_TRUE(viewAs("eve", "player", 18).ok());
  EXPECT_TRUE(viewAs("root", "admin", 64).ok());
}

TEST_F(Limit, CallsPastAnAuthorsShareAreRefusedAndOthersAreNot) {
  limit({.callsPerAuthor = 1});
  for (int index = 0; index < 20; ++index) {
    ASSERT_TRUE(worldInfo().ok());
  }
  // Whether calls overlap is up to the scheduler, so this tries until they do.
  waitUntil([&] {
    become("ada", "player");
    std::list<RawStream> calls = flood(4);
    become("bob", "player");
    EXPECT_TRUE(worldInfo().ok());
    return std::ranges::count_if(calls, [](RawStream& call) {
             return static_cast<bool>(
                 failed(call.finish(), Code::kResourceExhausted, "unanswered"));
           }) > 0;
  });
}

TEST_F(Limit, StoppingEndsQueuedCallsAndHeldEdits) {
  limit({.brushesPerSecond = 1});
  RawStream edits = open("EditService/SubmitEdits");
  for (int index = 0; index < 9; ++index) {
    edits.write(streamed(ownDig("")));
  }
  waitUntil([&] { return server->head().sequence == 5; });
  std::list<RawStream> calls = flood(100);
  server->stop();
  EXPECT_TRUE(failed(edits.finish(), Code::kUnavailable));
  EXPECT_EQ(server->head().sequence, 5U);
  for (RawStream& call : calls) {
    EXPECT_THAT(call.finish().code(),
                testing::AnyOf(Code::kOk, Code::kUnavailable, Code::kCancelled));
  }
}

TEST_F(LiveServer, AWriterThatStopsReadingIsStoppedInTurnAndLosesNothing) {
  grpc::ChannelArguments narrow;
  narrow.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  narrow.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  RawStream stalled(
      grpc::CreateCustomChannel(server->grpcAddress(), grpc::InsecureChannelCredentials(), narrow),
      "/voxelforge.v1.EditService/SubmitEdits");
  constexpr int kCount = 3000;
  const core::Vec3d sky{0, 0, 9000};
  const std::jthread writer([&] {
    for (int index = 0; index < kCount; ++index) {
      stalled.write(streamed(dig(std::to_string(index), {8.0 * index, 0, sky.z}, 1)));
    }
  });
  waitUntil([&] { return server->head().sequence >= 512; });
  // These give it time to run on, if it can.
  for (int index = 0; index < 200; ++index) {
    EXPECT_TRUE(submit(dig("", sky, 1)).ok());
  }
  EXPECT_LT(server->head().sequence, 200U + kCount / 2);
  for (int index = 0; index < kCount; ++index) {
    ASSERT_EQ(stalled.read<v1::SubmitEditsResponse>().value().request_id(), std::to_string(index));
  }
}

class Flight : public GuardedServer {
 protected:
  /// Returns the level-0 tiles with a surface that the move brought.
  static int flyTo(RawStream& view, int x, int z) {
    view.write(fromText<v1::StreamViewRequest>(
        absl::StrCat("viewpoints { x: ", x, " z: ", z, " } lod_count: 1 request_number: ", x)));
    int tileCount = 0;
    for (v1::StreamViewResponse response;
         std::cmp_not_equal(response.complete().request_number(), x);) {
      response = view.read<v1::StreamViewResponse>().value();
      for (const v1::TileGroup& group : response.groups()) {
        for (const v1::Tile& tile : group.tiles()) {
          tileCount += tile.key().lod() == 0 && tile.hash() != 0 ? 1 : 0;
        }
      }
    }
    return tileCount;
  }

  /// What the heap gains in a flight through the sky, once the first part of it is over.
  std::int64_t heapGrowthBytes(std::size_t cacheBytes) {
    options.tileCacheBytes = cacheBytes;
    restart();
    become("ada", "viewer");
    RawStream view = open("TileService/StreamView");
    std::int64_t startBytes = 0;
    for (int step = 1; step <= 80; ++step) {
      flyTo(view, step * 200, 9000);
      startBytes = step == 10 ? heapBytes() : startBytes;
    }
    return heapBytes() - startBytes;
  }

  static std::int64_t heapBytes() { return static_cast<std::int64_t>(mallinfo2().uordblks); }
};

TEST_F(Flight, TwoPlayersFiveKilometresApartBothGetFineTiles) {
  become("ada", "player");
  RawStream near = open("TileService/StreamView");
  become("bob", "player");
  RawStream far = open("TileService/StreamView");
  EXPECT_GT(flyTo(near, 80, -300), 0);
  EXPECT_GT(flyTo(far, 20'080, -300), 0);
}

TEST_F(Flight, MemoryReachesAPlateau) {
  if (heapBytes() == 0) {
    GTEST_SKIP() << "a sanitizer has replaced the allocator";
  }
  // The flight passes 15,000 tiles, so a leak of 20 bytes for each would show.
  constexpr std::int64_t kSlackBytes = 300'000;
  EXPECT_LT(heapGrowthBytes(200'000), kSlackBytes);
  EXPECT_GT(heapGrowthBytes(200'000'000), kSlackBytes);
}

}  // namespace
}  // namespace voxelforge::server
