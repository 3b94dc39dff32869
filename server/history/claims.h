// The boxes that only some authors may edit.
#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/history/claim_index.h"
#include "server/log/store.h"

namespace voxelforge::server {

inline constexpr std::size_t kMaxWorldClaims = 100'000;

/// In order of id, and few enough for one message.
struct ClaimPage {
  std::vector<core::Claim> claims;
  bool more{};
};

/// The claims that the log has added and not removed. Thread-safe.
class Claims {
 public:
  /// PERMISSION_DENIED unless every claim that the brushes reach names the author.
  absl::Status check(const std::string& author, std::span<const core::EditBrush> brushes) const;
  /// Whether the brush reaches any claim, whomever that names.
  bool isReachedBy(const core::EditBrush& brush) const;
  /// Rises whenever a claim is added or removed.
  std::uint64_t version() const { return version_; }
  /// The claims whose ids sort after `afterId`, anywhere or in a box.
  ClaimPage list(const std::string& afterId, const std::optional<core::VoxelBox>& box = {}) const;

  /// The sequences of the entries that added the claims, in no order.
  std::vector<std::uint64_t> sequences() const;

  /// Checks a new request that adds or removes a claim. Any other request passes.
  absl::Status allows(const core::EditRequest& request) const;
  /// Takes the log's next entry.
  void apply(const core::LogEntry& entry);
  /// Takes an earlier entry from which a name was erased.
  void applyErased(const core::LogEntry& entry);

 private:
  struct Held {
    std::shared_ptr<core::Claim> claim;
    std::uint64_t sequence{};
  };

  /// The first claims of a listing: one more than a page can hold, if there are that many.
  std::vector<const core::Claim*> firstAfter(const std::string& afterId,
                                             const std::optional<core::VoxelBox>& box) const;

  mutable std::mutex mutex_;
  std::map<std::string, Held> byId_;
  mutable ClaimIndex index_;
  std::atomic<std::uint64_t> version_ = 0;
};

}  // namespace voxelforge::server
