// How a failure of the store gets out of the core, whose calls return no status.
#pragma once

#include <absl/status/status.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace voxelforge::server {

/// Any call on a published view that reads its edits may throw it.
class StoreError : public std::runtime_error {
 public:
  explicit StoreError(absl::Status status)
      : std::runtime_error(std::string(status.message())), status_(std::move(status)) {}

  const absl::Status& status() const { return status_; }

 private:
  absl::Status status_;
};

inline void throwIfFailed(const absl::Status& status) {
  if (!status.ok()) {
    throw StoreError(status);
  }
}

/// What `work` gives, which is a Status or a StatusOr, or else the status that it threw.
template <typename Work>
auto catchStoreError(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const StoreError& error) {
    return error.status();
  }
}

}  // namespace voxelforge::server
