#include <gmock/gmock.h>

#include <set>

#include "ops/registry.h"
#include "tests/core/support/op_hosts.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string maze(const std::string& more, const std::string& moreInWorld = "") {
  return worldFile(stratumOf("maze", more), 1, moreInWorld);
}

std::string stack(const std::string& ops) { return worldFile(R"({"ops": [)" + ops + "]}", 1); }

std::string repeated(const std::string& item, int count) {
  std::string list = item;
  for (int i = 1; i < count; ++i) {
    list += "," + item;
  }
  return list;
}

std::string nested(const std::string& op, int depth) {
  return depth == 0 ? op : R"({"op": "mask", "ops": [)" + nested(op, depth - 1) + "]}";
}

TEST(WorldFile, FormsThatPeopleTypeGiveTheCleanFilesWorld) {
  const std::string clean =
      R"({"schema_version": 1, "seed": -1, "strata": [{"archetype": "flat_plain",
      "height_chunks": 6, "params": {"seal": {"material": "iron_ore"}}}]})";
  const std::string typed[] = {
      "\xEF\xBB\xBF" + clean + "\r\n", "// A comment.\r\n/* Another. */" + clean + " // The end.",
      R"({"Strata": [{"HeightChunks": 6.0, "ARCHETYPE": "Flat-Plain", "params": {"Seal": {"material":
          "IronOre"}}}], "seed": "-1", "schema-version": 1.0, "$schema": "world.schema.json"})",
      R"({"schema_version": 1, "seed": 18446744073709551615, "strata": [{"archetype": "flat_plain",
          "height_chunks": 0.6e1, "gap_chunks": -0.0, "ops": [{"op": "sdf_carve", "enabled": false}],
          "water_level": null, "params": {"seal": {"material": 16}}}]})"};
  for (const std::string& file : typed) {
    EXPECT_EQ(load(file).toJson(), load(clean).toJson()) << file;
  }
}

