// What the server knows of every entry without reading the store.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "server/log/store.h"

namespace voxelforge::server {

enum class Order { oldestFirst, newestFirst };

/// Since the Unix epoch, with both ends included.
struct Period {
  bool meets(const Period& other) const {
    return firstMicroseconds <= other.lastMicroseconds &&
           other.firstMicroseconds <= lastMicroseconds;
  }

  std::int64_t firstMicroseconds{};
  std::int64_t lastMicroseconds{};
};

/// The first of some sorted sequences that a walk from `start` comes to, which may be `start`
/// itself. 0 if there is none.
std::uint64_t seek(std::span<const std::uint64_t> sorted, std::uint64_t start, Order order);

/// Each entry's kind, time, chain, author and yields, in about 48 bytes. Places are in the core's
/// index. Thread-safe. A sequence must be that of an entry which was added.
class History {
 public:
  enum class Kind : std::uint8_t { brushes, rollback, other };

  /// Takes the log's next entry.
  void add(const core::LogEntry& entry);
  /// Leaves some entries with no author. They may come in any order, and more than once.
  void eraseAuthors(std::vector<std::uint64_t> sequences);

  Kind kindOf(std::uint64_t sequence) const;
  core::LogCursor cursorAt(std::uint64_t sequence) const;
  /// As `seek`, among the entries made in a period. Times need not rise with sequences, since a
  /// clock may have been wrong.
  std::uint64_t seekPeriod(const Period& period, std::uint64_t start, Order order) const;
  /// As `seek`, among an author's entries.
  std::uint64_t seekAuthor(const std::string& author, std::uint64_t start, Order order) const;
  /// The next name, in order, that is an entry's author. Empty after the last.
  std::string authorAfter(const std::string& previous) const;
  /// The name alone if it is an entry's author, and otherwise the few that are most like it.
  std::vector<std::string> authorsLike(const std::string& name) const;
  /// False only if no entry has the name, as its author or in a claim or ban.
  bool mayHoldName(const std::string& name) const;
  /// The yields of a rollback as the next entry of `view`, or why there can be no such rollback.
  absl::StatusOr<core::Yields> rollbackYields(const core::WorldView& view,
                                              const core::SequenceSet& entries) const;

  /// The yields of what a rollback restores, less those of what it reverts.
  core::Yields yieldsOf(const core::RollbackEffect& effect) const;

 private:
  struct Record {
    std::int64_t timeMicroseconds;
    std::uint64_t chain;
    /// Its volumes end here, and start where those of the record before it end.
    std::uint64_t volumesEnd : 56;
    Kind kind : 8;
  };

  /// The dug or the added part of a yield.
  struct Volume {
    std::uint64_t material : 8;
    std::uint64_t isAdded : 1;
    std::uint64_t count : 55;
  };

  mutable std::mutex mutex_;
  std::deque<Record> records_;
  /// A zone map: the period of each block of records, so that a search can pass over whole blocks.
  std::vector<Period> blockPeriods_;
  std::deque<Volume> volumes_;
  std::map<std::string, std::vector<std::uint64_t>> sequencesByAuthor_;
  /// Of the names in claims and bans. Hashes need not be erased.
  std::set<std::size_t> nameHashes_;
};

}  // namespace voxelforge::server
