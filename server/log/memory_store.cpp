#include "server/log/memory_store.h"

#include <map>
#include <mutex>

namespace voxelforge::server {
namespace {

using RequestIndex = std::map<RequestKey, SharedEntry>;

class MemoryStore final : public LogStore {
 public:
  explicit MemoryStore(const core::WorldIdentity& identity) : identity_(identity) {}

  core::WorldIdentity identity() const override { return identity_; }

  absl::StatusOr<StoreState> state() override {
    const std::lock_guard lock(entriesMutex_);
    return StoreState{entries_.empty() ? core::logStart(identity_) : cursorAfter(*entries_.back()),
                      erased_.size()};
  }

  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) override {
    const std::lock_guard lock(entriesMutex_);
    LogPage page;
    for (std::uint64_t index = after; index < last; ++index) {
      if (index >= entries_.size()) {
        return damagedEntry(index + 1, "it is missing");
      }
      if (!page.add(entries_[index])) {
        break;
      }
    }
    return page;
  }

  absl::StatusOr<LogPage> readErased(std::uint64_t after, std::uint64_t last) override {
    const std::lock_guard lock(entriesMutex_);
    LogPage page;
    for (std::uint64_t index = after; index < last; ++index) {
      if (index >= erased_.size()) {
        return missingErasure(index + 1);
      }
      if (!page.add(entries_[erased_[index] - 1])) {
        break;
      }
    }
    return page;
  }

  absl::StatusOr<std::uint64_t> forget(const NameErasure& erasure) override {
    const std::lock_guard batchLock(batchMutex_);
    const std::lock_guard entriesLock(entriesMutex_);
    const std::size_t before = erased_.size();
    const std::uint64_t last = std::min<std::uint64_t>(erasure.last, entries_.size());
    for (std::uint64_t index = erasure.after; index < last; ++index) {
      SharedEntry& entry = entries_[index];
      core::LogEntry changed = *entry;
      if (erasure.applyTo(changed)) {
        requests_.erase({entry->request.author, entry->request.requestId});
        entry = std::make_shared<const core::LogEntry>(std::move(changed));
        remember(entry, requests_);
        erased_.push_back(entry->sequence);
      }
    }
    return erased_.size() - before;
  }

 private:
  static void remember(const SharedEntry& entry, RequestIndex& index) {
    if (!entry->request.requestId.empty()) {
      index[{entry->request.author, entry->request.requestId}] = entry;
    }
  }

  absl::StatusOr<std::unique_ptr<LogBatch>> begin(std::span<const RequestKey>) override {
    return std::make_unique<Batch>(*this);
  }

  class Batch final : public LogBatch {
   public:
    explicit Batch(MemoryStore& store)
        : store_(store), lock_(store.batchMutex_), state_(*store.state()) {}

    StoreState state() const override { return state_; }

    absl::StatusOr<SharedEntry> find(const std::string& author,
                                     const std::string& requestId) override {
      for (const RequestIndex* index : {&requests_, &store_.requests_}) {
        if (const auto found = index->find({author, requestId}); found != index->end()) {
          return found->second;
        }
      }
      return SharedEntry();
    }

    absl::Status append(const SharedEntry& entry) override {
      entries_.push_back(entry);
      remember(entry, requests_);
      return absl::OkStatus();
    }

    absl::Status probe() override { return absl::OkStatus(); }

    absl::Status commit() override {
      store_.requests_.merge(requests_);
      const std::lock_guard lock(store_.entriesMutex_);
      store_.entries_.insert(store_.entries_.end(), entries_.begin(), entries_.end());
      return absl::OkStatus();
    }

   private:
    MemoryStore& store_;
    const std::lock_guard<std::mutex> lock_;
    const StoreState state_;
    std::vector<SharedEntry> entries_;
    RequestIndex requests_;
  };

  const core::WorldIdentity identity_;
  std::mutex batchMutex_;
  RequestIndex requests_;  // Guarded by batchMutex_.
  std::mutex entriesMutex_;
  std::vector<SharedEntry> entries_;
  /// The sequence that each erasure changed.
  std::vector<std::uint64_t> erased_;
};

}  // namespace

std::unique_ptr<LogStore> makeMemoryStore(const core::WorldIdentity& identity) {
  return std::make_unique<MemoryStore>(identity);
}

}  // namespace voxelforge::server
