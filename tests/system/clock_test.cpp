// A server whose clock was wrong for a while.
#include "tests/system/node.h"

namespace voxelforge::test {
namespace {

TEST(AWrongClock, DatesOnlyTheEditsThatWereMadeUnderIt) {
  const TempDir files;
  const Words world = {"--world", files.write("world.json", kSmallWorld)};
  const Words store = world + Words{"--data", files.file("data")};
  Node(store).call({"edit", "-"}, pitLines(0, 2));
  {
    // `faketime` itself would stay behind as the server's parent.
    const std::string library =
        splitLines(run({"faketime", "-m", "now", "printenv", "LD_PRELOAD"}).out).at(0);
    // AddressSanitizer's allocator must not read the clock while that library is starting.
    const std::string sanitizerOptions =
        "ASAN_OPTIONS=verify_asan_link_order=0:allocator_release_to_os_interval_ms=-1";
    Process ahead(Words{"env", "LD_PRELOAD=" + library, "FAKETIME=+30d", "DONT_FAKE_MONOTONIC=1",
                        sanitizerOptions} +
                  voxelforgeCommand(
                      Words{"serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"} + store));
    outputOf({"edit", "-", "--server", stringField(ahead.readLine().value(), "grpc")},
             pitLines(2, 2));
  }
  Node node(store);
  node.call({"edit", "-"}, pitLines(4, 2));
  const std::string tomorrow = splitLines(run({"date", "-u", "-d", "+2 days", "+%F"}).out).at(0);
  const auto sequences = [&](const Words& filter) {
    return fieldOf(node.call(Words{"log"} + filter), "sequence");
  };
  EXPECT_EQ(sequences({"--since", tomorrow}), (Words{"3", "4"}));
  EXPECT_EQ(sequences({"--since", "1h", "--until", tomorrow}), (Words{"1", "2", "5", "6"}));
  EXPECT_EQ(sequences({"--until", tomorrow, "--newest-first"}), (Words{"6", "5", "2", "1"}));

  const std::string log = node.call({"log"});
  const Words copy = world + Words{"--data", files.file("copy")};
  outputOf(Words{"replay", "-"} + copy, log);
  EXPECT_EQ(Node(copy).call({"log"}), log);
}

}  // namespace
}  // namespace voxelforge::test
