// The one writer of a server's log.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#include "server/authority/admission.h"
#include "server/authority/timeline.h"
#include "server/authority/turns.h"
#include "server/log/store.h"
#include "server/metrics.h"
#include "server/stopwatch.h"

namespace voxelforge::server {

struct Erasure {
  std::string author;
  /// Called once, with how many entries held the name. By then it has left the store and this
  /// server's memory. It must not block.
  std::function<void(absl::StatusOr<std::uint64_t>)> answer;
};

/// Takes the requests whose turn it is, and commits them as one batch: lock the store's head, catch
/// up with it, admit each, commit, publish, answer. While idle, it follows what other servers write
/// to the store. Thread-safe.
class Sequencer {
 public:
  /// Becomes the timeline's writer, and starts its audits. The references must outlive it.
  Sequencer(LogStore& store, Timeline& timeline, Metrics& metrics);
  ~Sequencer();

  /// Never waits for the store. Returns whether the sender has room for more: if not, it has
  /// several short turns' worth waiting, and does best to wait for an answer.
  bool submit(Submission submission);
  /// Never waits either. Erasures and batches take turns.
  void forget(Erasure erasure);

  /// Why the last batch failed, or OK. After a failure, the store is tried again every second.
  absl::Status storeStatus() const;
  /// Since it last had all that the store held. Only a shared store is asked while no edits come.
  double secondsSinceLevel() const;
  std::size_t waitingCount() const;

  /// Finishes the batch under way, and fails every other request, now and later. For one thread at
  /// a time.
  void stop();

 private:
  struct Follow {};
  /// A batch has no requests at all when the store is due another try.
  using Work = std::variant<std::vector<QueuedEdit>, Erasure, Follow>;

  void run();
  /// Waits for work. Empty once stopping.
  std::optional<Work> takeWork();
  void perform(std::vector<QueuedEdit>& edits);
  void perform(const Erasure& erasure);
  void perform(Follow);
  absl::StatusOr<std::vector<Outcome>> commit(std::vector<QueuedEdit>& edits, bool mustWrite);
  absl::StatusOr<std::unique_ptr<LogBatch>> beginAtHead(std::span<const QueuedEdit> edits);
  absl::StatusOr<std::uint64_t> erase(const std::string& author);
  absl::StatusOr<StoreState> follow();
  void wakeFor(bool& reason);
  void measureHead();
  void noteStoreStatus(const absl::Status& status);
  void answer(const Submission& submission, Outcome outcome);

  LogStore& store_;
  Timeline& timeline_;
  Metrics& metrics_;

  // The thread's own.
  bool hasJustErased_ = false;
  /// The store's count of erasures when one was last known to have left no old bytes.
  std::uint64_t finishedErasures_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Turns waiting_;
  bool mayHaveBatch_ = false;
  std::deque<Erasure> erasures_;
  bool storeHasChanged_ = false;
  absl::Status storeStatus_;
  Stopwatch sinceLevel_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace voxelforge::server
