// Sculpting, previews and prefabs through the C API, against the same edits as lines.
#include <array>

#include "tests/c_api/c_client.h"
#include "tests/support/serve.h"

namespace voxelforge::test {
namespace {

constexpr const char* kSculptedWorld = "worlds/underwater.json";
constexpr VfVec3 kWorkshop{5, 5, -3000};

const VfQueryFinished& answerOf(CClient& client) {
  return *client.next(VF_EVENT_QUERY_FINISHED).as.queryFinished;
}

std::string copyOfWorkshop(CClient& client) {
  const VfBox box{{-15, -15, -3020}, {25, 25, -2980}};
  require(vfCopyTerrain(client.handle(), &box, nullptr));
  const VfQueryFinished& answer = answerOf(client);
  return {reinterpret_cast<const char*>(answer.stamp), answer.stampSize};
}

TEST(CSculpting, EveryFieldOfABrushMeansWhatItsKeyDoes) {
  constexpr std::array<uint8_t, 1> kSpared{4};
  std::array<VfBrush, 4> brushes{sphere(kWorkshop, 3), sphere(kWorkshop, 9), sphere(kWorkshop, 7),
                                 sphere(kWorkshop, 8)};
  auto& [paint, cone, flatten, erode] = brushes;
  paint.operation = VF_OPERATION_PAINT;
  paint.material = 4;
  cone.shape = VF_SHAPE_CONE;
  cone.b = {5, 5, -2988};
  cone.rotation = {10, 20, 30};
  cone.endRadius = 2;
  cone.roughness = 1;
  cone.spare = kSpared.data();
  cone.spareCount = kSpared.size();
  flatten.operation = VF_OPERATION_FLATTEN;
  flatten.planePoint = {0, 0, -2997};
  flatten.planeNormal = {0.2, 0, 1};
  flatten.direction = VF_DIRECTION_UP;
  erode.operation = VF_OPERATION_ERODE;
  erode.distance = 0.5;
  VfEdit edit = editOf(paint);
  edit.brushCount = brushes.size();
  CClient structs("", {.worldFile = kSculptedWorld});
  EXPECT_EQ(structs.submit(edit).outcome, VF_EDIT_ACCEPTED);

  const std::string ball = R"({"shape": "sphere", "a": [5, 5, -3000], )";
  CClient lines("", {.worldFile = kSculptedWorld});
  const std::string untouched = copyOfWorkshop(lines);
  lines.submitJson(R"({"brushes": [)" + ball + R"("operation": "paint", "radius": 3, "material": 4},
      {"shape": "cone", "operation": "carve", "a": [5, 5, -3000], "b": [5, 5, -2988], "radius": 9,
       "rotation": [10, 20, 30], "end_radius": 2, "roughness": 1, "spare": [4]},)" +
                   ball + R"("operation": "flatten", "radius": 7, "direction": "up",
       "plane": {"point": [0, 0, -2997], "normal": [0.2, 0, 1]}},)" +
                   ball + R"("operation": "erode", "radius": 8, "distance": 0.5}]})");
  EXPECT_EQ(copyOfWorkshop(structs), copyOfWorkshop(lines));
  EXPECT_NE(copyOfWorkshop(lines), untouched);

  VfBrush heal = sphere(kWorkshop, 30);
  heal.operation = VF_OPERATION_HEAL;
  EXPECT_EQ(structs.submit(editOf(heal)).outcome, VF_EDIT_ACCEPTED);
  EXPECT_EQ(copyOfWorkshop(structs), untouched);
}

TEST(CSculpting, APrefabIsCopiedUploadedPricedAndPasted) {
  CClient client("", {.worldFile = kSculptedWorld});
  const int64_t cave = client.submit(editOf(sphere(kWorkshop, 6))).yields[0].dug;
  const std::string stamp = copyOfWorkshop(client);
  const auto* bytes = reinterpret_cast<const uint8_t*>(stamp.data());
  VfBrush paste = sphere({105, 5, -3000}, 1);
  EXPECT_THAT(vfMakePaste(bytes, 10, &paste), Fails(VF_INVALID_ARGUMENT, "stamp: not a stamp"));
  require(vfMakePaste(bytes, stamp.size(), &paste));
  require(vfUploadStamp(client.handle(), bytes, stamp.size(), nullptr, nullptr));
  EXPECT_EQ(client.next(VF_EVENT_EDIT_FINISHED).as.editFinished->sequence, 2U);

  VfEdit edit = editOf(paste);
  require(vfPreviewEdit(client.handle(), &edit, VF_PREVIEW_TILES, nullptr));
  const VfQueryFinished& preview = answerOf(client);
  ASSERT_EQ(preview.yieldCount, 1U);
  EXPECT_NEAR(preview.yields[0].dug, cave, 0.04 * static_cast<double>(cave));
  ASSERT_GT(preview.tileCount, 0U);
  EXPECT_GT(preview.tiles[0]->mesh.indexCount, 0U);

  VfYieldCap cap{.units = preview.yields[0].dug - 1, .material = preview.yields[0].material};
  edit.maxDug = &cap;
  edit.maxDugCount = 1;
  EXPECT_EQ(client.submit(edit).reason.status, VF_ABORTED);
  edit.power = 0.5;
  EXPECT_EQ(client.submit(edit).yieldCount, 0U);
  edit.power = 0;
  edit.hasPower = 1;
  const VfEditFinished& powerless = client.submit(edit);
  EXPECT_TRUE(powerless.outcome == VF_EDIT_ACCEPTED && powerless.yieldCount == 0);
  edit.hasPower = 0;
  ++cap.units;
  EXPECT_EQ(client.submit(edit).yields[0].dug, cap.units);
}

}  // namespace
}  // namespace voxelforge::test
