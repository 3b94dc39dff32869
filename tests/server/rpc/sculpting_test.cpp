// Mining rules, previews, prefabs and areas, on a real server.
#include "tests/server/rpc/guarded_server.h"
#include "voxelforge/proto/convert.h"

namespace voxelforge::server {
namespace {

/// In the bedrock under the maze, where all is stone.
constexpr core::Vec3d kSeam{0, 0, -5000};
constexpr std::uint8_t kGoldOre = 18;

class Sculpting : public GuardedServer {
 protected:
  /// Lays a ball of gold beside a cave.
  Sculpting() {
    become("root", "admin");
    EXPECT_TRUE(submitLine(R"({"brushes": [
        {"shape": "sphere", "operation": "paint", "a": [0, 0, -5000], "radius": 3, "material": 18},
        {"shape": "sphere", "operation": "carve", "a": [9, 0, -5000], "radius": 4}]})")
                    .ok());
  }

  static core::EditRequest requestOf(const std::string& line) {
    std::string error;
    return core::parseLogLine(line, error).value().request;
  }

  static core::EditRequest ball(const std::string& members, const std::string& terms = "") {
    return requestOf("{" + terms + R"("brushes": [{"shape": "sphere", "a": [0, 0, -5000], )" +
                     R"("radius": 8, "operation": )" + members + "}]}");
  }

  absl::StatusOr<v1::SubmitEditResponse> submitLine(const std::string& line) {
    return submit(requestOf(line));
  }

  core::Yields yieldsOf(const core::EditRequest& request) {
    return proto::fromProto(submit(request).value().receipt().yields()).value();
  }

  absl::StatusOr<v1::PreviewEditResponse> preview(const core::EditRequest& request) {
    v1::PreviewEditRequest message;
    *message.mutable_edit() = proto::toProto(request);
    message.set_encoding(v1::TILE_ENCODING_COMPACT);
    return call<v1::PreviewEditResponse>("EditService/PreviewEdit", message);
  }

  core::Stamp copy(int reach = 14) {
    v1::CopyTerrainRequest message;
    *message.mutable_box() = proto::toProto(
        core::VoxelBox{{-1.0 * reach, -5, kSeam.z - 5}, {1.0 * reach, 5, kSeam.z + 5}});
    std::string error;
    return core::Stamp::fromBytes(
               call<v1::CopyTerrainResponse>("QueryService/CopyTerrain", message).value().stamp(),
               error)
        .value();
  }

  void becomeLimited(const std::optional<core::VoxelBox>& area, std::optional<double> power = {},
                     const std::string& role = "player") {
    TokenClaims limited = claims("ada", role, {"undo"});
    limited.area = area;
    limited.maxPower = power;
    token = issueToken(limited, options.secrets.front()).value();
  }

  static bool hasGold(const core::Yields& yields) {
    return std::ranges::count(yields, kGoldOre, &core::Yield::material) > 0;
  }
};

TEST_F(Sculpting, ATokenCapsPowerAndAPlayersPaintSparesOre) {
  become("ada", "player");
  EXPECT_TRUE(submit(ball(R"("paint", "material": 4)")).ok());
  becomeLimited(std::nullopt, 3);
  EXPECT_EQ(worldInfo()->access().max_power(), 3);
  EXPECT_FALSE(hasGold(yieldsOf(ball(R"("carve")", R"("power": 9, )"))));
  becomeLimited(std::nullopt, 4);
  EXPECT_THAT(yieldsOf(ball(R"("carve")", R"("power": 1, )")), testing::IsEmpty());
  EXPECT_TRUE(hasGold(yieldsOf(ball(R"("carve")"))));
  EXPECT_TRUE(failed(submit(ball(R"("carve", "spare": [99])")), Code::kInvalidArgument,
                     "brushes[0].spare: the world has no material 99"));
}

TEST_F(Sculpting, AResolvedEditIsAResendOfItsRequest) {
  becomeLimited(std::nullopt, 2);
  const core::EditRequest request = ball(R"("smooth")", R"("request_id": "r", "power": 3, )");
  const v1::Receipt first = submit(request).value().receipt();
  const v1::Receipt again = submit(request).value().receipt();
  EXPECT_TRUE(again.duplicate());
  EXPECT_EQ(again.digest(), first.digest());
  EXPECT_TRUE(failed(submit(ball(R"("smooth", "strength": 0.5)", R"("request_id": "r", )")),
                     Code::kAlreadyExists));

  become("root", "admin");
  const auto page = call<v1::ListEditsRequest, v1::ListEditsResponse>("EditService/ListEdits", "");
  core::EditRequest logged = proto::fromProto(page->entries(1)).value().request;
  ASSERT_TRUE(logged.brushes[0].stamp);
  logged.requestId.clear();
  EXPECT_TRUE(submit(logged).ok());
  become("ada", "player");
  EXPECT_TRUE(failed(submit(logged), Code::kPermissionDenied, "edit_for_others"));
}

