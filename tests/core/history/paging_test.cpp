// A paged world against one that holds everything in memory.
#include "VoxelForgeCore/internal/paging.h"

#include <gmock/gmock.h>

#include <map>

#include "math/voxel_box.h"
#include "tests/core/support/worlds.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using detail::grownBox;
using Operation = EditBrush::Operation;

constexpr Vec3d kMine{48, 48, -48};

struct Shelf final : HistorySource {
  std::vector<std::string> readPages(std::span<const std::string> keys,
                                     std::uint64_t /*sequence*/) override {
    std::vector<std::string> found;
    for (const std::string& key : keys) {
      pass();
      found.push_back(pages.at(key));
    }
    return found;
  }

  void readEntries(const SequenceSet& entries,
                   const std::function<void(const LogEntry&)>& visit) override {
    for (const auto& [first, last] : entries) {
      pass();
      for (auto entry = log.lower_bound(first); entry != log.upper_bound(last); ++entry) {
        visit({.sequence = entry->first, .request = entry->second});
      }
    }
  }

  void pass() {
    if (++readCount == failingRead) {
      throw std::runtime_error("the shelf fell");
    }
  }

  std::map<std::string, std::string> pages;
  std::string root;
  std::map<std::uint64_t, EditRequest> log;
  int readCount = 0;
  int failingRead = 0;
};

ResolvedWorldSnapshot lowMaze(std::int64_t seed) {
  return load(worldFile(stratumOf("maze", R"("height_chunks": 4,)"), seed));
}

void applyAt(World& world, std::uint64_t sequence, const EditRequest& request) {
  if (std::string error; !applyEntry(world, sequence, request, error)) {
    throw std::invalid_argument(error);
  }
}

void saveAll(World& world, Shelf& shelf) {
  SavedPages saved = Paging::save(Paging::cut(world), shelf.root);
  for (auto& [key, bytes] : saved.pages) {
    shelf.pages[key] = std::move(bytes);
  }
  shelf.root = std::move(saved.root);
  Paging::release(world, shelf.root, world.sequence());
}

/// Writes entries of every kind that the core knows into a world in memory. Gaps in the sequences
/// spread them over several blocks of the ledger.
class Chronicle {
 public:
  Chronicle(int seed, std::size_t length) : random(seed) {
    std::string error;
    stamp_ = orThrow(world.copy(grownBox({kMine, kMine}, 4), error), error);
    add({.action = AddAsset{stamp_}});
    while (log.size() < length) {
      const std::uint64_t choice = random.below(400);
      if (choice == 0) {
        revise();
      } else if (choice < 30) {
        add({.action = Rollback{someEntries()}});
      } else if (choice < 34) {
        add({.action = RemoveRoute{"none"}});
      } else if (choice < 38) {
        dropRock();
      } else if (choice < 60) {
        add({.brushes = {anyScatterEdit()}});
      } else {
        add({.brushes = {anyBrush(), anyBrush()}});
      }
    }
  }

  std::uint64_t anyEntry() { return sequences_[random.below(sequences_.size())]; }

  SequenceSet someEntries() {
    std::vector<SequenceRange> ranges(1 + random.below(3));
    for (auto& [first, last] : ranges) {
      first = anyEntry();
      last = std::min(first + random.below(3) * random.below(20), world.sequence());
    }
    return mergeRanges(ranges);
  }

  Random random;
  World world{lowMaze(0)};
  std::map<std::uint64_t, EditRequest> log;

 private:
  EditBrush anyBrush() {
    // Some are crowded enough to fill segments, and some thin enough to split coarse tiles.
    const Vec3d place = randomNear(random, kMine, std::array{1.0, 20.0, 600.0}[random.below(3)]);
    const std::uint64_t choice = random.below(100);
    if (choice == 0) {
      return {.operation = Operation::smooth, .a = place, .radius = 3, .strength = 1};
    }
    return choice == 1 ? pasteBrush(stamp_, place, {30, 0, 0})
                       : randomBrush(random, place, choice == 2 ? 40 : 3);
  }

  EditBrush anyScatterEdit() {
    const Vec3d place = randomNear(random, kMine, 20);
    if (random.below(4) == 0) {
      return sphere(Operation::heal, place, 9);
    }
    return {.operation = random.below(2) == 0 ? Operation::harvest : Operation::plant,
            .a = place,
            .radius = 1.0 / kSubvoxelsPerVoxel,
            .layer = "tree"};
  }

