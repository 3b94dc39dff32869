// When a command tries a server again.
#pragma once

#include <absl/status/status.h>

#include <chrono>

namespace voxelforge::cli {

inline constexpr std::chrono::milliseconds kRetryDelay{250};

/// A server that is stopping cancels the calls that it could not end in time.
inline bool isRetryable(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status) ||
         absl::IsDeadlineExceeded(status);
}

}  // namespace voxelforge::cli
