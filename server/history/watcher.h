// Follows the log for one client.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "VoxelForgeCore/edit_filter.h"
#include "server/history/timeline.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

struct WatchMessage {
  LogPage page;
  core::LogCursor head;
  /// The watcher has reached the head of the log.
  bool caughtUp{};
  /// Every entry that matches up to here has been sent.
  core::LogCursor passed;
};

/// Start after a sequence of whatever log there is, or at a cursor that must be in this one.
using WatchStart = std::variant<std::uint64_t, core::LogCursor>;

/// Sends each entry after its start that matches a filter once, in order. Its only state is how far
/// it has come, so a slow reader costs nothing.
class Watcher final : public Feed<WatchMessage> {
 public:
  /// The references must last until the outlet is finished.
  Watcher(WorkerPool& pool, Outlet<WatchMessage>& outlet, const Timeline& timeline,
          const WatchStart& start, core::EditFilter filter = {});

 private:
  absl::Status step() override;
  absl::StatusOr<core::LogCursor> checkedStart() const;

  const Timeline& timeline_;
  const WatchStart start_;
  const core::EditFilter filter_;
  Subscription subscription_;
  /// Empty until the first message.
  std::optional<core::LogCursor> passed_;
};

}  // namespace voxelforge::server
