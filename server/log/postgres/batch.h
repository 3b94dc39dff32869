// Appends to a log in PostgreSQL with as few round trips as it can.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "server/log/postgres/connection.h"

namespace voxelforge::server::postgres {

/// Works in an open transaction that holds the head row. Entries wait in memory, and travel with
/// the commit unless there is more than a page of them.
class Batch : public LogBatch {
 public:
  /// `state` is the head row. The connection must outlive the batch.
  Batch(Connection& connection, const RowDecoder& decoder, const StoreState& state);
  ~Batch() override;

  /// The query for some requests. Once `learn` has its rows, `find` knows them all.
  static Statement lookUp(std::span<const RequestKey> keys);
  absl::Status learn(std::span<const RequestKey> keys, SqlRows& rows);

  StoreState state() const override { return first_; }
  absl::StatusOr<SharedEntry> find(const std::string& author,
                                   const std::string& requestId) override;
  absl::Status append(const SharedEntry& entry) override;
  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override;
  /// Every commit writes the head row.
  absl::Status probe() override { return absl::OkStatus(); }
  absl::Status commit() override { return commitThen({}); }

  /// Gives how many entries lost the name.
  absl::StatusOr<std::uint64_t> erase(const NameErasure& erasure);

 protected:
  /// What the head row is to become.
  const StoreState& reached() const { return reached_; }
  /// Commits, and runs more statements in the same round trip.
  absl::Status commitThen(const std::vector<Statement>& afterwards);

 private:
  absl::Status sendUnsent();
  /// The statement that inserts the waiting entries, which are then no longer waiting.
  Statement takeUnsent();

  Connection& connection_;
  const RowDecoder decoder_;
  const StoreState first_;
  StoreState reached_;
  LogPage unsent_;
  /// Null for a request that is in neither the log nor the batch.
  std::map<RequestKey, SharedEntry> known_;
  /// A Bloom filter of the keys that have been sent. In a log that began empty, it spares an import
  /// a round trip for most lines, in memory of a fixed size.
  std::vector<bool> sentKeys_;
};

}  // namespace voxelforge::server::postgres
