// Follows the log for one client.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "server/history/timeline.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

struct WatchMessage {
  LogPage page;
  core::LogCursor head;
  /// The page ends at the head.
  bool caughtUp{};
};

/// Start after a sequence of whatever log there is, or at a cursor that must be in this one.
using WatchStart = std::variant<std::uint64_t, core::LogCursor>;

/// Sends each entry after its start once, in order. Its only state is how far it has come, so a
/// slow reader costs nothing.
class Watcher final : public Feed<WatchMessage> {
 public:
  /// The references must last until the outlet is finished.
  Watcher(WorkerPool& pool, Outlet<WatchMessage>& outlet, const Timeline& timeline,
          const WatchStart& start);

 private:
  absl::Status step() override;
  absl::StatusOr<core::LogCursor> checkedStart() const;

  const Timeline& timeline_;
  const WatchStart start_;
  Subscription subscription_;
  /// Empty until the first message.
  std::optional<std::uint64_t> sentSequence_;
};

}  // namespace voxelforge::server
