#include "server/query/route_watcher.h"
#include "tests/server/support/rig.h"
#include "tests/support/gallery.h"

namespace voxelforge::server {
namespace {

namespace gallery = test::gallery;
using gallery::automatic;

/// As in `gallery+ other-`, where `+` is walkable.
std::string statesOf(const RouteReport& report) {
  std::string states;
  for (const core::AuditedRoute& route : *report.audits) {
    states += (states.empty() ? "" : " ") + route.route->id + (route.audit.passed() ? "+" : "-");
  }
  return states;
}

class Routes : public testing::Test {
 protected:
  std::string statesAfter(const core::EditRequest& request) {
    EXPECT_EQ(rig.edit(request).status(), absl::OkStatus());
    return statesOf(rig.routes.newest());
  }

  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
};

TEST_F(Routes, FollowTheLogAndAreTheSameAtEachSequenceOnAnotherServer) {
  std::vector<std::string> states;
  for (const core::EditRequest& request : {gallery::add(), gallery::dig(), gallery::hole(),
                                           gallery::fill(), gallery::remove(), gallery::add()}) {
    states.push_back(statesAfter(request));
  }
  EXPECT_THAT(states,
              testing::ElementsAre("gallery-", "gallery+", "gallery-", "gallery+", "", "gallery+"));

  Rig restarted(*store);
  for (std::uint64_t sequence = 1; sequence <= states.size(); ++sequence) {
    const RouteReport report = restarted.routes.report({sequence}).value();
    EXPECT_EQ(report.sequence, sequence);
    EXPECT_EQ(statesOf(report), states[sequence - 1]);
  }
  EXPECT_TRUE(failed(restarted.routes.report({7}), Code::kOutOfRange));
}

TEST_F(Routes, AnAutomaticEditIsJudgedWithTheEarlierEntriesOfItsBatch) {
  const std::vector<Outcome> outcomes =
      inOneBatch(rig, {gallery::dig(), automatic(gallery::hole(20)), gallery::fill(20),
                       gallery::add(), automatic(gallery::hole()), gallery::remove(),
                       gallery::remove(), automatic(gallery::hole()), gallery::add()});
  for (const int index : {0, 1, 2, 3, 5, 7, 8}) {
    EXPECT_EQ(outcomes[index].status(), absl::OkStatus()) << index;
  }
  EXPECT_TRUE(failed(outcomes[4], Code::kPermissionDenied, "no floor supports the capsule"));
  EXPECT_TRUE(failed(outcomes[6], Code::kNotFound, R"(no route "gallery")"));
  EXPECT_EQ(statesOf(rig.routes.newest()), "gallery-");
}

TEST_F(Routes, AResendGetsItsFirstAnswer) {
  core::EditRequest early = automatic(gallery::hole());
  core::EditRequest added = gallery::add();
  early.requestId = "early";
  added.requestId = "added";
  statesAfter(early);
  statesAfter(added);
  EXPECT_TRUE(rig.edit(early).value().duplicate);
  statesAfter(gallery::remove());
  EXPECT_EQ(statesAfter(added), "");
  added.action = gallery::add(gallery::route("other")).action;
  EXPECT_TRUE(failed(rig.edit(added), Code::kAlreadyExists));
}

TEST_F(Routes, ARouteWhoseCommitFailedIsNotThere) {
  rig.store.inject(FaultyStore::Fault::commit);
  EXPECT_FALSE(rig.edit(gallery::add()).ok());
  EXPECT_EQ(statesAfter(automatic(gallery::hole())), "");
}

TEST_F(Routes, OnePastTheLimitIsRefused) {
  for (const char* id : {"a", "b", "c", "d"}) {
    statesAfter(gallery::add({id, {{0, 0, -5000}, {core::kMaxRouteLengthVoxels, 0, -5000}}}));
  }
  EXPECT_TRUE(failed(rig.edit(gallery::add()), Code::kInvalidArgument, "at most 32768 voxels"));
}

TEST_F(Routes, AWatcherHearsOfChangesAlone) {
  statesAfter(gallery::dig());
  statesAfter(gallery::add());
  const RouteAudits walkable = rig.routes.newest().audits;
  Reader<RouteWatcher, RouteReport> watcher(rig, rig.timeline, rig.routes);
  EXPECT_EQ(statesOf(watcher.next().value()), "gallery+");

  statesAfter(dig("far away"));
  statesAfter(gallery::fill());
  EXPECT_EQ(rig.routes.newest().audits, walkable);
  statesAfter(gallery::hole());
  const RouteReport broken = watcher.next().value();
  EXPECT_EQ(broken.sequence, 5U);
  EXPECT_EQ(statesOf(broken), "gallery-");

  rig.timeline.close();
  EXPECT_TRUE(failed(watcher.finalStatus(), Code::kUnavailable));
}

}  // namespace
}  // namespace voxelforge::server