TEST_F(Sculpting, APreviewGivesWhatTheEditThenDoesAndAppliesNothing) {
  const core::EditRequest request = ball(R"("erode", "distance": 3)");
  const v1::PreviewEditResponse tried = preview(request).value();
  EXPECT_EQ(server->head().sequence, 1U);
  EXPECT_EQ(proto::fromProto(tried.yields()).value(), yieldsOf(request));
  ASSERT_GT(tried.tiles_size(), 0);
  for (const v1::Tile& tile : tried.tiles()) {
    v1::GetTileRequest wanted;
    *wanted.mutable_key() = tile.key();
    EXPECT_EQ(call<v1::GetTileResponse>("TileService/GetTile", wanted)->tile().hash(), tile.hash());
  }
  core::EditRequest wide = ball(R"("paint", "material": 4)");
  wide.brushes[0].radius = 70;
  EXPECT_TRUE(preview(wide)->tiles_omitted());
}

TEST_F(Sculpting, AHealNeedsItsScopeKeepsOutOfClaimsAndUndoesPaint) {
  const core::EditRequest heal = ball(R"("heal")");
  ASSERT_TRUE(
      submit({.action = core::AddClaim{{"plot", {{-12, -1, -5001}, {-9.5, 1, -4999}}, {"bo"}}}})
          .ok());
  become("ada", "player");
  EXPECT_TRUE(failed(submit(heal), Code::kPermissionDenied, "\"heal\""));
  become("ada", "automation");
  EXPECT_TRUE(failed(submit(heal), Code::kPermissionDenied, "plot"));
  become("bo", "player", {"heal"});
  const core::Yields yields = yieldsOf(heal);
  ASSERT_EQ(yields.size(), 2U);
  EXPECT_EQ(yields[1].material, kGoldOre);
  EXPECT_GT(yields[1].dug, 0);
  EXPECT_GT(yields[0].added, yields[1].dug);
  EXPECT_THAT(yieldsOf(heal), testing::IsEmpty());
}

TEST_F(Sculpting, APlayerCanPriceWhatItBuildsButCannotProbeForOre) {
  become("ada", "player");
  for (const char* digging : {R"("carve")", R"("smooth")", R"("erode", "distance": 1)"}) {
    EXPECT_TRUE(failed(preview(ball(digging)), Code::kPermissionDenied, "\"preview\""));
  }
  EXPECT_TRUE(failed(submit(ball(R"("carve")", R"("max_dug": {}, )")), Code::kPermissionDenied));
  EXPECT_TRUE(failed(preview(ball(R"("add_rock", "material": 18)")), Code::kPermissionDenied));

  core::EditRequest fill = ball(R"("add_rock", "material": 4)");
  const std::int64_t price = preview(fill)->yields(0).added();
  fill.terms.maxAdded = {{4, price - 1}};
  EXPECT_TRUE(failed(submit(fill), Code::kAborted, "max_added"));
  EXPECT_EQ(server->head().sequence, 1U);
  fill.terms.maxAdded = {{4, price}};
  EXPECT_THAT(yieldsOf(fill), testing::ElementsAre(core::Yield{4, 0, price}));
}

TEST_F(Sculpting, APrefabIsStoredOnceAndAPlayersPasteOrCopyHoldsNoOre) {
  const core::Stamp stamp = copy();
  const core::EditRequest upload{.action = core::AddAsset{stamp}};
  const auto pasteAt = [](const core::Stamp& prefab, double z) {
    return core::EditRequest{.brushes = {core::pasteBrush(prefab, {0, 0, z})}};
  };
  EXPECT_TRUE(failed(submit(pasteAt(stamp, 500)), Code::kNotFound, "brushes[0].asset"));
  EXPECT_EQ(submit(upload)->receipt().sequence(), 2U);
  EXPECT_TRUE(submit(upload)->receipt().duplicate());
  EXPECT_EQ(submit(upload)->receipt().asset(), stamp.hash());
  EXPECT_TRUE(hasGold(yieldsOf(pasteAt(stamp, 500))));

  become("ada", "player");
  EXPECT_TRUE(failed(submit(upload), Code::kPermissionDenied, "\"upload\""));
  EXPECT_THAT(yieldsOf(pasteAt(stamp, 600)),
              testing::ElementsAre(testing::Field(&core::Yield::material, 0)));
  const core::Stamp seenByPlayer = copy();
  EXPECT_EQ(submit({.requestId = "known", .action = core::AddAsset{stamp}})->receipt().asset(),
            stamp.hash());
  EXPECT_TRUE(failed(submit({.requestId = "new", .action = core::AddAsset{seenByPlayer}}),
                     Code::kPermissionDenied, "\"upload\""));
  become("root", "admin");
  EXPECT_TRUE(submit({.action = core::AddAsset{seenByPlayer}}).ok());
  EXPECT_FALSE(hasGold(yieldsOf(pasteAt(seenByPlayer, 700))));
}

