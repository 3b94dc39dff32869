// All the clients of a load run.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "cli/load/log_watcher.h"
#include "cli/load/player.h"
#include "cli/remote/server_connection.h"

namespace voxelforge::cli {

/// Call `join` and then `play`, once each. They throw Failure if the run cannot go on.
class Crowd {
 public:
  /// How a client of this name connects.
  using Credentials = std::function<client::ConnectionOptions(const std::string& name)>;

  /// Finds each group a place to start.
  Crowd(const Scenario& scenario, const ServerConnection& server, Credentials credentials);

  /// Connects all of them at once.
  Tally join();
  /// Plays, and checks that each client ends with what the server has.
  Tally play();

 private:
  /// Runs `work` for every player, each on its own thread.
  void forEachPlayer(const std::function<void(Player&)>& work);
  Tally playersTally() const;

  const Scenario scenario_;
  const Credentials credentials_;
  const VoxelForgeCore::LogCursor start_;
  /// Tells this run's authors from those of any other.
  const std::string prefix_;
  std::deque<PlayerGroup> groups_;
  std::deque<Player> players_;
  std::deque<LogWatcher> watchers_;
};

}  // namespace voxelforge::cli
