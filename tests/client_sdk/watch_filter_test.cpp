// Following only the entries that match a filter, against a real server.
#include "tests/client_sdk/support/served_world.h"
#include "tests/client_sdk/support/tampering_proxy.h"
#include "voxelforge/v1/edits.pb.h"

namespace voxelforge::test {
namespace {

using namespace client;
using namespace VoxelForgeCore;

class WatchFilter : public testing::Test {
 protected:
  WatchFilter() {
    for (int number = 0; number < 9; ++number) {
      EditRequest edit = pit(number);
      edit.author = std::vector{"ann", "bob", ""}[number % 3];
      game.dig(edit);
    }
    game.dig({.author = "ann", .action = Rollback{{{1, 1}}}});
  }

  ServedWorld server;
  Game game{server.clientOptions()};
  const std::unique_ptr<Connection> connection = connect({server.address()});
};

TEST_F(WatchFilter, ChoosesWhatListEditsDoes) {
  const std::vector<LogEntry> all = connection->listEdits({}).value().entries;
  const std::vector<EditFilter> filters{
      {.authors = {"ann"}},
      {.authors = {"bob", ""}},
      {.sinceMicroseconds = all[2].timeMicroseconds, .untilMicroseconds = all[6].timeMicroseconds},
      {.box = VoxelBox{{-64, -1, -1}, {-46, 1, 1}}},
      {.sequences = {{2, 3}, {9, 20}}},
      {.authors = {"ann"}, .box = VoxelBox{{-50, -9, -9}, {50, 9, 9}}}};
  for (const EditFilter& filter : filters) {
    const LogBatch batch = connection->watchMatchingEdits(std::uint64_t{0}, filter)->read().value();
    EXPECT_EQ(batch.entries, connection->listEdits({.filter = filter}).value().entries);
    EXPECT_THAT(batch.entries.size(), testing::AllOf(testing::Gt(0U), testing::Lt(all.size())));
    EXPECT_EQ(batch.passed, (LogCursor{all.back().sequence, all.back().chain}));
  }
}

TEST_F(WatchFilter, TellsHowFarItHasPassedAndResumesThere) {
  const EditFilter filter{.authors = {"cid"}};
  const auto watch = connection->watchMatchingEdits(std::uint64_t{0}, filter);
  EXPECT_EQ(watch->read().value().passed.value().sequence, 10U);
  game.dig(pit(9));
  const LogBatch unmatched = watch->read().value();
  EXPECT_THAT(unmatched.entries, testing::IsEmpty());

  game.dig({.author = "cid", .brushes = pit(10).brushes});
  const LogBatch resumed =
      connection->watchMatchingEdits(unmatched.passed.value(), filter)->read().value();
  EXPECT_EQ(unmatched.passed.value().sequence, 11U);
  EXPECT_EQ(resumed.entries.at(0).sequence, 12U);
}

TEST_F(WatchFilter, IsRefusedIfItIsMalformedOrWouldBeIgnored) {
  const auto statusOf = [](Connection& through, const EditFilter& filter) {
    const auto watch = through.watchMatchingEdits(std::uint64_t{0}, filter);
    return watch->read() ? absl::OkStatus() : watch->finish();
  };
  EXPECT_THAT(statusOf(*connection, {.box = VoxelBox{{1, 0, 0}, {0, 0, 0}}}),
              IsError(absl::StatusCode::kInvalidArgument, "filter.box"));
  const TamperingProxy older(server.address(),
                             TamperingProxy::only<v1::WatchEditsResponse>([](auto& response) {
                               response.clear_passed();
                               return true;
                             }));
  EXPECT_THAT(statusOf(*connect({older.address()}), {.authors = {"ann"}}),
              IsError(absl::StatusCode::kUnimplemented, "watch.filter"));
  EXPECT_EQ(statusOf(*connect({older.address()}), {}), absl::OkStatus());
}

}  // namespace
}  // namespace voxelforge::test
