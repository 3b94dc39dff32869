// What an op's table may go through after a release, and what single parameters promise.
#include <gmock/gmock.h>

#include <stdexcept>

#include "load/terrain.h"
#include "ops/registry.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

TEST(OpTable, AnAddedParameterIsOutOfTheFingerprintWhileAtItsDefault) {
  const WorldSpec released = readWorld(
      JsonValue::parse(worldFile(R"({"ops": [{"op": "slab_void", "floor": 0.3, "swell": 9}]})"),
                       kMaxWorldFileBytes));
  const Terrain terrain(released);
  for (const Parameter& added :
       {param::voxels("later", 2.5, 0, 8, ""), param::flag("later", true, ""),
        param::choice("later", {"old", "new"}, ""), param::material("later", 3, ""),
        param::name("later", "")}) {
    WorldSpec world = released;
    OpSpec& op = world.strata[0].ops[0];
    OpType grown = *op.type;
    grown.parameters.insert(grown.parameters.begin() + 1, added);
    op.type = &grown;
    op.values.insert(op.values.begin() + 1, {added.initial});
    EXPECT_EQ(fingerprintOf(world, terrain.field), terrain.fingerprint);

    op.value("later") = added.kind == Parameter::Kind::name
                            ? OpSpec::Value{0, "hills"}
                            : OpSpec::Value{added.initial == 0 ? 1.0 : 0.0};
    EXPECT_NE(fingerprintOf(world, terrain.field), terrain.fingerprint);
  }
}

TEST(OpTable, AskingForAParameterThatItLacksNamesBoth) {
  const OpSpec spec(*registeredOps().front(), "");
  EXPECT_THAT([&] { spec.number("radius"); },
              ::testing::ThrowsMessage<std::logic_error>(
                  ::testing::HasSubstr(R"(constant_rock has no parameter "radius")")));
}

TEST(SlabVoid, OnlyRollingFormationsRiseAboveTheCeiling) {
  const auto hasAirAbove =
      [](const std::string& formations) {
        const World world(load(worldFile(R"({"ops": [{"op": "slab_void", "ceiling": 0.5,
        "formations": ")" + formations + R"("}]})")));
        std::vector<Vec3d> line;
        for (int x = 40; x < 440; ++x) {
          line.push_back({static_cast<double>(x), 0, -127.5});
        }
        return std::ranges::max(world.densitiesAt(line)) > 0;
      };
  EXPECT_FALSE(hasAirAbove("rounded"));
  EXPECT_FALSE(hasAirAbove("pointed"));
  EXPECT_TRUE(hasAirAbove("rolling"));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
