// Appends to a log in SQLite.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <mutex>
#include <string>

#include "server/log/sqlite/connection.h"

namespace voxelforge::server::sqlite {

/// One transaction.
class Batch : public LogBatch {
 public:
  /// The connection must outlive the batch. `lock` guards it, and is released after the rollback.
  Batch(Connection& connection, const RowDecoder& decoder, std::unique_lock<std::mutex> lock = {});
  ~Batch() override;

  /// Must succeed before any other call.
  absl::Status begin();

  StoreState state() const override { return state_; }
  absl::StatusOr<SharedEntry> find(const std::string& author,
                                   const std::string& requestId) override;
  absl::Status append(const SharedEntry& entry) override;
  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override;
  absl::Status probe() override;
  absl::Status commit() override;

  /// Gives how many entries lost the name.
  absl::StatusOr<std::uint64_t> erase(const NameErasure& erasure);

 private:
  /// An entry is appended just after it was looked for, so the last key is kept.
  std::uint64_t keyOf(const std::string& author, const std::string& requestId);
  absl::Status replace(const Row& erased);
  absl::Status write(const char* sql, const Row& row);

  const std::unique_lock<std::mutex> lock_;
  Connection& connection_;
  const RowDecoder decoder_;
  StoreState state_;
  RequestKey lastRequest_;
  std::uint64_t lastKey_{};
};

}  // namespace voxelforge::server::sqlite
