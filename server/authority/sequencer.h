// The one writer of a server's log.
#pragma once

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include "server/authority/batcher.h"
#include "server/authority/measurer.h"
#include "server/base/monitor.h"
#include "server/base/stopwatch.h"
#include "server/history/timeline.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// Has the workers measure each request, takes those whose turn it is, and commits them as one
/// batch: lock the store's head, catch up with it, admit each, commit, publish, answer. While idle,
/// it follows what other servers write to the store. Thread-safe.
class Sequencer {
 public:
  /// Becomes the timeline's writer. It and the references must last until the pool is stopped.
  Sequencer(LogStore& store, Timeline& timeline, WorkerPool& pool, Monitor& monitor);
  ~Sequencer();

  /// Never waits for the store.
  void submit(Submission submission);
  /// Waits for the batch under way, and then until all that the store holds is published.
  absl::StatusOr<StoreState> catchUp();

  /// Why the last batch failed, or OK. After a failure, the store is tried again every second.
  absl::Status storeStatus() const;
  /// The time since this server last knew that it had every stored entry. While no edits come, only
  /// a shared store is polled, so with any other store the time keeps growing.
  double lagSeconds() const;
  std::size_t waitingCount() const;

  /// Finishes the batch under way, and fails every other request, now and later. For one thread at
  /// a time.
  void stop();

 private:
  using Follower = std::promise<absl::StatusOr<StoreState>>;

  struct Sender {
    std::shared_ptr<Measurer> measurer;
    std::size_t unansweredCount = 0;
  };

  void enqueue(QueuedEdit edit);
  void wakeFor(bool& reason);
  void run();
  /// Commits and answers a batch. With no edits, it only tests whether the store works.
  void perform(std::vector<QueuedEdit>& edits);
  absl::StatusOr<std::vector<Outcome>> commit(std::vector<QueuedEdit>& edits, bool mustWrite);
  absl::StatusOr<std::unique_ptr<LogBatch>> beginAtHead(std::span<const QueuedEdit> edits);
  void follow(std::vector<Follower> followers);
  void noteStoreStatus(const absl::Status& status);
  /// Answers an edit that was counted as waiting.
  void conclude(const QueuedEdit& edit, Outcome outcome);
  void answer(const Submission& submission, Outcome outcome);

  LogStore& store_;
  Timeline& timeline_;
  WorkerPool& pool_;
  Monitor& monitor_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  /// It holds only the senders that have unanswered edits.
  std::unordered_map<Flow, Sender> senders_;
  std::size_t waitingCount_ = 0;
  Batcher batcher_;
  bool mayHaveBatch_ = false;
  std::vector<Follower> followers_;
  bool storeHasChanged_ = false;
  absl::Status storeStatus_;
  Stopwatch sinceCaughtUp_;
  bool stopping_ = false;
  bool hasStopped_ = false;
  std::thread thread_;
};

}  // namespace voxelforge::server
