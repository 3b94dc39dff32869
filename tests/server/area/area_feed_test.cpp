#include "server/area/area_feed.h"

#include "server/area/segment.h"
#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

using AreaReader = Reader<AreaFeed, core::AreaUpdate>;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// In the middle of a level-0 tile, far below the maze.
constexpr core::Vec3d kHere{16, 16, -5008};
/// In the middle of a level-1 cell of the view from there.
constexpr core::Vec3d kAfar{160, 32, -5024};

std::vector<std::uint64_t> sequencesIn(const core::AreaCell& cell) {
  std::vector<std::uint64_t> sequences;
  const std::vector<core::LoggedBrush> brushes = decodeSegment(cell.segment).value();
  std::ranges::transform(brushes, std::back_inserter(sequences), &core::LoggedBrush::sequence);
  return sequences;
}

/// Its small brushes all lie within 4 voxels of a place, and compress badly.
core::EditRequest manyDigs(const core::Vec3d& place, int count) {
  core::EditRequest request;
  std::uint32_t state = 1;
  const auto offset = [&] { return ((state = state * 1664525 + 1013904223) >> 22) / 256.0; };
  for (int index = 0; index < count; ++index) {
    request.brushes.push_back(
        {.a = {place.x + offset(), place.y + offset(), place.z + offset()}, .radius = 1});
  }
  std::string error;
  return core::normalizeRequest(request, error).value();
}

class AreaFeeds : public testing::Test {
 protected:
  /// Past the sequencer, which would measure each edit's yields.
  void publish(const std::vector<core::EditRequest>& requests) {
    append(*store, requests);
    ASSERT_EQ(rig.timeline.catchUp(store->lastSequence().value()), absl::OkStatus());
  }

  static core::AreaUpdate look(AreaReader& reader, const core::Vec3d& from,
                               std::vector<core::HeldTile> known = {}) {
    reader.feed->request({{1, {from}, 2, 2}, std::move(known)});
    return reader.next().value();
  }

  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
};

TEST(Segments, KeepEveryFieldAndRefuseDamage) {
  std::string error;
  const std::vector<core::EditBrush> plain =
      core::quantizeBrushes(
          std::vector<core::EditBrush>{{.a = {-3, 4.5, 9}, .radius = 2},
                                       {.shape = core::EditBrush::Shape::roundedBox,
                                        .operation = core::EditBrush::Operation::addRock,
                                        .b = {1, 2, 3},
                                        .rotation = {30, 0, 0}}},
          error)
          .value();
  const std::vector<core::LoggedBrush> brushes{{7, 3, plain[0]}, {1ULL << 40, 0, plain[1]}};
  const core::Asset segment = encodeSegment(brushes);
  EXPECT_EQ(decodeSegment(segment).value(), brushes);

  std::string bytes(segment.bytes());
  bytes.back() ^= 1;
  EXPECT_TRUE(failed(decodeSegment(core::Asset::fromBytes(bytes, error).value()), Code::kDataLoss));
  const std::string content = segment.unpack(error).value();
  for (std::size_t size = 0; size < content.size(); ++size) {
    EXPECT_TRUE(failed(decodeSegment(core::Asset::pack(content.substr(0, size), error).value()),
                       Code::kUnimplemented))
        << size;
  }
}

TEST_F(AreaFeeds, AViewCountsOnlyActiveBrushesAndGivesTheirPlaces) {
  core::EditRequest two = dig("", kAfar);
  two.brushes.push_back(dig("", kHere).brushes[0]);
  publish({manyDigs(kHere, 50), two, dig("", kHere), {.action = core::Rollback{{{1, 1}}}}});
  const core::WorldView view = rig.timeline.newest().view;
  const core::VoxelBox box{kHere, kHere};
  EXPECT_THAT(view.brushesIn(box, 0, 2).value(),
              ElementsAre(core::LoggedBrush{2, 1, two.brushes[1]},
                          core::LoggedBrush{3, 0, two.brushes[1]}));
  EXPECT_EQ(view.brushesIn(box, 0, 1), std::nullopt);
  EXPECT_THAT(view.brushesIn(box, 2, 1).value(), SizeIs(1));
  EXPECT_EQ(view.at(3).brushesIn(box, 0, 2), std::nullopt);
}

