#include "server/history/checkpointer.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "server/base/stopwatch.h"
#include "server/schedule/worker_pool.h"

namespace voxelforge::server {
namespace {

constexpr std::chrono::milliseconds kSaveRetryInterval{500};
constexpr std::chrono::seconds kSizeInterval{15};

}  // namespace

Checkpointer::Checkpointer(LogStore& store, core::ResolvedWorldSnapshot first,
                           std::size_t cacheBytes, Monitor& monitor)
    : store_(store),
      first_(std::move(first)),
      cacheBytes_(cacheBytes),
      monitor_(monitor),
      saved_(std::make_shared<SavedHistory>(
          store.pages(),
          [&store](std::span<const std::uint64_t> sequences) {
            const StoreWait wait;
            return store.readEach(sequences);
          },
          store.identity().worldId,
          [this] {
            const std::lock_guard lock(mutex_);
            hasFailedRead_ = true;
            changed_.notify_one();
          })) {}

Checkpointer::~Checkpointer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    changed_.notify_one();
  }
  if (thread_.joinable()) {
    thread_.join();
  }
}

void Checkpointer::start(std::uint64_t pagedUpTo) {
  neededSequence_ = seenSequence_ = pagedUpTo;
  reportSizes();
  thread_ = std::thread([this] { run(); });
}

void Checkpointer::offer(PendingCheckpoint pending) {
  const std::lock_guard lock(mutex_);
  waiting_ = std::move(pending);
  changed_.notify_one();
}

std::optional<Checkpoint> Checkpointer::takeSaved() {
  const std::lock_guard lock(mutex_);
  return std::exchange(newest_, std::nullopt);
}

void Checkpointer::run() {
  absl::Status status;
  std::optional<PendingCheckpoint> pending;
  Stopwatch sinceSizes;
  std::unique_lock lock(mutex_);
  while (true) {
    if (status.ok()) {
      changed_.wait_for(lock, kSizeInterval,
                        [this] { return stopping_ || waiting_ || hasFailedRead_; });
    } else {
      changed_.wait_for(lock, kSaveRetryInterval, [this] { return stopping_; });
    }
    if (stopping_) {
      return;
    }
    if (waiting_) {
      pending = std::exchange(waiting_, std::nullopt);
    }
    const bool hasWork = std::exchange(hasFailedRead_, false) || pending || !status.ok();
    const std::uint64_t needed = neededSequence_;
    lock.unlock();

    if (hasWork) {
      if (const absl::Status before = std::exchange(status, work(needed, pending));
          status.code() != before.code()) {
        monitor_.noteCheckpointStatus(withDetail(status));
      }
    }
    if (status.ok()) {
      pending.reset();
    }
    if (status.ok() && sinceSizes.seconds() >= static_cast<double>(kSizeInterval.count())) {
      sinceSizes = Stopwatch();
      reportSizes();
    }
    lock.lock();
  }
}

absl::Status Checkpointer::work(std::uint64_t needed,
                                const std::optional<PendingCheckpoint>& pending) {
  absl::StatusOr<Checkpoint> saved = saved_->checkpoint();
  if (saved_->isDamaged()) {
    const absl::Status status = saved_->clear();
    saved = status.ok() ? saved_->checkpoint() : status;
  }
  if (saved.ok() && saved->cursor.sequence < needed) {
    const absl::Status status = rebuild(*saved);
    saved = status.ok() ? saved_->checkpoint() : status;
    seenSequence_ = UINT64_MAX;
  }
  // If another server has just saved, this one need not write the same pages again.
  if (saved.ok() && pending && saved->cursor.sequence <= seenSequence_) {
    saved = saved_->save(*pending);
  }
  if (!saved.ok()) {
    return saved.status();
  }
  seenSequence_ = saved->cursor.sequence;
  const std::lock_guard lock(mutex_);
  if (pending) {
    neededSequence_ =
        std::max(neededSequence_, std::min(seenSequence_, pending->checkpoint.cursor.sequence));
    newest_ = *std::move(saved);
  }
  return absl::OkStatus();
}

/// Rebuilds all the way to the head of the log, since a page that is still cached may link to any
/// page that was ever saved.
absl::Status Checkpointer::rebuild(const Checkpoint& from) {
  const absl::StatusOr<std::uint64_t> last = store_.lastSequence();
  if (!last.ok()) {
    return last.status();
  }
  monitor_.count(Counted::historyRebuild);
  LogState state(first_, core::logStart(store_.identity()), saved_, cacheBytes_);
  absl::Status status = state.restore(from, *last);
  if (status.ok()) {
    status = state.catchUp(std::bind_front(&LogStore::read, &store_), *last,
                           [&](std::uint64_t sequence) {
                             monitor_.noteIndexing(sequence, *last);
                             const std::lock_guard lock(mutex_);
                             return stopping_ ? absl::CancelledError() : absl::OkStatus();
                           });
  }
  return status.ok() ? state.save() : status;
}

void Checkpointer::reportSizes() {
  const absl::StatusOr<std::uint64_t> log = store_.sizeBytes();
  const absl::StatusOr<std::uint64_t> pages = log.ok() ? store_.pages().sizeBytes() : log;
  if (pages.ok()) {
    monitor_.noteStoreSize(*log, *pages);
  }
}

}  // namespace voxelforge::server
