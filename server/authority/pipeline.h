// A stream of edits from one client, and their answers.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "server/authority/sequencer.h"
#include "server/work/feed.h"

namespace voxelforge::server {

struct Answer {
  std::string requestId;
  /// Never a failure: that ends the stream instead.
  Outcome outcome;
};

/// Answers edits in the order in which they were submitted. A failure ends the stream after the
/// answers before it, and nothing later is applied. Thread-safe.
class Pipeline final : public Feed<std::vector<Answer>> {
 public:
  /// The references must last until the outlet is finished.
  Pipeline(WorkerPool& pool, Outlet<std::vector<Answer>>& outlet, Sequencer& sequencer,
           const Timeline& timeline);

  /// Takes an edit, or why it could not be read. Calls must not overlap, and the caller bounds how
  /// many edits await their answers.
  void submit(std::string requestId, absl::StatusOr<core::EditRequest> request);
  /// Ends the stream with `status` once every edit is answered.
  void close(absl::Status status);

 private:
  absl::Status step() override;
  void record(Answer answer);

  Sequencer& sequencer_;
  const Timeline& timeline_;
  const std::shared_ptr<Lane> lane_ = std::make_shared<Lane>();

  std::mutex mutex_;
  std::size_t undecidedCount_ = 0;
  std::vector<Answer> answers_;
  absl::Status failure_;
  std::optional<absl::Status> closeStatus_;
};

}  // namespace voxelforge::server
