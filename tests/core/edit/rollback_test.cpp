// A rolled-back world is one in which those edits were never made.
#include <gmock/gmock.h>

#include <future>
#include <set>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::HasSubstr;
using Operation = EditBrush::Operation;

constexpr Vec3d kDigPlace{16, 16, -112};
const EditBrush kVandalism = sphere(Operation::carve, kDigPlace, 5);

void rollBack(World& world, const SequenceSet& entries) {
  std::string error;
  ASSERT_TRUE(world.applyRollback(world.sequence() + 1, entries, error)) << error;
}

std::string refusal(const WorldView& view, const SequenceSet& entries) {
  std::string error;
  return view.previewRollback(entries, error) ? "accepted" : error;
}

/// Element i is entry i + 1. About one in three is a rollback, of any earlier entries.
std::vector<EditRequest> randomLog(Random& random, const Vec3d& place, int length) {
  std::vector<EditRequest> log;
  for (int count = 0; count < length; ++count) {
    EditRequest request;
    if (count > 1 && random.below(3) == 0) {
      Rollback rollback;
      for (int range = random.below(3); range >= 0; --range) {
        const int first = 1 + random.below(count);
        rollback.entries.push_back(
            {std::uint64_t(first), std::uint64_t(std::min(count, first + random.below(3)))});
      }
      request.action = rollback;
    }
    for (int brush = random.below(3); !request.action && brush >= 0; --brush) {
      request.brushes.push_back(randomBrush(random, randomNear(random, place, 12), 6));
      request.brushes.back().material = static_cast<std::uint8_t>(random.below(12));
      // Only the first version may place bedrock.
      request.brushes.back().version = request.brushes.back().material < 4 ? 1 : kBrushVersion;
      if (random.below(4) == 0) {
        request.brushes.back().operation = Operation::paint;
      }
    }
    std::string error;
    log.push_back(orThrow(normalizeRequest(request, error), error));
  }
  return log;
}

/// The definition, followed to the letter.
std::set<std::uint64_t> inactiveIn(std::span<const EditRequest> log) {
  std::set<std::uint64_t> inactive;
  for (std::uint64_t sequence = log.size(); sequence > 0; --sequence) {
    const auto* rollback = actionAs<Rollback>(log[sequence - 1]);
    if (rollback == nullptr || inactive.contains(sequence)) {
      continue;
    }
    for (const auto& [first, last] : rollback->entries) {
      for (std::uint64_t named = first; named <= last; ++named) {
        inactive.insert(named);
      }
    }
  }
  return inactive;
}

void applyAll(World& world, std::span<const EditRequest> log) {
  for (const EditRequest& request : log) {
    std::string error;
    ASSERT_TRUE(applyEntry(world, world.sequence() + 1, request, error)) << error;
  }
}

TEST(Rollbacks, GiveTheTilesOfAWorldWithoutThoseEditsAtEverySequence) {
  int changedByRollback = 0;
  for (const int seed : {1, 2, 3, 4, 5, 6}) {
    Random random(seed);
    World world = archetypeWorld(seed % 2 == 0 ? "surface_world" : "maze", seed);
    const Vec3d place = world.snapshot().configuration().strata[0].landmark;
    const std::vector<EditRequest> log = randomLog(random, place, 24);
    applyAll(world, log);
    for (const std::size_t length : {8, 16, 24}) {
      const std::set<std::uint64_t> inactive = inactiveIn(std::span(log).first(length));
      World without(world.snapshot());
      World with(world.snapshot());
      for (std::size_t index = 0; index < length; ++index) {
        if (!log[index].action) {
          edit(with, log[index].brushes);
          if (!inactive.contains(index + 1)) {
            edit(without, log[index].brushes);
          }
        }
      }
      for (const TileKey& key : {tileAt(place, 0), tileAt(place, 1)}) {
        const std::uint64_t hash = surfaceOf(world.at(length), key).hash;
        EXPECT_EQ(hash, surfaceOf(without, key).hash) << seed << " at " << length;
        changedByRollback += hash != surfaceOf(with, key).hash ? 1 : 0;
      }
    }
    const TileKey key = tileAt(place, 0);
    EXPECT_EQ(surfaceOf(world, key).hash, surfaceOf(world, key, {.reference = true}).hash);
  }
  EXPECT_GT(changedByRollback, 18);
}

