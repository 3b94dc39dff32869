#include "server/log/memory_store.h"

#include <map>
#include <mutex>
#include <set>

#include "server/log/sqlite/pages.h"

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
    return fillPage(sequencesIn(after, last), std::bind_front(&MemoryStore::entryAt, this));
  }

  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override {
    const std::lock_guard lock(entriesMutex_);
    return fillPage(sequences, std::bind_front(&MemoryStore::entryAt, this));
  }

  absl::StatusOr<std::vector<std::uint64_t>> search(const EntrySearch& wanted) override {
    const std::lock_guard lock(entriesMutex_);
    const auto [first, last] = wanted.range;
    std::vector<std::uint64_t> found;
    for (std::uint64_t step = 0; step <= last - first && found.size() < kMaxSearchResults; ++step) {
      const core::LogEntry& entry =
          *entries_.at((wanted.order == Order::oldestFirst ? first + step : last - step) - 1);
      if (wanted.period.meets({entry.timeMicroseconds, entry.timeMicroseconds}) &&
          (!wanted.author || wanted.author == entry.request.author)) {
        found.push_back(entry.sequence);
      }
    }
    return found;
  }

  absl::StatusOr<std::vector<std::string>> authorsAfter(const std::string& name) override {
    const std::lock_guard lock(entriesMutex_);
    std::set<std::string_view> names;
    for (const SharedEntry& entry : entries_) {
      if (entry->request.author > name && names.insert(entry->request.author).second &&
          names.size() > kMaxSearchResults) {
        names.erase(std::prev(names.end()));
      }
    }
    return std::vector<std::string>(names.begin(), names.end());
  }

  PageStore& pages() override { return *pages_; }
  absl::StatusOr<std::uint64_t> sizeBytes() override { return 0; }

  absl::StatusOr<LogPage> readErased(std::uint64_t after, std::uint64_t last) override {
    const std::lock_guard lock(entriesMutex_);
    return fillPage(sequencesIn(after, last), [this](std::uint64_t number) {
      return number <= erased_.size() ? entryAt(erased_[number - 1]) : missingErasure(number);
    });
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
  /// The caller must hold either of the two mutexes.
  absl::StatusOr<SharedEntry> entryAt(std::uint64_t sequence) const {
    if (sequence - 1 >= entries_.size()) {
      return damagedEntry(sequence, "it is missing");
    }
    return entries_[sequence - 1];
  }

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

    absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override {
      return fillPage(sequences, [this](std::uint64_t sequence) {
        const std::uint64_t index = sequence - state_.head.sequence - 1;
        return index < entries_.size() ? entries_[index] : store_.entryAt(sequence);
      });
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
  const std::unique_ptr<PageStore> pages_ = sqlite::makeScratchPages();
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
