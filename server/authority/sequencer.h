// The one writer of a server's log.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "server/authority/admission.h"
#include "server/authority/timeline.h"
#include "server/log/store.h"
#include "server/metrics.h"

namespace voxelforge::server {

/// Joins requests that must keep their order: once one has failed, every later one fails too.
class Lane {
  friend class Sequencer;
  absl::Status failure_;  // The sequencer thread's own.
};

struct Submission {
  /// As the client sent it, or why it could not be read.
  absl::StatusOr<core::EditRequest> request;
  /// Called once. For an accepted request, that is after it is durable and published. It must not
  /// block.
  std::function<void(Outcome)> answer;
  /// The submissions of a lane are answered in order, on the sequencer's thread, until it stops.
  /// Their sender bounds how many wait. One with no lane fails if too many are waiting.
  std::shared_ptr<Lane> lane;
};

/// Takes all the requests that are waiting, and commits them as one batch: lock the store's head,
/// catch up with it, admit each, commit, publish, answer. Thread-safe.
class Sequencer {
 public:
  /// Becomes the timeline's writer, and starts its audits. The references must outlive it.
  Sequencer(LogStore& store, Timeline& timeline, Metrics& metrics,
            std::vector<AdmissionRule> rules = {});
  ~Sequencer();

  /// Never waits for the store.
  void submit(Submission submission);

  /// Why the last batch failed, or OK. After a failure, the store is tried again every second.
  absl::Status storeStatus() const;

  /// Finishes the batch under way, and fails every other request, now and later. For one thread at
  /// a time.
  void stop();

 private:
  void run();
  /// Waits for work, which is no requests at all when the store is due another try.
  std::optional<std::vector<Submission>> takeBatch();
  absl::StatusOr<std::vector<Outcome>> commit(std::vector<Submission>& submissions);
  absl::StatusOr<std::unique_ptr<LogBatch>> beginAtHead();
  void measureHead();
  void noteStoreStatus(const absl::Status& status);
  void answer(const Submission& submission, Outcome outcome);

  LogStore& store_;
  Timeline& timeline_;
  Metrics& metrics_;
  const std::vector<AdmissionRule> rules_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Submission> waiting_;
  absl::Status storeStatus_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace voxelforge::server
