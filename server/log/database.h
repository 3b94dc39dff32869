// Where in PostgreSQL a world is kept.
#pragma once

#include <chrono>
#include <string>

namespace voxelforge::server {

struct Database {
  /// A libpq connection string. It may hold a password, so it never goes into a message.
  std::string url;
  /// Each world has a schema of its own.
  std::string schema = "voxelforge";
  /// For a lock, and for a host that has gone silent. A statement, a pause inside a transaction
  /// and a commit may each take twice as long.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  /// Lets a server take several hosts with no synchronous standby among them.
  bool allowsLossAtFailover = false;

  /// How messages name it.
  std::string describe() const { return "database schema " + schema; }
};

}  // namespace voxelforge::server
