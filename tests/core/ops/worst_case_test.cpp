// No accepted world takes unbounded time or memory for a tile. A breach shows as a test that times
// out or runs out of memory.
#include <gtest/gtest.h>

#include "ops/registry.h"
#include "tests/core/support/op_hosts.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

/// Each spacing `density` of the way from its default to its least, and each other number `size` of
/// the way to its most.
std::string costlyParameters(const OpType& type, double density, double size) {
  std::string members;
  for (const Parameter& parameter : type.parameters) {
    const bool isSpacing = parameter.name.ends_with("spacing") || parameter.name == "cell_size";
    const double end = isSpacing ? parameter.lowest : parameter.highest;
    const double share = isSpacing ? density : size;
    const double value = share == 1 ? end : mix(parameter.initial, end, share);
    // Heights keep their defaults, since at their ends they would close the open space.
    if (parameter.kind == Parameter::Kind::number && parameter.unit != "stratum heights") {
      members += quote(parameter.name) + ": " + formatNumber(value) + ", ";
    } else if (parameter.kind == Parameter::Kind::integer) {
      members += quote(parameter.name) + ": " + formatNumber(std::floor(value)) + ", ";
    }
  }
  return members;
}

/// The tile at each level must also agree with a point query at one of its samples.
void generateAtEveryLod(const WorldView& view, const Vec3d& place, int lastLod = kMaxLod) {
  for (int lod = 0; lod <= lastLod; ++lod) {
    const TileKey key = tileAt(place, lod);
    const TileSurface surface = surfaceOf(view, key);
    const Vec3i sample = tileOrigin(key) + Vec3i{0, 0, 31 << lod};
    EXPECT_TRUE(surface.solidRows.empty() ||
                ((surface.solidRows[33 * 31] & 1) != 0) == view.isSolidAt(convert<double>(sample)))
        << describe(key);
  }
}

class WorstCase : public ::testing::TestWithParam<const OpType*> {};

TEST_P(WorstCase, ATileFinishesAtEveryLod) {
  for (const double density : {1.0, 0.8, 0.0}) {
    for (const double size : {1.0, 0.75, 0.5, 0.25, 0.1, 0.0}) {
      const Placements placements =
          placeOp(*GetParam(), costlyParameters(*GetParam(), density, size), 1);
      if (!placements.accepted.empty()) {
        generateAtEveryLod(World(load(placements.accepted.front().file)), {40, 40, -140},
                           voxelforge::test::rounds(kMaxLod));
        return;
      }
    }
  }
  ADD_FAILURE() << "no host accepts the op";
}

INSTANTIATE_TEST_SUITE_P(Ops, WorstCase,
                         ::testing::ValuesIn(registeredOps().begin(), registeredOps().end()),
                         [](const auto& op) { return std::string(op.param->name); });

TEST(LargestWorlds, TheDensestRoomGraphThatIsAccepted) {
  const auto rooms = [](const std::string& radii) {
    return worldFile(R"({"ops": [{"op": "room_graph", "spacing": 32, "probability": 1, "blend": 16,
        "loop_probability": 1, "tunnel_sway": 64, )" +
                     radii + R"(}, {"op": "sdf_carve"}]})");
  };
  // Its coarser tiles take seconds each.
  generateAtEveryLod(World(load(rooms(R"("min_radius": 64, "max_radius": 64)"))), {40, 40, -140},
                     4);
  EXPECT_NE(refusalOf(rooms(R"("max_radius": 65)")), "accepted");
  EXPECT_NE(refusalOf(rooms(R"("max_tunnel_radius": 9)")), "accepted");
}

TEST(LargestWorlds, TheMostStrataAndTheTallest) {
  const std::vector<std::string> archetypes = archetypeNames();
  for (const int height : {2, kMaxHeightChunks}) {
    std::string strata;
    for (int index = 0; index < kMaxStrata; ++index) {
      strata += (index > 0 ? "," : "") +
                stratumOf(archetypes[index % archetypes.size()],
                          R"("height_chunks": )" + std::to_string(height) + ", ");
    }
    generateAtEveryLod(World(load(worldFile(strata))), {40, 40, -2100});
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
