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

/// A link to the primary, whose every transaction has its timeouts set and the world's schema as
/// its search path. Nothing outlasts a transaction unless the session is the link's own, so it also
/// works through a pooler. For one thread at a time.
class Connection {
 public:
  /// INVALID_ARGUMENT for a malformed URL or schema name. No error repeats the password.
  static absl::StatusOr<std::unique_ptr<Connection>> open(const Database& database);

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Runs the statements in one round trip, and gives a result for each. Unless a transaction is
  /// open they form one. If a commit succeeds, every synchronous standby has it.
  ///
  /// A failure is UNAVAILABLE, or DATA_LOSS for a damaged table or index. It closes the connection,
  /// which drops any open transaction, and leaves unknown whether a commit took effect.
  absl::StatusOr<std::vector<Result>> run(std::vector<Statement> statements);
  /// The same in a new transaction, which stays open until a statement ends it.
  absl::StatusOr<std::vector<Result>> begin(std::vector<Statement> statements);

  /// Waits at most that long for notifications, and gives the payloads of all that have come.
  absl::StatusOr<std::vector<std::string>> notifications(std::chrono::milliseconds timeout);

  bool isOpen() const { return connection_ != nullptr; }
  bool isInTransaction() const;
  /// False behind a pooler, which may lend the session to others between transactions.
  bool ownsSession() const { return ownsSession_; }

 private:
  using Clock = std::chrono::steady_clock;

  Connection(pg_conn* connection, const Database& database);

  static void noteWarning(void* self, const pg_result* notice);
  absl::StatusOr<std::vector<Result>> roundTrip(const std::vector<Statement>& statements);
  absl::Status send(const std::vector<Statement>& statements);
  absl::StatusOr<std::vector<Result>> receive();
  /// Sends what the socket will take, waits until it is ready or the time has come, and reads.
  absl::Status exchange(Clock::time_point until);
  absl::Status lastError() const;

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  const std::chrono::milliseconds replyTimeout_;
  const std::vector<Statement> transactionStart_;
  bool ownsSession_ = false;
  /// The warning that a commit did not wait for its standby.
  absl::Status unreplicated_;
  /// Other warnings are logged only once, since some, such as that of transaction id wraparound,
  /// come with every statement.
  bool hasLoggedWarning_ = false;
};

}  // namespace voxelforge::server::postgres