TEST_F(Sculpting, UploadsHaveQuotasAndADamagedOneIsRefused) {
  options.limits.assetMebibytesPerAuthor = 1;
  options.limits.assetMebibytes = 2;
  restart();
  int reach = 0;
  const auto uploadCountOf = [&](const std::string& author, const std::string& refusal) {
    become(author, "player", {"upload"});
    int count = 0;
    absl::Status status;
    while ((status = submit({.action = core::AddAsset{copy(++reach)}}).status()).ok()) {
      ++count;
    }
    EXPECT_TRUE(failed(status, Code::kPermissionDenied, refusal));
    return count;
  };
  EXPECT_EQ(uploadCountOf("ada", "this author's assets"), 16);
  std::string error;
  const std::string bytes(copy(99).bytes());
  become("bob", "player", {"upload"});
  EXPECT_TRUE(failed(submit({.action = core::AddAsset{*core::Stamp::fromBytes(
                                 bytes.substr(0, bytes.size() - 1), error)}}),
                     Code::kInvalidArgument, "asset: the stamp is damaged"));
  EXPECT_TRUE(failed(submitText("asset: 'a model'"), Code::kInvalidArgument, "asset: not a stamp"));
  EXPECT_EQ(uploadCountOf("bob", "this author's assets"), 16);
  EXPECT_EQ(uploadCountOf("eve", "the world's assets"), 0);
}

TEST_F(Sculpting, PipelinedEditsAreResolvedAsIfEachHadWaitedForTheLast) {
  const core::Stamp stamp = copy();
  std::vector<core::EditRequest> requests{{.action = core::AddAsset{stamp}},
                                          {.brushes = {core::pasteBrush(stamp, {0, 2, -5001})}}};
  for (int count = 0; count < 6; ++count) {
    requests.push_back(ball(count % 2 == 0 ? R"("smooth")" : R"("erode", "distance": 0.5)"));
    requests.push_back(dig("", {6.0 - count, 3, kSeam.z}, 2));
  }
  RawStream stream = open("EditService/SubmitEdits");
  for (const core::EditRequest& request : requests) {
    stream.write(streamed(request));
  }
  core::World world(mazeWorld());
  std::string error;
  const auto page = call<v1::ListEditsRequest, v1::ListEditsResponse>("EditService/ListEdits", "");
  ASSERT_TRUE(core::applyEntry(world, 1, proto::fromProto(page->entries(0))->request, error));
  for (const core::EditRequest& request : requests) {
    const v1::SubmitEditsResponse answer = stream.read<v1::SubmitEditsResponse>().value();
    const core::EditRequest resolved =
        core::resolveRequest(world, core::normalizeRequest(request, error).value(), error).value();
    EXPECT_EQ(answer.receipt().digest(), core::entryDigest(world.sequence() + 1, resolved));
    EXPECT_EQ(proto::fromProto(answer.receipt().yields()).value(),
              world.measureYields(resolved.brushes));
    ASSERT_TRUE(core::applyEntry(world, world.sequence() + 1, resolved, error));
  }
}

constexpr core::VoxelBox kArea{{-20, -20, -5020}, {20, 20, -4980}};

TEST_F(Sculpting, AnAreaBoundsEveryEditByItsTrueExtent) {
  becomeLimited(kArea, std::nullopt, "admin");
  EXPECT_EQ(proto::fromProto(worldInfo()->access().area()), kArea);
  core::EditRequest slab{
      .brushes = {{.shape = core::EditBrush::Shape::roundedBox, .a = kSeam, .b = {20, 20, 1}}}};
  EXPECT_TRUE(submit(slab).ok());
  slab.brushes[0].roughness = 0.1;
  EXPECT_TRUE(
      failed(submit(slab), Code::kPermissionDenied, "brushes[0]: is not inside the token's area"));
  EXPECT_TRUE(failed(preview(slab), Code::kPermissionDenied, "area"));
  slab.brushes[0].roughness = 0;
  slab.brushes[0].rotation = {5, 0, 0};
  EXPECT_TRUE(failed(submit(slab), Code::kPermissionDenied, "area"));
  EXPECT_TRUE(failed(submitText("ban { add { author: 'eve' } }"), Code::kPermissionDenied, "area"));

  const core::EditRequest undo{.action = core::Rollback{{{2, 2}}}};
  becomeLimited(core::VoxelBox{{0, 0, -5020}, {40, 40, -4980}});
  EXPECT_TRUE(failed(submit(undo), Code::kPermissionDenied, "entry 2, brushes[0]"));
  becomeLimited(kArea);
  EXPECT_TRUE(submit(undo).ok());
}

