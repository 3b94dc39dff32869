// A stream of edits from one client, and their answers.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/access/gate.h"
#include "server/authority/sequencer.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

struct Answer {
  std::string requestId;
  /// Never a failure: that ends the stream instead.
  Outcome outcome;
};

/// Answers edits in the order in which they were submitted. A failure ends the stream after the
/// answers before it, and nothing later is applied. An edit past its author's rates is held back,
/// never refused. Thread-safe.
class Pipeline final : public Feed<std::vector<Answer>> {
 public:
  /// The references must last until the pool is stopped.
  Pipeline(WorkerPool& pool, Outlet<std::vector<Answer>>& outlet, Sequencer& sequencer,
           const Timeline& timeline, Gate& gate, Caller caller);

  /// Takes an edit, or the error from reading it. Calls `onTaken` once the rate limits let the edit
  /// through: at once, later from a worker, or never if the stream ends first. The next call must
  /// wait for `onTaken`, and the caller must bound how many edits await their answers.
  void submit(
      std::string requestId, absl::StatusOr<core::EditRequest> request,
      std::function<void()> onTaken = [] {});
  /// Takes no more edits, and ends the stream once all that it has taken are answered. The first
  /// status counts.
  void close(absl::Status status);
  void interrupt(absl::Status status) override { close(std::move(status)); }

 private:
  struct Offer {
    std::string requestId;
    Submission submission;
    std::function<void()> onTaken;
  };

  absl::Status step() override;
  /// Passes the edit to the sequencer, or holds it back.
  void take(Offer offer);
  void retryHeld();
  void record(Answer answer);

  Sequencer& sequencer_;
  const Timeline& timeline_;
  Gate& gate_;
  const Caller caller_;
  const std::shared_ptr<Lane> lane_ = std::make_shared<Lane>();

  /// Only `step` touches these two.
  Subscription subscription_;
  SteadyClock::time_point retryTime_;

  std::mutex mutex_;
  std::optional<Offer> held_;
  std::size_t undecidedCount_ = 0;
  std::vector<Answer> answers_;
  absl::Status failure_;
  std::optional<absl::Status> closeStatus_;
};

}  // namespace voxelforge::server
