// Where a world's log is kept.
#pragma once

#include <absl/status/statusor.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "server/log/page_store.h"
#include "server/log/period.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// Never changes, so its readers share it. `LogStore::forget` makes new ones.
using SharedEntry = std::shared_ptr<const core::LogEntry>;

inline constexpr std::size_t kMaxPageEntries = 1000;
inline constexpr std::size_t kMaxPageBytes = 1 << 20;

/// An upper bound on the entry's size, in memory or in a message.
std::size_t entryBytes(const core::LogEntry& entry);

/// Entries in order, few enough to be sent as one message.
class LogPage {
 public:
  /// Returns whether there is room for more.
  bool add(SharedEntry entry);
  const std::vector<SharedEntry>& entries() const { return entries_; }

 private:
  std::vector<SharedEntry> entries_;
  std::size_t bytes_ = 0;
};

/// The numbers in (after, last].
inline auto sequencesIn(std::uint64_t after, std::uint64_t last) {
  return std::views::iota(std::min(after, last) + 1, last + 1);
}

/// The first page of the entries that `entryAt` gives for some numbers, or its first error.
template <typename Numbers, typename EntryAt>
absl::StatusOr<LogPage> fillPage(const Numbers& numbers, EntryAt entryAt) {
  LogPage page;
  for (const std::uint64_t number : numbers) {
    absl::StatusOr<SharedEntry> entry = entryAt(number);
    if (!entry.ok()) {
      return entry.status();
    }
    if (!page.add(*std::move(entry))) {
      break;
    }
  }
  return page;
}

inline core::LogCursor cursorAfter(const core::LogEntry& entry) {
  return {entry.sequence, entry.chain};
}

/// The first page of the entries at some sequences, in their order. There is at least one.
using ReadEach = std::function<absl::StatusOr<LogPage>(std::span<const std::uint64_t>)>;

inline constexpr std::size_t kMaxSearchResults = 256;

struct EntrySearch {
  core::SequenceRange range;
  Order order = Order::oldestFirst;
  Period period{INT64_MIN, INT64_MAX};
  /// Without one, the store goes through the range until it has found enough.
  std::optional<std::string> author;
};

/// How far a store has come.
struct StoreState {
  core::LogCursor head;
  /// How many times `forget` has changed an entry, on any server.
  std::uint64_t erasures{};

  friend bool operator==(const StoreState&, const StoreState&) = default;
};

/// What a resend is recognised by.
struct RequestKey {
  std::string author;
  std::string requestId;

  friend auto operator<=>(const RequestKey&, const RequestKey&) = default;
};

/// Starts the name that a ban holds once its author is forgotten.
inline constexpr const char* kPseudonymPrefix = "forgotten-";

/// A name to take out of a log.
struct NameErasure {
  static constexpr std::uint64_t kEndOfLog = UINT64_MAX;

  /// Returns whether the entry changed.
  bool applyTo(core::LogEntry& entry) const;

  std::string author;
  /// The author's bans from this sequence on still matter, so their name is replaced by
  /// `pseudonym`.
  std::uint64_t firstBanKept = UINT64_MAX;
  std::string pseudonym;
  /// The pseudonyms that earlier erasures may have given the author. They too are erased from the
  /// bans that no longer matter.
  std::vector<std::string> earlierPseudonyms;
  /// It applies to the entries in (after, last]. One that runs to the end of the log also clears
  /// the copies that the store's files or statistics hold.
  std::uint64_t after = 0;
  std::uint64_t last = kEndOfLog;
};

/// The sole right to append to a log, among all who share its store. Destroying a batch gives up
/// that right, and discards what it has not committed. For the thread that began it.
class LogBatch {
 public:
  virtual ~LogBatch() = default;

  /// The store's state when the batch began, which is as durable as `LogStore::state`. Another
  /// server may have advanced it since this server's last batch.
  virtual StoreState state() const = 0;
  core::LogCursor head() const { return state().head; }
  std::uint64_t erasures() const { return state().erasures; }

  /// The entry that a request became, in the log or in this batch, or null. The id is not empty.
  virtual absl::StatusOr<SharedEntry> find(const std::string& author,
                                           const std::string& requestId) = 0;

