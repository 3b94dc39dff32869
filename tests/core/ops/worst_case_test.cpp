// No accepted world takes unbounded time or memory for a tile. A breach shows as a test that times
// out or runs out of memory.
#include <gtest/gtest.h>

#include "tests/core/support/op_hosts.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

/// Each number `share` of the way from its default to the densest and largest that it can be.
std::string costlyParameters(const OpType& type, double share) {
  std::string members;
  for (const Parameter& parameter : type.parameters) {
    const bool isSpacing = parameter.name.ends_with("spacing") || parameter.name == "cell_size";
    const double end = isSpacing ? parameter.lowest : parameter.highest;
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
void generateAtEveryLod(const WorldView& view, const Vec3d& place) {
  for (int lod = 0; lod <= kMaxLod; ++lod) {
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
  for (const double share : {1.0, 0.75, 0.5, 0.25, 0.1, 0.0}) {
    const Placements placements = placeOp(*GetParam(), costlyParameters(*GetParam(), share), 1);
    if (!placements.accepted.empty()) {
      generateAtEveryLod(World(load(placements.accepted.front().file)), {40, 40, -140});
      return;
    }
  }
  ADD_FAILURE() << "no host accepts the op";
}

INSTANTIATE_TEST_SUITE_P(Ops, WorstCase,
                         ::testing::ValuesIn(registeredOps().begin(), registeredOps().end()),
                         [](const auto& op) { return std::string(op.param->name); });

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
