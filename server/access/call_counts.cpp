#include "server/access/call_counts.h"

#include <absl/strings/str_cat.h>

namespace voxelforge::server {
namespace {

constexpr std::int64_t kMaxCalls = 16'384;

/// Makes the limits on calls limits on memory too.
std::int64_t weightOf(std::size_t requestBytes) {
  return 1 + static_cast<std::int64_t>(requestBytes / (64 << 10));
}

}  // namespace

absl::Status CallCounts::enter(const std::string& account, std::size_t requestBytes,
                               std::int64_t limit) {
  const std::lock_guard lock(mutex_);
  if (callCount_ >= kMaxCalls) {
    return absl::UnavailableError("the server is overloaded");
  }
  std::int64_t& count = countsByAccount_[account];
  if (count >= limit) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the author is at the limit of ", limit, " unanswered calls"));
  }
  count += weightOf(requestBytes);
  callCount_ += weightOf(requestBytes);
  return absl::OkStatus();
}

void CallCounts::leave(const std::string& account, std::size_t requestBytes) {
  const std::lock_guard lock(mutex_);
  const auto found = countsByAccount_.find(account);
  found->second -= weightOf(requestBytes);
  callCount_ -= weightOf(requestBytes);
  if (found->second == 0) {
    countsByAccount_.erase(found);
  }
}

std::size_t CallCounts::accountCount() const {
  const std::lock_guard lock(mutex_);
  return countsByAccount_.size();
}

std::int64_t CallCounts::callCount() const {
  const std::lock_guard lock(mutex_);
  return callCount_;
}

}  // namespace voxelforge::server
