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

#include "server/log/store.h"

namespace voxelforge::server {

enum class Order { oldestFirst, newestFirst };

/// The first of some sorted sequences that a walk from `start` comes to, which may be `start`
/// itself. 0 if there is none.
std::uint64_t seek(std::span<const std::uint64_t> sorted, std::uint64_t start, Order order);

/// Each entry's kind, time, author and yields, in about 40 bytes. Places are in the core's index.
/// Thread-safe. A sequence must be that of an entry which was added.
class History {
 public:
  enum class Kind : std::uint8_t { brushes, rollback, other };

  /// Takes the log's next entry, whose time is not before that of the last.
  void add(const core::LogEntry& entry);
  /// Leaves some entries with no author. They may come in any order, and more than once.
  void eraseAuthors(std::vector<std::uint64_t> sequences);

  Kind kindOf(std::uint64_t sequence) const;
  /// How many entries were made before a time.
  std::uint64_t countBefore(std::int64_t timeMicroseconds) const;
  /// As `seek`, among an author's entries.
  std::uint64_t seekAuthor(const std::string& author, std::uint64_t start, Order order) const;
  /// False only if no entry has the name, as its author or in a claim or ban.
  bool mayHoldName(const std::string& name) const;
  /// The yields of what a rollback restores, less those of what it reverts.
  core::Yields yieldsOf(const core::RollbackEffect& effect) const;

 private:
  struct Record {
    std::int64_t timeMicroseconds;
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
  std::deque<Volume> volumes_;
  std::map<std::string, std::vector<std::uint64_t>> sequencesByAuthor_;
  /// Of the names in claims and bans. Hashes need not be erased.
  std::set<std::size_t> nameHashes_;
};

}  // namespace voxelforge::server