  /// Builds a stalk in a hollow, and cuts it.
  void dropRock() {
    const Vec3d place = randomNear(random, kMine, 20);
    add({.brushes = {sphere(Operation::carve, place, 8),
                     {.shape = EditBrush::Shape::capsule,
                      .operation = Operation::addRock,
                      .a = place + Vec3d{0, 0, 3},
                      .b = place - Vec3d{0, 0, 70},
                      .radius = 1.5}}});
    add({.brushes = {sphere(Operation::carve, place - Vec3d{0, 0, 3}, 3)},
         .terms = {.collapse = true}});
    EXPECT_GT(log.rbegin()->second.brushes.size(), 1U);
  }

  void revise() {
    std::string error;
    const auto seed = static_cast<std::int64_t>(world.sequence());
    const RevisionPlan plan =
        orThrow(planRevision(world.snapshot(), lowMaze(seed), "", error), error);
    for (const AddAsset& addition : plan.assets) {
      add({.action = addition});
    }
    add({.action = plan.revision});
  }

  void add(EditRequest request) {
    std::string error;
    request = orThrow(normalizeRequest(std::move(request), error), error);
    request = orThrow(resolveRequest(world, std::move(request), error), error);
    sequences_.push_back(world.sequence() + (random.below(300) == 0 ? 50'000 : 1));
    applyAt(world, sequences_.back(), request);
    log[sequences_.back()] = std::move(request);
  }

  Stamp stamp_;
  std::vector<std::uint64_t> sequences_;
};

/// It saves after about one entry in `interval`.
World pagedCopy(const Chronicle& chronicle, const std::shared_ptr<Shelf>& shelf,
                std::size_t cacheBytes, std::uint64_t interval) {
  Random random(interval);
  shelf->log = chronicle.log;
  World world = Paging::create(lowMaze(0), shelf, cacheBytes);
  for (const auto& [sequence, request] : chronicle.log) {
    applyAt(world, sequence, request);
    if (random.below(interval) == 0) {
      saveAll(world, *shelf);
    }
  }
  return world;
}

World reopened(const std::shared_ptr<Shelf>& shelf) {
  World world = Paging::create(lowMaze(0), shelf, 0);
  for (const auto& [sequence, request] : shelf->log) {
    if (actionAs<AddAsset>(request) != nullptr) {
      applyAt(world, sequence, request);
    }
  }
  Paging::open(world, shelf->root);
  return world;
}

std::vector<std::string> described(const std::vector<VoxelBox>& boxes) {
  std::vector<std::string> texts;
  std::ranges::transform(boxes, std::back_inserter(texts), [](const VoxelBox& box) {
    return describe(box.low) + describe(box.high);
  });
  std::ranges::sort(texts);
  return texts;
}

void expectSameAnswers(Chronicle& chronicle, const WorldView& paged, std::uint64_t sequence) {
  const WorldView want = chronicle.world.at(sequence);
  const WorldView got = paged.at(sequence);
  Random& random = chronicle.random;
  ASSERT_EQ(got.snapshot().fingerprint(), want.snapshot().fingerprint());
  for (const int lod : {0, 3}) {
    ASSERT_EQ(surfaceOf(got, tileAt(kMine, lod)).hash, surfaceOf(want, tileAt(kMine, lod)).hash);
  }
  EXPECT_EQ(got.desiredTiles(kMine + Vec3d{300, 0, 0}),
            want.desiredTiles(kMine + Vec3d{300, 0, 0}));
  for (int round = 0; round < 30; ++round) {
    const std::uint64_t entry = chronicle.anyEntry();
    const Vec3d place = randomNear(random, kMine, 30);
    const VoxelBox box = grownBox({place, place}, round * round);
    EXPECT_EQ(got.isActive(entry), want.isActive(entry));
    EXPECT_EQ(got.rollbacksOf(entry), want.rollbacksOf(entry));
    EXPECT_EQ(got.brushesChangedBy(entry), want.brushesChangedBy(entry));
    EXPECT_EQ(got.countRevising({1, entry}), want.countRevising({1, entry}));
    EXPECT_EQ(got.transactionsIn(box), want.transactionsIn(box));
    EXPECT_EQ(got.scatterEditsIn(box), want.scatterEditsIn(box));
    EXPECT_EQ(got.materialAt(place), want.materialAt(place));
    EXPECT_EQ(got.changesRefinementAfter(entry, box), want.changesRefinementAfter(entry, box));
    EXPECT_EQ(described(got.reachesChangedAfter(entry, box)),
              described(want.reachesChangedAfter(entry, box)));
    const SequenceSet named = chronicle.someEntries();
    std::array<std::string, 2> errors;
    EXPECT_EQ(got.previewRollback(named, errors[0]), want.previewRollback(named, errors[1]));
    EXPECT_EQ(errors[0], errors[1]);
  }
}

TEST(Paging, ScatterEditsAreFoundWithoutReadingTheDigs) {
  const auto shelf = std::make_shared<Shelf>();
  World world = Paging::create(lowMaze(0), shelf, 0);
  const std::vector<EditBrush> harvest{{.operation = Operation::harvest,
                                        .a = kMine,
                                        .radius = 1.0 / kSubvoxelsPerVoxel,
                                        .layer = "tree"}};
  edit(world, harvest);
  edit(world, std::vector(300, sphere(Operation::carve, kMine, 3)));
  saveAll(world, *shelf);
  std::erase_if(shelf->pages, [](const auto& page) { return page.first.starts_with('b'); });
  const VoxelBox box = grownBox({kMine, kMine}, 9);
  EXPECT_EQ(reopened(shelf).scatterEditsIn(box), harvest);
  EXPECT_ANY_THROW(reopened(shelf).transactionsIn(box));
}

class PagedWorld : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Seeds, PagedWorld, ::testing::Range(0, voxelforge::test::rounds(4)));

TEST_P(PagedWorld, AnswersAsOneInMemoryWithAnyCacheAndAfterReopening) {
  Chronicle chronicle(GetParam(), 1500);
  const auto shelf = std::make_shared<Shelf>();
  World paged = pagedCopy(chronicle, shelf, GetParam() % 2 == 0 ? 20'000 : 1 << 30, 100);
  ASSERT_GT(Paging::pagedUpTo(paged), 0U);
  const WorldView beforeLastSave = paged.view();
  saveAll(paged, *shelf);
  for (const WorldView& view : {beforeLastSave, reopened(shelf).view()}) {
    expectSameAnswers(chronicle, view, chronicle.world.sequence());
    expectSameAnswers(chronicle, view, chronicle.anyEntry());
  }
  EXPECT_LE(Paging::usage(paged).cachedBytes, GetParam() % 2 == 0 ? 20'000U : 1U << 30);

  const auto other = std::make_shared<Shelf>();
  World savedOnce = pagedCopy(chronicle, other, 0, 1'000'000'000);
  saveAll(savedOnce, *other);
  EXPECT_TRUE(other->pages == shelf->pages) << "pages depend on when they were saved";
  EXPECT_EQ(other->root, shelf->root);
  EXPECT_GT(shelf->pages.size(), 30U);
}

TEST(Paging, AnEntryThatCannotReadItsPagesChangesNothing) {
  Chronicle chronicle(7, 400);
  const auto shelf = std::make_shared<Shelf>();
  shelf->log = chronicle.log;
  World paged = Paging::create(lowMaze(0), shelf, 0);
  int failureCount = 0;
  for (const auto& [sequence, request] : chronicle.log) {
    for (int read = 1; paged.sequence() < sequence; read *= 2) {
      shelf->failingRead = shelf->readCount + read;
      try {
        applyAt(paged, sequence, request);
      } catch (const std::runtime_error&) {
        ++failureCount;
      }
    }
    shelf->failingRead = 0;
    if (sequence % 16 == 0) {
      saveAll(paged, *shelf);
    }
  }
  EXPECT_GT(failureCount, 100);
  expectSameAnswers(chronicle, paged, paged.sequence());
}

TEST(Paging, APlaceLoadsOnlyItsOwnPagesAndRecentChangesLoadNone) {
  const auto shelf = std::make_shared<Shelf>();
  World world = Paging::create(lowMaze(0), shelf, 1 << 30);
  Random random(3);
  while (world.sequence() < 20'000) {
    edit(world, {sphere(Operation::carve, randomNear(random, {4000, 4000, 4000}, 3000), 3)});
  }
  saveAll(world, *shelf);
  edit(world, {sphere(Operation::carve, {4000, 4000, 4000}, 3)});
  EXPECT_EQ(world.reachesChangedAfter(20'000, grownBox({}, 10'000)).size(), 1U);
  world.densityAt({-500, 0, 0});
  EXPECT_EQ(shelf->readCount, 0);
  world.densityAt({3000, 3000, 3000});
  EXPECT_GT(shelf->pages.size(), 200U);
  EXPECT_THAT(shelf->readCount, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(25)));
}

TEST(Paging, AHugeRollbackTakesLittleMemoryAndStillCoversItsBrushes) {
  World world(lowMaze(0));
  Random random(5);
  std::vector<Vec3d> places;
  while (places.size() < 30'000) {
    edit(world, {sphere(Operation::carve, places.emplace_back(randomNear(random, {}, 5000)), 3)});
  }
  const std::size_t before = Paging::bytesSinceCut(world);
  applyAt(world, 30'001, {.action = Rollback{{{1, 30'000}}}});
  EXPECT_LT(Paging::bytesSinceCut(world) - before, before / 8);
  for (const Vec3d& place : places) {
    ASSERT_FALSE(world.reachesChangedAfter(30'000, {place, place}).empty());
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