TEST_F(AreaFeeds, SendACellWholeThenWhatIsNewAndAgainAfterARollback) {
  publish({dig("", kHere), dig("", {9000, 0, 0})});
  AreaReader reader(rig, rig.timeline);
  const core::AreaUpdate first = look(reader, kHere);
  ASSERT_THAT(first.cells, SizeIs(1));
  EXPECT_EQ(first.cells[0].key, core::tileAt(kHere, 0));
  EXPECT_THAT(sequencesIn(first.cells[0]), ElementsAre(1));
  EXPECT_EQ(first.cursor, rig.timeline.head());

  const core::EditRequest named = dig("mine", kHere);
  publish({named});
  const core::AreaUpdate second = reader.next().value();
  EXPECT_THAT(second.cells, IsEmpty());
  EXPECT_THAT(sequencesIn(second.appended.at(0)), ElementsAre(3));
  EXPECT_EQ(second.changes.at(0).box, core::brushReach(named.brushes[0]));
  EXPECT_THAT(second.requestTags, ElementsAre(core::requestTag(named.author, "mine")));

  publish({dig("", {9000, 0, 0})});
  const core::AreaUpdate third = reader.next().value();
  EXPECT_EQ(third.cursor.sequence, 4U);
  EXPECT_TRUE(third.cells.empty() && third.appended.empty() && third.changes.empty());

  // The same brush goes and comes, so the cell's count stays as it was.
  publish({{.action = core::Rollback{{{1, 1}}}}, named});
  const core::AreaUpdate fourth = reader.next().value();
  EXPECT_THAT(fourth.appended, IsEmpty());
  EXPECT_THAT(sequencesIn(fourth.cells.at(0)), ElementsAre(3, 6));
}

TEST_F(AreaFeeds, ACoarseCellTurnsDenseAndStillReportsItsChanges) {
  publish({manyDigs(kAfar, kMaxCoarseCellBrushes)});
  AreaReader reader(rig, rig.timeline);
  EXPECT_THAT(sequencesIn(look(reader, kHere).cells.at(0)), SizeIs(kMaxCoarseCellBrushes));
  publish({dig("", kAfar)});
  const core::AreaCell dense = reader.next().value().cells.at(0);
  EXPECT_TRUE(dense.isDense && !dense.segment);
  publish({dig("", kAfar)});
  const core::AreaUpdate later = reader.next().value();
  EXPECT_TRUE(later.cells.empty() && later.appended.empty());
  EXPECT_EQ(later.changes.at(0).key, dense.key);
  // From nearby it is in cells of level 0.
  const core::AreaUpdate near = look(reader, kAfar);
  ASSERT_THAT(near.cells, testing::Not(IsEmpty()));
  EXPECT_TRUE(std::ranges::none_of(near.cells, &core::AreaCell::isDense));
}

TEST_F(AreaFeeds, LeaveOutASegmentThatIsKnownByItsHash) {
  publish({dig("", kHere)});
  AreaReader first(rig, rig.timeline);
  const core::AreaCell cell = look(first, kHere).cells.at(0);
  AreaReader second(rig, rig.timeline);
  const core::Asset known = look(second, kHere, {{cell.key, cell.segment.hash()}}).cells[0].segment;
  EXPECT_EQ(known.hash(), cell.segment.hash());
  EXPECT_THAT(known.bytes(), IsEmpty());
  AreaReader third(rig, rig.timeline);
  EXPECT_EQ(look(third, kHere, {{cell.key, 5}}).cells.at(0).segment.bytes(), cell.segment.bytes());
}

TEST_F(AreaFeeds, AStalledReaderSkipsToTheNewestStateInBoundedParts) {
  AreaReader reader(rig, rig.timeline);
  reader.feed->request({{1, {kHere}, 1, 2}});
  waitUntil([&] { return reader.hasMessage(); });
  constexpr int kEdits = 100;
  for (int index = 0; index < kEdits; ++index) {
    const int row = index / 5 % 5;
    const int layer = index / 25;
    publish({manyDigs(
        {kHere.x + 32 * (index % 5 - 2), kHere.y + 32 * (row - 2), kHere.z + 32 * (layer - 2)},
        1000)});
  }
  EXPECT_EQ(reader.next().value().cursor.sequence, 0U);
  std::size_t brushCount = 0;
  int partCount = 0;
  for (bool isContinued = true; isContinued; ++partCount) {
    const core::AreaUpdate part = reader.next().value();
    EXPECT_EQ(part.cursor.sequence, kEdits);
    std::size_t bytes = 0;
    for (const core::AreaCell& cell : part.appended) {
      bytes += cell.segment.bytes().size();
      brushCount += sequencesIn(cell).size();
    }
    EXPECT_LT(bytes, 300'000U);
    isContinued = part.continued;
  }
  EXPECT_EQ(brushCount, 1000U * kEdits);
  EXPECT_GT(partCount, 1);
}

TEST_F(AreaFeeds, RefuseViewsThatAreOutOfRange) {
  const AreaReader reader(rig, rig.timeline);
  const auto isRefused = [&](const core::AreaRequest& request, const std::string& field) {
    return failed(reader.feed->check(request), Code::kInvalidArgument, field);
  };
  EXPECT_TRUE(isRefused({}, "viewpoints"));
  EXPECT_TRUE(isRefused({{1, {{NAN, 0, 0}}}}, "viewpoints[0]"));
  EXPECT_TRUE(isRefused({{1, {kHere}, 0}}, "lod_count"));
  EXPECT_TRUE(isRefused({{1, {kHere}, 1, 9}}, "radius"));
  EXPECT_TRUE(isRefused({{1, std::vector(3, kHere), 9, 8}}, "131072"));
  EXPECT_TRUE(isRefused({{1, {kHere}}, std::vector<core::HeldTile>(kMaxKnownTiles + 1)}, "known"));
}

}  // namespace
}  // namespace voxelforge::server