TEST_F(Sculpting, AnAreaBoundsEveryQueryAndView) {
  becomeLimited(kArea);
  const std::string in = "{ x: 20 z: -5000 }";
  const std::string out = "{ x: 21 z: -5000 }";
  const std::string middle = "{ z: -5000 }";
  const auto expectBounded = [&](const std::string& method, const std::string& allowed,
                                 const std::string& refused) {
    EXPECT_EQ(statusOf(method, allowed), absl::OkStatus()) << method;
    EXPECT_TRUE(failed(statusOf(method, refused), Code::kPermissionDenied, "token's area"))
        << method;
  };
  expectBounded("QueryService/QueryDensity", "positions " + in,
                "positions " + in + " positions " + out);
  expectBounded("QueryService/QuerySegment", "start " + middle + " end " + in,
                "start " + middle + " end " + out);
  const std::string ray = " direction { x: 1 } max_distance: 9";
  expectBounded("QueryService/QueryRay", "origin " + in + ray, "origin " + out + ray);
  expectBounded("QueryService/QueryBox", "z: -5000 step: 2 cells: 10", "z: -5000 step: 3 cells: 7");
  expectBounded("QueryService/QuerySpawns", "radius: 8 around " + in, "radius: 8 around " + out);
  expectBounded("QueryService/CopyTerrain", "box { low { y: -2 z: -5002 } high " + in + " }",
                "box { low { y: -2 z: -5002 } high " + out + " }");
  expectBounded("TileService/GetTile", "key { x: 3 z: -157 }", "key { x: 4 z: -157 }");
  expectBounded("TileService/StreamView", "viewpoints " + in,
                "viewpoints " + in + " viewpoints " + out);
  EXPECT_TRUE(
      failed(statusOf("TileService/GetTile", "key { lod: 8 z: -1 }"), Code::kPermissionDenied));
  EXPECT_TRUE(failed(statusOf("TileService/StreamView", "radius: 3 viewpoints " + in),
                     Code::kInvalidArgument, "for a token with an area"));
  EXPECT_TRUE(call<v1::QuerySpawnsResponse>("QueryService/QuerySpawns",
                                            fromText<v1::QuerySpawnsRequest>("stratum: 0"))
                  ->spawns()
                  .empty());

  // The cave's far wall is at x = 13.
  const auto hitsWithin = [&](double edge) {
    becomeLimited(core::VoxelBox{{0, -9, -5009}, {edge, 9, -4991}});
    return call<v1::QueryRayRequest, v1::QueryRayResponse>("QueryService/QueryRay",
                                                           "origin { x: 9 z: -5000 }" + ray)
        ->has_hit();
  };
  EXPECT_TRUE(hitsWithin(14));
  EXPECT_FALSE(hitsWithin(12));
}

TEST_F(Sculpting, ClaimingToHoldATileOutsideTheSightOfAnAreaDoesNotFetchIt) {
  becomeLimited(kArea);
  RawStream stream = open("TileService/StreamView");
  stream.write(fromText<v1::StreamViewRequest>(
      "start { held { key { x: 6 z: -157 } hash: 1 } } lod_count: 3 viewpoints { z: -5000 }"));
  const core::TileKey claimed{{6, 0, -157}, 0};
  const v1::StreamViewResponse first = stream.read<v1::StreamViewResponse>().value();
  ASSERT_GT(first.groups(0).removed_size(), 0);
  EXPECT_EQ(proto::fromProto(first.groups(0).removed(0)), claimed);
  for (v1::StreamViewResponse next = first; !next.has_complete();
       next = stream.read<v1::StreamViewResponse>().value()) {
    for (const v1::TileGroup& group : next.groups()) {
      for (const v1::Tile& tile : group.tiles()) {
        ASSERT_TRUE(core::isInSight(proto::fromProto(tile.key()), kArea, {.lodCount = 3}));
      }
    }
  }
  stream.cancel();
}

}  // namespace
}  // namespace voxelforge::server