TEST(WorldFile, EachRefusalGivesItsPlaceAndCause) {
  struct Case {
    std::string file;
    const char* place;
    const char* cause;
  };
  const std::string slab = R"({"op": "slab_void"})";
  const std::string lattice = R"({"op": "lattice_corridors"})";
  const auto materials = [](const std::string& list) {
    return maze("", R"("materials": [)" + list + "], ");
  };
  const Case cases[] = {
      {"", "not valid JSON: ", "empty"},
      {"{\n\"seed\": 1,\n}", "not valid JSON at line 3, column 1: ", "a comma comes before"},
      {"[1, /* 2 */ ]", "not valid JSON at column 13: ", "a comma comes before"},
      {"{\r\"a\": 1\r\n\"b\": 2}", "not valid JSON at line 3, column 3: ", "or a comma"},
      {"\xEF\xBB\xBF{\"\xC3\xA9\":\xC2\xA0}", "not valid JSON at column 6: ", "non-breaking space"},
      {"{\xE2\x80\x9Cseed\xE2\x80\x9D: 1}", "not valid JSON at column 2: ", "curly quote"},
      {"{\"name\": \"caf\xE9\"}", "not valid JSON at column", "save it as UTF-8"},
      {"{\"name\": \"a,\n}", "not valid JSON at line 1", "no closing quote"},
      {"{\"seed\": 6,5}", "not valid JSON at column 12: ", "a decimal takes a point"},
      {"{'seed': 1}", "not valid JSON at column 2: ", "double quotes"},
      {"```json\n{}\n```", "not valid JSON at line 1, column 1: ", "Markdown fence"},
      {"# Mine\n{}", "not valid JSON at line 1, column 1: ", "starts with //"},
      {R"({"strata": [)", "not valid JSON at column 13: ", "ends too early"},
      {"[" + repeated("0", 600'000) + "]", "[524287]: ", "limit of 524288 values"},
      {maze("") + "}", "not valid JSON", "column"},
      {std::string("{\0}\0", 4), "not UTF-8", "save it as UTF-8"},
      {std::string(kMaxWorldFileBytes + 1, ' '), "longer than", "2097152 bytes"},
      {std::string(100'000, '['), "[0][0]", "nested more than 48"},
      {"[]", "expected an object", "a list of 0"},
      {R"({"schema_version": 2, "later": 1})", "schema_version: ", "expected 1, found 2"},
      {R"({"seed": 1, "strata": []})", "the key", R"("schema_version" is missing)"},
      {R"({"schema_version": 1, "seed": 1.5})", "seed: ", "whole number"},
      {R"({"schema_version": 1, "seed": 18446744073709551616})", "seed: ", "64 bits"},
      {worldFile(""), "strata: ", "1 to 64"},
      {worldFile(repeated(stratumOf("maze"), 65)), "strata: ", "a list of 65"},
      {worldFile("{}"), "strata[0]: ", "archetype"},
      {worldFile(stratumOf("mase")), "strata[0].archetype: ", R"(nearest valid name is "maze")"},
      {worldFile(stratumOf("maze") + "," + stratumOf("maze", R"("open_sky": true, )")),
       "strata[1].open_sky: ", "first stratum"},
      {worldFile(stratumOf("maze") + "," +
                 stratumOf("maze", R"("params": {"spine": {"entry": true}}, )")),
       "strata[1].params.spine: ", "first stratum"},
      {maze("", R"("base_density": 1, )"), "base_density: ", "from 4 to 32"},
      {maze("", R"("streaming": {"radius": 1}, )"), "streaming.radius: ", "from 2 to 8"},
      {maze("", R"("detail": {"variant": 3}, )"), "detail.variant: ", "a string"},
      {maze("", R"("a\nb": 1, )"), R"("a\nb": )", "unknown key"},
      {maze(R"("hight_chunks": 1, )"), "strata[0].hight_chunks: ", R"(is "height_chunks")"},
      {maze(R"("height_chunks": 2.5, )"), "strata[0].height_chunks: ", "from 1 to 128, found 2.5"},
      {maze(R"("archetype": "maze", )"), "strata[0].archetype: ", "repeated"},
      {maze(R"("Archetype": "maze", )"), "strata[0].archetype: ", "another spelling"},
      {maze(R"("open_sky": "yes", )"), "strata[0].open_sky: ", "true or false"},
      {maze(R"("gap_chunks": "2", )"), "strata[0].gap_chunks: ", "without quotes"},
      {maze(R"("water_level": 40, )"), "strata[0].water_level: ", "from 0 to 1"},
      {maze(R"("params": {"spin": {}}, )"), "strata[0].params.spin: ", R"(is "spine")"},
      {maze(R"("params": {"seal": {}, "Seal": {}}, )"), "strata[0].params.seal: ", "twice"},
      {maze(R"("params": {"seal": {"enabled": false}}, )"),
       "strata[0].params.seal.enabled: ", "unknown key"},
      {maze(R"("height_chunks": 1, "params": {"seal": {"thickness": 16}}, )"),
       "strata[0].params.seal: ", "fills the stratum"},
      {maze(R"("params": {"passages": {"min_radius": 30}}, )"),
       "strata[0].params.passages: ", "min_radius (30) above max_radius"},
      {worldFile(R"({"ops": [)" + repeated(slab, 2) + R"(], "params": {"slab_void": {}}})"),
       "strata[0].params.slab_void: ", "several ops"},
      {stack("{}"), "strata[0].ops[0]: ", R"("op" is missing)"},
      {stack(R"({"op": "slab"})"), "strata[0].ops[0].op: ", "unknown name"},
      {stack(R"({"op": "seal"})"), "strata[0].ops[0]: ", "params"},
      {stack(R"({"op": "sdf_carve"})"), "strata[0].ops[0]: ", "no sdf"},
      {stack(slab + R"(, {"op": "sdf_carve"})"), "strata[0].ops[1]: ", "needs an open sdf"},
      {stack(lattice), "strata[0].ops: ", "sdf_carve or sdf_fill"},
      {stack(lattice + "," + slab), "strata[0].ops[1]: ", "discard the open sdf"},
      {stack(R"({"op": "slab_void", "floor": "low"})"),
       "strata[0].ops[0].floor: ", "a number from 0 to 1"},
      {stack(R"({"op": "constant_rock", "material": "stoen"})"),
       "strata[0].ops[0].material: ", R"(is "stone")"},
      {stack(R"({"op": "constant_rock", "material": 200})"),
       "strata[0].ops[0].material: ", "no material has"},
      {stack(repeated(R"({"op": "slab_void", "id": "twin"})", 2)),
       "strata[0].ops[1]: ", R"(id "twin")"},
      {stack(R"({"op": "height_terrace"})"), "strata[0].ops[0]: ", "is a height op"},
      {stack(R"({"op": "heightfield", "ops": [)" + slab + "]}"),
       "strata[0].ops[0].ops[0]: ", "3D field"},
      {stack(R"({"op": "warp", "ops": [{"op": "chasms"}]})"),
       "strata[0].ops[0].ops[0]: ", "is a disturbance"},
      {stack(R"({"op": "warp"})"), "strata[0].ops[0]: ", R"("ops" is missing)"},
      {stack(slab + R"(, {"op": "arches"})"), "strata[0].ops[1]: ", "no rooms"},
      {stack(nested(slab, 7)), "strata[0].ops[0].ops[0]", "nested more than 6"},
      {stack(repeated(nested(slab, 1), 49)), "strata[0].ops[48]: ", "at most 96"},
      {stack(repeated(nested(slab, 1), 49) + ", {}"), "strata[0].ops[48]: ", "at most 96"},
      {stack(repeated(slab, 97)), "strata[0].ops[96]: ", "at most 96"},
      {materials(R"({"id": 40, "color": "#000000"})"), "materials[0]: ", R"("name" is missing)"},
      {materials(R"({"id": 1, "color": "#12345g"})"), "materials[0].color: ", "a colour"},
      {materials(R"({"id": 1}, {"id": 1})"), "materials[1]: ", "id 1 is used twice"},
      {materials(R"({"id": 1}, {"id": 2, "name": "Bedrock"})"), "materials[1]: ", "used twice"}};
  for (const auto& [file, place, cause] : cases) {
    EXPECT_THAT(refusalOf(file), AllOf(StartsWith(place), HasSubstr(cause), Not(HasSubstr("\n"))))
        << file.substr(0, 300);
  }
}

TEST(WorldFile, AResolvedWorldReloadsEqual) {
  std::vector<std::string> files{
      maze(R"("name": "Läbyrinth \"1\"", "gap_chunks": 2, "open_sky": true, "water_level": 0.1, )",
           R"("base_density": 9.1, "streaming": {"radius": 3}, "detail": {"tunnel_profile": "wide"},
         "materials": [{"id": 99, "name": "stone", "color": [1, 2, 3], "diggable": false}], )")};
  for (const std::string& archetype : archetypeNames()) {
    files.push_back(worldFile(stratumOf(archetype), INT64_MIN));
  }
  Random random(1);
  for (const detail::OpType* type : detail::registeredOps()) {
    const Placements placements = placeOp(*type, randomParameters(*type, random), 1);
    if (!placements.accepted.empty()) {
      files.push_back(placements.accepted.back().file);
    }
  }
  for (const std::string& file : files) {
    const World first(load(file));
    const World second(load(first.snapshot().toJson()));
    EXPECT_EQ(second.snapshot().toJson(), first.snapshot().toJson());
    EXPECT_EQ(second.snapshot().fingerprint(), first.snapshot().fingerprint());
    EXPECT_EQ(second.snapshot().configuration().palette, first.snapshot().configuration().palette);
    std::vector<Vec3d> positions(300);
    std::ranges::generate(positions, [&] { return randomNear(random, {0, 0, -170}, 32); });
    EXPECT_EQ(second.densitiesAt(positions), first.densitiesAt(positions)) << file;
  }
}

TEST(WorldFile, ASeedFromOutsideReplacesTheFilesOwn) {
  std::string error;
  EXPECT_EQ(ResolvedWorldSnapshot::FromJson(maze(""), -9, error).value().toJson(),
            load(worldFile(stratumOf("maze"), -9)).toJson());
}

TEST(Fingerprint, IgnoresWhatCannotChangeTheTerrain) {
  for (const std::string& file :
       {maze(R"("name": "Cellar", )", R"("name": "Home", "detail": {"variant": "b"}, )"),
        maze("", R"("streaming": {"lod_count": 2, "radius": 4}, )"),
        maze("", R"("materials": [{"id": 7, "name": "ochre", "color": "c08040", "placeable": false},
                                  {"id": 70, "name": "jade", "color": "#00aa55"}], )"),
        maze(R"("water_level": 0.5, "height_chunks": 8, "params": {"seal": {"thickness": 4}}, )"),
        maze(R"("ops": [{"op": "grid_columns", "enabled": false}], )")}) {
    EXPECT_EQ(load(file).fingerprint(), load(maze("")).fingerprint()) << file;
  }
}

TEST(Fingerprint, CoversAllThatCan) {
  std::set<std::uint64_t> seen;
  for (const std::string& file :
       {maze(""), worldFile(stratumOf("maze"), 2), worldFile(stratumOf("flat_plain"), 1),
        worldFile(repeated(stratumOf("maze"), 2), 1), maze("", R"("base_density": 9, )"),
        maze("", R"("materials": [{"id": 1, "diggable": false}], )"),
        maze(R"("height_chunks": 7, )"), maze(R"("gap_chunks": 1, )"),
        maze(R"("open_sky": true, )"), maze(R"("params": {"seal": {"thickness": 4.0000001}}, )"),
        maze(R"("params": {"seal": {"material": "clay"}}, )"),
        maze(R"("params": {"spine": {"radius": 0}}, )"),
        maze(R"("ops": [{"op": "grid_columns"}], )"),
        maze(R"("ops": [{"op": "grid_columns", "id": "other"}], )"),
        stack(R"({"op": "constant_void"}, {"op": "constant_rock"})"),
        stack(R"({"op": "constant_rock"}, {"op": "constant_void"})")}) {
    EXPECT_TRUE(seen.insert(load(file).fingerprint()).second) << file;
  }
}

TEST(Fingerprint, CoversTheWaterWhereItShapesTheGround) {
  const auto shore = [](const std::string& level) {
    return load(worldFile(R"({"water_level": )" + level + R"(, "ops": [{"op": "heightfield",
        "ops": [{"op": "structural_height"}, {"op": "height_beach"}]}]})"))
        .fingerprint();
  };
  EXPECT_NE(shore("0.3"), shore("0.4"));
}

TEST(Strata, StackDownwardWithAirAboveAndRockInTheGapsAndBelow) {
  const World world(load(worldFile(
      R"({"ops": [{"op": "constant_void"}], "height_chunks": 2, "gap_chunks": 1, "open_sky": true},
         {"ops": [{"op": "constant_void"}], "water_level": 0.25})")));
  const std::vector<StratumInfo>& strata = world.snapshot().configuration().strata;
  EXPECT_EQ(std::tuple(strata[0].topZ, strata[0].bottomZ, strata[1].topZ, strata[1].bottomZ),
            std::tuple(0, -64, -96, -352));
  EXPECT_EQ(strata[1].waterZ, -288);
  for (const auto& [z, solid] : {std::pair{4e6, false},
                                 {-1, false},
                                 {-59, false},
                                 {-61, true},
                                 {-80, true},
                                 {-99, true},
                                 {-101, false},
                                 {-349, true},
                                 {-4e6, true}}) {
    EXPECT_EQ(world.isSolidAt({900, 0, z}), solid) << z;
  }
  for (const auto& [z, wet] :
       {std::pair{-50.0, false}, {-287, false}, {-289, true}, {-350, false}}) {
    EXPECT_EQ(world.isUnderwaterAt({900, 0, z}), wet) << z;
  }
}

TEST(Palette, VerticesCarryTheWorldsColourAndTheIdButHashesOnlyTheId) {
  const auto jade = [](const std::string& color) {
    World world(
        load(worldFile(R"({"ops": [{"op": "constant_rock", "material": "jade"}]})", 1,
                       R"("materials": [{"id": 70, "name": "jade", "color": )" + color + "}], ")));
    EXPECT_EQ(world.materialAt({20, 0, -100}), 70);
    EXPECT_EQ(world.materialAt({20, 0, -2}), 1);
    return meshOf(world, {{0, 0, -4}, 0});
  };
  const TileMesh mesh = jade(R"("#00aA55")");
  EXPECT_EQ(mesh.vertices.at(0).color, (Color{0, 0xaa, 0x55, 70}));
  EXPECT_EQ(jade("[1, 2, 3]").vertices.at(0).color, (Color{1, 2, 3, 70}));
  EXPECT_EQ(jade("[1, 2, 3]").hash, mesh.hash);
}

}  // namespace
}  // namespace VoxelForgeCore::testing
