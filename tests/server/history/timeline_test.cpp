#include "server/history/timeline.h"

#include "tests/server/support/rig.h"

namespace voxelforge::server {
namespace {

TEST(Timeline, ALongLogLoadsWholeAndItsEndStaysInMemory) {
  constexpr std::uint64_t kLength = 30'000;
  std::vector<core::EditRequest> requests;
  requests.reserve(kLength);
  while (requests.size() < kLength) {
    requests.push_back(dig(std::to_string(requests.size())));
  }
  const std::unique_ptr<LogStore> store = emptyMazeStore();
  const std::vector<core::LogEntry> written = append(*store, requests);
  FaultyStore counted(*store);
  Monitor monitor;
  Timeline timeline(counted, mazeWorld(), monitor);
  ASSERT_EQ(timeline.load(), absl::OkStatus());

  counted.readCount = 0;
  EXPECT_EQ(timeline.read(kLength - 5000, kLength).status(), absl::OkStatus());
  EXPECT_EQ(counted.readCount, 0);

  std::vector<core::LogEntry> read;
  while (read.size() < kLength) {
    std::ranges::move(entriesOf(timeline.read(read.size(), kLength).value()),
                      std::back_inserter(read));
  }
  EXPECT_TRUE(read == written);
}

}  // namespace
}  // namespace voxelforge::server