/// The reference uses no bake. Views are read out of order, so that bakes are met from both sides.
TEST(Rollbacks, LeaveNoTraceInATileSoCrowdedThatItIsBaked) {
  World world(load(worldFile(
      R"({"ops": [{"op": "constant_rock"}, {"op": "material_vein", "material": "bedrock"}]})", 3,
      R"("materials": [{"id": 1, "diggable": false}], )")));
  const TileKey key = tileAt(kDigPlace, 0);
  Random random(11);
  std::set<std::uint64_t> hashes;
  const auto expectReference = [&](const WorldView& view) {
    const std::uint64_t hash = surfaceOf(view, key).hash;
    EXPECT_EQ(hash, surfaceOf(view, key, {.reference = true}).hash) << view.sequence();
    hashes.insert(hash);
  };
  const std::vector<EditRequest> log = randomLog(random, kDigPlace, 200);
  for (const EditRequest& request : log) {
    applyAll(world, {&request, 1});
    surfaceOf(world, key);
    if (world.sequence() > 90 && random.below(4) == 0) {
      expectReference(world.at(world.sequence() - random.below(40)));
      expectReference(world.withBrushes({&kVandalism, 1}));
    }
  }
  // Undoes entries that are still loose, or have just been folded.
  for (int round = 0; round < 12; ++round) {
    edit(world, {randomBrush(random, randomNear(random, kDigPlace, 12), 6)});
    surfaceOf(world, key);
    const std::uint64_t recent = world.sequence() - random.below(10);
    rollBack(world, {{recent, recent}});
    expectReference(world);
  }
  EXPECT_GT(hashes.size(), 30U);
}

TEST(Rollbacks, TheirPreviewAndTheirChangedBrushesFollowTheDefinition) {
  std::size_t restoredCount = 0;
  const ResolvedWorldSnapshot snapshot = rockWorld().snapshot();
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    World world(snapshot);
    const std::vector<EditRequest> log = randomLog(random, kDigPlace, 40);
    applyAll(world, log);
    for (std::size_t length = 1; length <= log.size(); ++length) {
      const std::set<std::uint64_t> before = inactiveIn(std::span(log).first(length - 1));
      const std::set<std::uint64_t> after = inactiveIn(std::span(log).first(length));
      RollbackEffect effect;
      std::vector<EditBrush> changed = log[length - 1].brushes;
      for (std::uint64_t entry = 1; entry <= length; ++entry) {
        ASSERT_EQ(world.at(length).isActive(entry), !after.contains(entry));
        const std::vector<EditBrush>& brushes = log[entry - 1].brushes;
        if (before.contains(entry) != after.contains(entry) && !brushes.empty()) {
          appendSequence(after.contains(entry) ? effect.reverted : effect.restored, entry);
          changed.insert(changed.end(), brushes.begin(), brushes.end());
        }
      }
      ASSERT_EQ(world.brushesChangedBy(length), changed) << seed << " at " << length;
      for (const EditBrush& brush : changed) {
        const VoxelBox reach = brushReach(brush);
        const auto isFoundAfter = [&](std::uint64_t sequence, const Vec3d& place) {
          return std::ranges::any_of(
              world.at(length).reachesChangedAfter(sequence, {place, place}),
              [&](const VoxelBox& box) { return box.low == reach.low && box.high == reach.high; });
        };
        ASSERT_TRUE(isFoundAfter(length - 1, reach.low) && isFoundAfter(length / 2, reach.high));
        ASSERT_FALSE(isFoundAfter(length, reach.low));
        ASSERT_FALSE(isFoundAfter(0, reach.high + Vec3d{1, 0, 0}));
      }
      if (const auto* rollback = actionAs<Rollback>(log[length - 1])) {
        std::string error;
        ASSERT_EQ(world.at(length - 1).previewRollback(rollback->entries, error), effect);
        restoredCount += effect.restored.size();
      }
    }
  }
  EXPECT_GT(restoredCount, 40U);
}

