#include "VoxelForgeCore/internal/reference.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "ops/registry.h"
#include "tests/core/support/generated.h"
#include "tests/core/support/op_hosts.h"
#include "tests/support/process.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace voxelforge::test;
using ::testing::HasSubstr;

/// What ajv says of each file, once its comments are gone.
Words verdictsOn(const Words& files) {
  std::string lines;
  for (const std::string& file : files) {
    lines += detail::JsonValue::parse(file, kMaxWorldFileBytes).dump() + "\n";
  }
  const Outcome outcome = run({"node", "tests/core/schema/validate_worlds.mjs"}, lines);
  EXPECT_EQ(outcome.err, "");
  return splitLines(outcome.out);
}

TEST(GeneratedReference, TheSchemaAndThePageAreCurrent) {
  expectGenerated("worlds/world.schema.json", worldSchema());
  expectGenerated("docs/ops.md", opReference());
  for (const detail::OpType* type : detail::registeredOps()) {
    EXPECT_THAT(opReference(), HasSubstr("\n### " + std::string(type->name) + "\n"));
  }
}

TEST(Schema, AcceptsEveryShippedWorldAndEveryOpAsWrittenAndResolved) {
  Words files;
  for (const auto& entry : std::filesystem::directory_iterator("worlds")) {
    if (entry.path().extension() == ".json" && !entry.path().stem().has_extension()) {
      files.push_back(readFile(entry.path()));
    }
  }
  ASSERT_GE(files.size(), archetypeNames().size());
  for (const detail::OpType* type : detail::registeredOps()) {
    files.push_back(placeOp(*type, "", 1).accepted.at(0).file);
  }
  for (const std::string& file : Words(files)) {
    files.push_back(load(file).toJson());
  }
  const Words verdicts = verdictsOn(files);
  ASSERT_EQ(verdicts.size(), files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    EXPECT_EQ(verdicts[i], "valid") << files[i].substr(0, 400);
  }
}

TEST(Schema, RejectsWhatTheReaderRefusesAtTheSamePlace) {
  const auto ops = [](const std::string& op) { return worldFile(R"({"ops": [)" + op + "]}"); };
  const auto maze = [](const std::string& more) { return worldFile(stratumOf("maze", more)); };
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"schema_version": 2, "seed": 1, "strata": [{"ops": []}]})", "/schema_version"},
      {R"({"schema_version": 1, "strata": [{"ops": []}]})", "'seed'"},
      {worldFile(""), "/strata must NOT have fewer"},
      {worldFile("{}"), "/strata/0 must have"},
      {worldFile(stratumOf("labyrinth")), "/strata/0/archetype"},
      {worldFile(stratumOf("maze"), 1, R"("streaming": {"radius": 1}, )"), "/streaming/radius"},
      {worldFile(stratumOf("maze"), 1, R"("materials": [{"id": 1, "color": "red"}], )"),
       "/materials/0/color"},
      {maze(R"("height": 3, )"), R"("additionalProperty":"height")"},
      {maze(R"("params": {"seal": {"thickness": 0}}, )"), "/strata/0/params/seal/thickness"},
      {ops(R"({"op": "seal"})"), "/strata/0/ops/0/op"},
      {ops(R"({"op": "slab_void", "flor": 0.1})"), R"("additionalProperty":"flor")"},
      {ops(R"({"op": "slab_void", "floor": 2})"), "/strata/0/ops/0/floor"},
      {ops(R"({"op": "slab_void", "formations": "square"})"), "/strata/0/ops/0/formations"}};
  Words files;
  for (const auto& [file, fault] : cases) {
    EXPECT_NE(refusalOf(file), "accepted") << file;
    files.push_back(file);
  }
  const Words verdicts = verdictsOn(files);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_THAT(verdicts.at(i), HasSubstr(cases[i].second)) << files[i];
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
