#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "server/log/store.h"

namespace voxelforge::server {

/// Passes calls on to a real store's pages. Thread-safe.
class FaultyPages final : public PageStore {
 public:
  explicit FaultyPages(PageStore& pages) : pages_(pages) {}

  /// No read ends while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> pauseReads() { return std::unique_lock(readMutex_); }

  absl::StatusOr<StoredPages> read(std::span<const std::string> keys) override {
    ++readCount;
    pauseReads().unlock();
    return isDown ? absl::UnavailableError("injected") : pages_.read(keys);
  }
  absl::StatusOr<bool> write(std::uint64_t from, std::uint64_t to,
                             std::span<const core::HistoryPageBytes> pages) override {
    return isDown ? absl::UnavailableError("injected") : pages_.write(from, to, pages);
  }
  absl::Status clear() override { return pages_.clear(); }
  absl::StatusOr<std::vector<std::string>> keysAfter(const std::string& key) override {
    return pages_.keysAfter(key);
  }
  absl::StatusOr<std::uint64_t> sizeBytes() override { return pages_.sizeBytes(); }

  std::atomic<int> readCount = 0;
  std::atomic<bool> isDown = false;

 private:
  PageStore& pages_;
  std::mutex readMutex_;
};

/// Passes calls on to a real store, and fails one on demand. Thread-safe.
class FaultyStore final : public LogStore {
 public:
  /// With `afterCommit` the batch is durable, but its sequencer is told that it failed.
  enum class Fault { none, begin, find, append, commit, afterCommit };

  explicit FaultyStore(LogStore& store) : faultyPages(store.pages()), store_(store) {}

  /// The next such call fails.
  void inject(Fault fault) { fault_ = fault; }
  /// No batch begins while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> pause() { return std::unique_lock(pauseMutex_); }
  /// No read ends while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> pauseReads() { return std::unique_lock(readMutex_); }

  core::WorldIdentity identity() const override { return store_.identity(); }
  absl::StatusOr<StoreState> state() override { return store_.state(); }
  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) override;
  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override;
  absl::StatusOr<std::vector<std::uint64_t>> search(const EntrySearch& wanted) override {
    return store_.search(wanted);
  }
  absl::StatusOr<std::vector<std::string>> authorsAfter(const std::string& name) override {
    return store_.authorsAfter(name);
  }
  PageStore& pages() override { return faultyPages; }
  absl::StatusOr<std::uint64_t> sizeBytes() override { return store_.sizeBytes(); }
  absl::StatusOr<LogPage> readErased(std::uint64_t after, std::uint64_t last) override {
    return store_.readErased(after, last);
  }
  absl::StatusOr<std::uint64_t> forget(const NameErasure& erasure) override {
    onForget();
    return store_.forget(erasure);
  }
  void onChange(const std::function<void()>& wake) override {
    wake_ = wake;
    store_.onChange(wake);
  }
  /// Does what a shared store does when another server has written. Not during `onChange`.
  void announceChange() const { wake_(); }

  FaultyPages faultyPages;
  /// Counts a batch as soon as it is asked for.
  std::atomic<int> batchCount = 0;
  std::atomic<int> readCount = 0;
  std::function<void()> onForget = [] {};

 private:
  class Batch;
  absl::StatusOr<std::unique_ptr<LogBatch>> begin(std::span<const RequestKey> expected) override;
  absl::Status pass(Fault point);

  LogStore& store_;
  std::atomic<Fault> fault_ = Fault::none;
  std::mutex pauseMutex_;
  std::mutex readMutex_;
  std::function<void()> wake_;
};

}  // namespace voxelforge::server