TEST(Rollbacks, NameOnlyEarlierTransactionsAndRollbacks) {
  World world = rockWorld();
  std::string error;
  edit(world, {kVandalism});
  ASSERT_TRUE(world.advanceTo(2, error));
  edit(world, {kVandalism});
  EXPECT_EQ(refusal(world, {{1, 1}, {3, 3}}), "accepted");
  EXPECT_THAT(refusal(world, {{1, 3}}), HasSubstr("entry 2 holds neither brushes nor a rollback"));
  EXPECT_THAT(refusal(world.at(2), {{3, 3}}), HasSubstr("entry 3 is past the end of the log"));
  EXPECT_FALSE(world.applyRollback(4, {{1, 4}}, error));
  EXPECT_THAT(error, HasSubstr("entry 4 is not before the rollback itself"));
  EXPECT_FALSE(world.applyRollback(3, {{1, 1}}, error));
  EXPECT_FALSE(world.isSolidAt(kDigPlace));

  // What is in a log already is applied, whatever else it names.
  rollBack(world, {{1, 3}});
  EXPECT_TRUE(world.isSolidAt(kDigPlace));
  EXPECT_EQ(world.transactionsIn({kDigPlace, kDigPlace}), (std::vector<std::uint64_t>{1, 3}));
  EXPECT_TRUE(world.transactionsIn({{30, 0, -200}, {90, 90, 0}}).empty());
}

TEST(Rollbacks, RefuseARangeThatRunsBackward) {
  World world = rockWorld();
  for (int count = 0; count < 4; ++count) {
    edit(world, {kVandalism});
  }
  const SequenceSet backward{{4, 1}};
  EXPECT_THAT(refusal(world, backward), HasSubstr("4 to 1 is not a range"));
  std::string error;
  EXPECT_FALSE(world.applyRollback(5, backward, error));
  EXPECT_THAT(error, HasSubstr("4 to 1 is not a range"));
  EXPECT_EQ(world.sequence(), 4U);
  EXPECT_TRUE(world.isActive(2));
}

TEST(Rollbacks, UndoAndRedoAlternateUpToTheDepthLimit) {
  World world = rockWorld();
  edit(world, {kVandalism});
  for (int depth = 1; depth <= kMaxRollbackDepth; ++depth) {
    const SequenceSet newest{{world.sequence(), world.sequence()}};
    ASSERT_EQ(refusal(world, newest), "accepted");
    rollBack(world, newest);
    ASSERT_EQ(world.isSolidAt(kDigPlace), depth % 2 == 1);
  }
  EXPECT_THAT(refusal(world, {{world.sequence(), world.sequence()}}), HasSubstr("the limit"));
  EXPECT_EQ(refusal(world, {{1, 1}}), "accepted");
}

TEST(RollbacksOnThreads, AViewStaysAsItWasWhileTheWorldRollsBackAndForth) {
  World world = rockWorld();
  edit(world, {kVandalism});
  const auto isAlways = [](const WorldView& view, bool solid) {
    bool holds = true;
    for (int round = 0; round < 500; ++round) {
      holds &= view.isSolidAt(kDigPlace) == solid && view.isActive(1) != solid &&
               view.brushesChangedBy(view.sequence()) == std::vector{kVandalism};
    }
    return holds;
  };
  auto dug = std::async(std::launch::async, isAlways, world.view(), false);
  rollBack(world, {{1, 1}});
  auto filled = std::async(std::launch::async, isAlways, world.view(), true);
  for (int round = 0; round < 2000; ++round) {
    rollBack(world, {{world.sequence(), world.sequence()}});
    rollBack(world, {{1, 1}});
  }
  EXPECT_TRUE(dug.get());
  EXPECT_TRUE(filled.get());
}

TEST(RollbacksOnThreads, ViewsShareTheBakesOfACrowdedTile) {
  World world = rockWorld();
  const TileKey key = tileAt(kDigPlace, 0);
  Random random(2);
  applyAll(world, randomLog(random, kDigPlace, 120));
  const auto hashesFrom = [&, view = world.view()](int first, bool reference) {
    std::vector<std::uint64_t> hashes;
    for (int sequence = first; sequence <= 120; sequence += 6) {
      hashes.push_back(surfaceOf(view.at(sequence), key, {.reference = reference}).hash);
    }
    return hashes;
  };
  auto one = std::async(std::launch::async, hashesFrom, 90, false);
  auto other = std::async(std::launch::async, hashesFrom, 93, false);
  EXPECT_EQ(one.get(), hashesFrom(90, true));
  EXPECT_EQ(other.get(), hashesFrom(93, true));
}

TEST(SequenceSets, MergeRangesThatOverlapOrTouch) {
  const SequenceSet set = mergeRanges({{9, 9}, {1, 4}, {2, 3}, {5, 6}, {8, 12}, {14, 14}});
  EXPECT_EQ(set, (SequenceSet{{1, 6}, {8, 12}, {14, 14}}));
  EXPECT_EQ(countSequences(set), 12U);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
