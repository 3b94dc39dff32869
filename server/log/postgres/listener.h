// Listens for other nodes' commits. After the database is lost, only the listener tries to
// reconnect.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "server/log/postgres/connection.h"

namespace voxelforge::server::postgres {

/// Has a connection and a thread of its own. Thread-safe.
class Listener {
 public:
  /// Returns after its first try to connect.
  explicit Listener(Database database);

  /// Why the database cannot be reached; or else a number that changes with each reconnection, and
  /// so tells which other connections are stale. Never waits for the network.
  absl::StatusOr<std::uint64_t> epoch() const;

  /// See `LogStore::onChange`.
  void onChange(const std::function<void()>& wake);

  /// Wakes every node of this world but this one.
  Statement announcement() const;

 private:
  void connect();
  void run(const std::stop_token& stop);
  /// Returns after a second, or sooner if it is stopped or the connection fails.
  absl::Status listen(const std::stop_token& stop);
  void wake();

  const Database database_;
  /// Tells this node's notifications from others'.
  const std::string name_;
  /// Only the thread touches this.
  std::unique_ptr<Connection> connection_;

  mutable std::mutex mutex_;
  absl::Status status_;
  std::uint64_t epoch_ = 0;

  std::mutex wakeMutex_;
  std::function<void()> wake_;

  std::jthread thread_;
};

}  // namespace voxelforge::server::postgres
