// Rebuilds a store from an exported log or an edit file.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>

#include "server/log/store.h"

namespace voxelforge::server {

/// Appends lines to a batch on an empty store, and checks every hash that they carry. A store with
/// the log's own identity gets the very same entries; any other gets the same edits and times under
/// a chain of its own. For one thread.
class LogImport {
 public:
  /// `source` is the identity on the first line. Without it, chains cannot be checked and sequences
  /// only have to rise. The batch must outlive the import.
  LogImport(LogBatch& batch, const std::optional<core::WorldIdentity>& source);

  /// Skips a hand-written resend, as a server would. INVALID_ARGUMENT means that the line is wrong.
  absl::Status add(core::LogLine line);

  core::LogCursor head() const { return head_; }

 private:
  absl::Status checkHashes(const core::LogLine& line);

  LogBatch& batch_;
  core::LogCursor head_;
  const bool knowsSourceChain_;
  /// How far the lines have come in the log that they were taken from.
  core::LogCursor source_;
  std::int64_t timeMicroseconds_ = 0;
};

}  // namespace voxelforge::server
