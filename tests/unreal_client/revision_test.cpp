// A world file that changes under a level.
#include "tests/unreal_client/stage.h"

namespace voxelforge::test {
namespace {

class UnrealRevision : public Stage {};

TEST_F(UnrealRevision, IsSignalledWithTheNewWorld) {
  serve();
  play();
  std::string file = kPlain;
  file.insert(file.find('{') + 1,
              R"("materials": [{"id": 200, "name": "mithril", "color": "#b8d8e8"}],)");
  command({"revise", files.write("next.json", file)});
  awaitSequence(2);
  ASSERT_EQ(heard.revisions.size(), 1U);
  ASSERT_EQ(heard.joins.size(), 1U);
  EXPECT_EQ(heard.revisions[0].Materials.Num(), heard.joins[0].Materials.Num() + 1);
}

TEST_F(UnrealRevision, ASaveTakesAnotherSeedAndKeepsItsEdits) {
  pack();
  play();
  awaitSequence(awaitEdit(terrain->Carve(kCorner, 100)).Sequence);
  terrain->bOverrideSeed = true;
  terrain->Seed = 8;
  terrain->bReviseSave = true;
  terrain->Connect();
  awaitSequence(3);
  EXPECT_NEAR(groundAt(kCorner).value(), kCorner.Z - 100, 5);
}

}  // namespace
}  // namespace voxelforge::test
