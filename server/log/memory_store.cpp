#include "server/log/memory_store.h"

#include <map>
#include <mutex>

namespace voxelforge::server {
namespace {

/// Entries by author and request id.
using RequestIndex = std::map<std::pair<std::string, std::string>, SharedEntry>;

class MemoryStore final : public LogStore {
 public:
  explicit MemoryStore(const core::WorldIdentity& identity) : identity_(identity) {}

  core::WorldIdentity identity() const override { return identity_; }

  absl::StatusOr<std::uint64_t> lastSequence() override {
    const std::lock_guard lock(entriesMutex_);
    return entries_.size();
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

  absl::StatusOr<std::unique_ptr<LogBatch>> beginBatch() override {
    return std::make_unique<Batch>(*this);
  }

 private:
  class Batch final : public LogBatch {
   public:
    explicit Batch(MemoryStore& store)
        : store_(store),
          lock_(store.batchMutex_),
          head_(store.entries_.empty() ? core::logStart(store.identity_)
                                       : cursorAfter(*store.entries_.back())) {}

    core::LogCursor head() const override { return head_; }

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
      if (!entry->request.requestId.empty()) {
        requests_[{entry->request.author, entry->request.requestId}] = entry;
      }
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
    const core::LogCursor head_;
    std::vector<SharedEntry> entries_;
    RequestIndex requests_;
  };

  const core::WorldIdentity identity_;
  std::mutex batchMutex_;
  RequestIndex requests_;  // Guarded by batchMutex_.
  std::mutex entriesMutex_;
  std::vector<SharedEntry> entries_;  // Written under both mutexes, and read under either.
};

}  // namespace

std::unique_ptr<LogStore> makeMemoryStore(const core::WorldIdentity& identity) {
  return std::make_unique<MemoryStore>(identity);
}

}  // namespace voxelforge::server
