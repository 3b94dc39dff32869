// The server that `--server` names.
#pragma once

#include <memory>
#include <utility>

#include "cli/arguments/command.h"
#include "voxelforge/client/connection.h"

namespace voxelforge::cli {

/// `--server`, and the options that go with it.
Options connectionOptions(bool required);

/// A server that has answered. Thread-safe, except for `reconnect`.
class ServerConnection {
 public:
  /// Throws Failure if it does not answer.
  explicit ServerConnection(const Arguments& arguments);

  const client::ConnectionOptions& options() const { return options_; }
  client::Connection& calls() const { return *connection_; }
  /// As it was on connecting.
  const client::WorldInfo& world() const { return world_; }

  /// Has `calls` use a fresh connection, to the next address that answers.
  absl::Status reconnect();

  /// The failure of a call, in words that name the server.
  std::string describe(const absl::Status& status) const;

  /// The result of a call, or a Failure.
  template <typename T>
  T valueOf(absl::StatusOr<T> result) const {
    if (!result.ok()) {
      throw Failure(describe(result.status()));
    }
    return *std::move(result);
  }

 private:
  client::ConnectionOptions options_;
  std::unique_ptr<client::Connection> connection_;
  client::WorldInfo world_;
};

}  // namespace voxelforge::cli
