// The little of libpq that the store needs, with ownership, deadlines and statuses.
#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "server/log/database.h"
#include "server/log/postgres/values.h"

struct pg_conn;

namespace voxelforge::server::postgres {

/// A session on the primary, with its timeouts set and the world's schema as its search path. For
/// one thread at a time.
class Connection {
 public:
  /// INVALID_ARGUMENT for a malformed URL or schema name. No error repeats the password.
  static absl::StatusOr<std::unique_ptr<Connection>> open(const Database& database);

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Runs the statements in one round trip, and gives a result for each. Outside BEGIN they form a
  /// transaction. If a commit among them succeeds, every synchronous standby has it.
  ///
  /// A failure is UNAVAILABLE, or DATA_LOSS for a damaged table or index. It closes the connection,
  /// which drops any open transaction, and leaves unknown whether a commit took effect.
  absl::StatusOr<std::vector<Result>> run(const std::vector<Statement>& statements);

  /// Waits at most that long for notifications, and gives the payloads of all that have come.
  absl::StatusOr<std::vector<std::string>> notifications(std::chrono::milliseconds patience);

  bool isOpen() const { return connection_ != nullptr; }
  bool isInTransaction() const;

 private:
  using Clock = std::chrono::steady_clock;

  Connection(pg_conn* connection, std::chrono::milliseconds replyTimeout);

  absl::Status send(const std::vector<Statement>& statements);
  absl::StatusOr<std::vector<Result>> receive();
  /// Sends what the socket will take, waits until it is ready or the time has come, and reads.
  absl::Status exchange(Clock::time_point until);
  absl::Status lastError() const;

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  const std::chrono::milliseconds replyTimeout_;
  /// The first warning from the server.
  absl::Status warning_;
};

}  // namespace voxelforge::server::postgres
