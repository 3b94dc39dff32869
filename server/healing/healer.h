// Heals ground that nobody has touched for a set time. docs/healing.md gives the rules.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "server/authority/sequencer.h"
#include "server/healing/sweep.h"
#include "server/schedule/serial_task.h"

namespace voxelforge::server {

inline constexpr const char* kHealerAuthor = "voxelforge-healer";

struct HealingOptions {
  std::chrono::microseconds after{};
  /// In microseconds since the Unix epoch.
  std::function<std::int64_t()> clock = nowMicroseconds;
  /// The pause after each step. A step makes at most one heal, and reads at most one page.
  SteadyClock::duration pause = std::chrono::milliseconds(100);
};

/// Submits one automatic edit at a time, each of which heals one cube. It runs from its first wake
/// until the timeline closes. It knows only this server's viewers, so no other server may share the
/// store.
class Healer final : public SerialTask {
 public:
  /// The references must last until the pool is stopped.
  Healer(WorkerPool& pool, const Timeline& timeline, Sequencer& sequencer, Monitor& monitor,
         HealingOptions options);

 private:
  void run() override;
  absl::Status step();
  /// Starts the sweep where the healer's newest entry says that it was.
  absl::Status resume();
  /// Submits the heal of `current_`, unless it needs none or cannot have one now. Returns whether
  /// it did.
  bool tryToHeal();
  /// Returns false while the heal that was submitted has no answer.
  bool takeAnswer();
  void postponeCurrent();

  const Timeline& timeline_;
  Sequencer& sequencer_;
  Monitor& monitor_;
  const HealingOptions options_;

  // Only `run` touches the members from here to the mutex.
  std::optional<Sweep> sweep_;
  /// Taken from the sweep, and not yet dealt with.
  std::optional<Candidate> current_;
  bool isSubmitted_ = false;
  SteadyClock::time_point nextStep_;
  absl::Status lastStatus_;

  std::mutex mutex_;
  std::optional<absl::Status> answer_;
};

}  // namespace voxelforge::server
