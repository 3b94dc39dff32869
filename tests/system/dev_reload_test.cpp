// `serve --dev` as a designer meets it.
#include <absl/strings/str_replace.h>

#include <csignal>
#include <filesystem>

#include "tests/support/serve.h"
#include "tests/system/site.h"

namespace voxelforge::test {
namespace {

TEST(DevReload, KeepsEditsAndClientsAcrossEverySave) {
  const TempDir files;
  const std::string world = files.write("world.json", kSmallWorld);
  Serve serve({"--world", world, "--dev"});
  Process& server = serve.process;
  Game game(patientOptions(serve.address(), client::Mode::streamed));
  const auto awaitLog = [&](const char* text) {
    game.pollUntil([&] { return server.errorOutput().find(text) != std::string::npos; });
  };
  game.look(kCamera);
  game.dig(pit(0));
  game.awaitView(1);

  files.write("world.json", "{ \"seed\": ");
  awaitLog("keeping the last good world");
  files.write("world.json", std::string("// Only a comment is new.\n") + kSmallWorld);
  awaitLog("the world is the same");
  game.dig(pit(1));
  const TileHashes before = game.awaitView(2);

  const std::string reseeded = absl::StrReplaceAll(kSmallWorld, {{"\"seed\": 7", "\"seed\": 8"}});
  std::filesystem::rename(files.write("world.json~", reseeded), world);
  const TileHashes after = game.awaitView(4);
  EXPECT_NE(after, before);
  EXPECT_EQ(after, parseTiles(outputOf(kViewTiles + Words{"--world", world, "--edits", "-"},
                                       pitLines(0, 2))));
  EXPECT_THAT(game.seen<client::Revised>(), testing::SizeIs(1));
  EXPECT_THAT(game.seen<client::Reset>(), testing::IsEmpty());

  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().exitCode, 0);
}

}  // namespace
}  // namespace voxelforge::test