  /// The entry must follow the last one, and `find` must not know its request. After a failure the
  /// batch can only be discarded.
  virtual absl::Status append(const SharedEntry& entry) = 0;

  /// As `LogStore::readEach`, but it sees what this batch has appended too.
  virtual absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) = 0;

  /// Writes something that is no part of the log, so that `commit` fails if an entry could not be
  /// stored.
  virtual absl::Status probe() = 0;

  /// Makes the appended entries durable, all or none. After a failure either may have happened;
  /// the head of the next batch tells which.
  virtual absl::Status commit() = 0;
};

/// Thread-safe. A failure is DATA_LOSS if stored data is damaged, and otherwise UNAVAILABLE.
class LogStore {
 public:
  virtual ~LogStore() = default;

  virtual core::WorldIdentity identity() const = 0;

  /// All that it covers is durable, on every synchronous standby too, and so may be published.
  virtual absl::StatusOr<StoreState> state() = 0;
  /// The sequence of that state's head.
  absl::StatusOr<std::uint64_t> lastSequence();

  /// The first page of the entries in (after, last], which are all committed. An entry that is
  /// missing or fails its hashes is an error that names its sequence. Never waits for a batch.
  virtual absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) = 0;

  /// Like `read`, but for the entries at these sequences; see `ReadEach`.
  virtual absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) = 0;

  /// The sequences of the first entries that match: kMaxSearchResults, unless there are no more.
  virtual absl::StatusOr<std::vector<std::uint64_t>> search(const EntrySearch& wanted) = 0;
  /// The names of the authors that sort after `name`, in order: kMaxSearchResults of them, unless
  /// there are no more.
  virtual absl::StatusOr<std::vector<std::string>> authorsAfter(const std::string& name) = 0;

  /// What has been derived from the log. It lasts as long as the store.
  virtual PageStore& pages() = 0;
  /// The size of the log on disk, without the derived pages.
  virtual absl::StatusOr<std::uint64_t> sizeBytes() = 0;

  /// The first page of the entries that the erasures in (after, last] changed: one for each
  /// erasure, as it now stands.
  virtual absl::StatusOr<LogPage> readErased(std::uint64_t after, std::uint64_t last) = 0;

  /// Waits until no other batch is open. The batch must not outlive the store. `expected` lists
  /// what `find` will be asked, so that a distant store can answer it all at once.
  absl::StatusOr<std::unique_ptr<LogBatch>> beginBatch(std::span<const RequestKey> expected = {}) {
    return begin(expected);
  }

  /// Applies the erasure to all its entries or to none, and gives how many changed. Waits like
  /// `beginBatch`. After a failure the name may or may not be gone, and it is safe to try again.
  virtual absl::StatusOr<std::uint64_t> forget(const NameErasure& erasure) = 0;

  /// A store that servers share calls `wake` when `state` may have changed, and every second. It
  /// runs on the store's thread and must not block. Null ends the calls, before this returns.
  virtual void onChange(const std::function<void()>& /*wake*/) {}

 private:
  virtual absl::StatusOr<std::unique_ptr<LogBatch>> begin(std::span<const RequestKey> expected) = 0;
};

/// The page that `read` gives after a cursor, or DATA_LOSS if it does not follow that cursor. A
/// store checks a page against its own rows, but not against what its reader has.
absl::StatusOr<LogPage> readAfter(
    const core::LogCursor& cursor, std::uint64_t last,
    const std::function<absl::StatusOr<LogPage>(std::uint64_t, std::uint64_t)>& read);

/// A failure of a database. Its message is `cause`, which anyone may see. The database's own words
/// can name hosts, roles and tables, so they travel apart, as `detail`.
absl::Status storeFailure(absl::StatusCode code, absl::string_view cause, absl::string_view detail);
/// For operators: the status with any such detail in place of its message.
absl::Status withDetail(const absl::Status& status);

/// The error for an entry that the store cannot give back.
absl::Status damagedEntry(std::uint64_t sequence, const std::string& cause);
absl::Status missingErasure(std::uint64_t number);

/// The time for a new entry, since the Unix epoch.
std::int64_t nowMicroseconds();

/// An id for a new world.
std::uint64_t randomWorldId();

}  // namespace voxelforge::server
