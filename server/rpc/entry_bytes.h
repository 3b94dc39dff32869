// Log entries as watchers receive them.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>

#include "server/log/store.h"
#include "server/schedule/serial_task.h"

namespace voxelforge::server {

/// Serialises a recent entry once for all who watch. Once woken it runs every second, to drop
/// what the timeline has dropped, and with that any name that was forgotten. Thread-safe.
class EntryBytes final : public SerialTask {
 public:
  using SerialTask::SerialTask;

  /// Appends a WatchEditsResponse with only this entry. Protobuf reads messages that follow each
  /// other as one.
  void append(const SharedEntry& entry, std::string& response);

 private:
  struct Slot {
    std::mutex mutex;
    /// Erasing a name replaces the entry with a new object, so stale bytes never match it.
    std::weak_ptr<const core::LogEntry> entry;
    std::string bytes;
  };

  void run() override;

  /// By sequence.
  std::array<Slot, 256> slots_;
};

}  // namespace voxelforge::server
