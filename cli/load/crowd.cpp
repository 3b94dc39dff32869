#include "cli/load/crowd.h"

#include <fmt/format.h>

#include <cmath>
#include <future>

#include "cli/jobs/progress.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

/// The nearest place to stand, or the place itself if there is none.
Vec3d standingPlace(const ServerConnection& server, const SpawnQuery& query) {
  const std::vector<Spawn> spawns = server.valueOf(server.calls().findSpawns(query)).spawns;
  return spawns.empty() ? query.around.value_or(Vec3d{}) : spawns.front().centre;
}

}  // namespace

Crowd::Crowd(const Scenario& scenario, const ServerConnection& server, Credentials credentials)
    : scenario_(scenario),
      credentials_(std::move(credentials)),
      start_(server.world().head),
      prefix_("load-" + client::newRequestId().substr(0, 4) + "-") {
  const Vec3d middle = scenario.around ? *scenario.around : standingPlace(server, {.stratum = 0});
  const auto side = static_cast<int>(std::ceil(std::sqrt(scenario.groupCount)));
  for (int group = 0; group < scenario.groupCount; ++group) {
    const int column = group % side - side / 2;
    const int row = group / side - side / 2;
    const Vec3d place{middle.x + column * scenario.spacingVoxels,
                      middle.y + row * scenario.spacingVoxels, middle.z};
    groups_.emplace_back(standingPlace(server, {.around = place}));
  }
  for (int index = 0; index < scenario.playerCount; ++index) {
    const std::string name = prefix_ + std::to_string(index + 1);
    players_.emplace_back(scenario_, groups_[index % scenario.groupCount], index, name,
                          credentials_(name));
  }
}

Tally Crowd::join() {
  forEachPlayer([](Player& player) { player.join(); });
  for (int index = 0; index < scenario_.watcherCount; ++index) {
    const std::string name = fmt::format("{}watcher-{}", prefix_, index + 1);
    watchers_.emplace_back(name, credentials_(name), start_, prefix_);
  }
  const Clock::time_point deadline = Clock::now() + scenario_.timeout;
  for (LogWatcher& watcher : watchers_) {
    if (!watcher.reach(start_.sequence, deadline)) {
      throw Failure(watcher.finish(start_.sequence).firstProblem);
    }
  }
  return playersTally();
}

Tally Crowd::play() {
  Play play{Clock::now(), scenario_.playerCount, start_.sequence};
  std::future<void> playing = std::async(
      std::launch::async, [&] { forEachPlayer([&](Player& player) { player.play(play); }); });
  {
    constexpr std::chrono::seconds kTick{1};
    Progress progress("playing", scenario_.playTime / kTick);
    for (auto left = scenario_.playTime / kTick;
         left > 0 && playing.wait_for(kTick) == std::future_status::timeout; --left) {
      progress.advance();
    }
  }
  playing.get();

  // Checking is heavy work, so it starts only when nothing is being timed.
  const Clock::time_point deadline = Clock::now() + scenario_.timeout;
  for (LogWatcher& watcher : watchers_) {
    watcher.reach(play.lastSequence, deadline);
  }
  forEachPlayer([](Player& player) { player.check(); });
  Tally tally = playersTally();
  for (LogWatcher& watcher : watchers_) {
    tally.add(watcher.finish(play.lastSequence));
  }
  return tally;
}

void Crowd::forEachPlayer(const std::function<void(Player&)>& work) {
  std::vector<std::future<void>> threads;
  for (Player& player : players_) {
    threads.push_back(std::async(std::launch::async, work, std::ref(player)));
  }
  for (std::future<void>& thread : threads) {
    thread.get();
  }
}

Tally Crowd::playersTally() const {
  Tally tally;
  for (const Player& player : players_) {
    tally.add(player.tally());
  }
  return tally;
}

}  // namespace voxelforge::cli
