// Bounds the unary calls that await their answers.
#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace voxelforge::server {

/// Thread-safe.
class CallCounts {
 public:
  /// Counts an unanswered call, and a large one several times. RESOURCE_EXHAUSTED if the account
  /// has `limit` of them already, and UNAVAILABLE if the server is swamped.
  absl::Status enter(const std::string& account, std::size_t requestBytes, std::int64_t limit);
  /// Undoes an `enter` that succeeded.
  void leave(const std::string& account, std::size_t requestBytes);

  /// The accounts with a call. No other takes up memory.
  std::size_t accountCount() const;
  /// Of all accounts, as `enter` counts them.
  std::int64_t callCount() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::int64_t> countsByAccount_;
  std::int64_t callCount_ = 0;
};

}  // namespace voxelforge::server
