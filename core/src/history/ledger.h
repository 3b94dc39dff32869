// Which entries a rollback can name, and what rollbacks have done to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/internal/paging.h"

namespace VoxelForgeCore::detail {

/// What a rollback leaves on an entry: from `sequence` on, `namedCount` active rollbacks name it.
struct Mark {
  std::uint64_t sequence{};
  int namedCount{};
  /// That rollback names the entry itself, and not only a rollback of it.
  bool isNamed{};
};

/// Consecutive entries that are alike. A rollback is always alone in its piece.
struct LedgerPiece {
  SequenceRange range;
  EntryRun::Kind kind{};
  /// A rollback has depth 1 if it names no other rollback.
  int depth{};
  int namedCount{};
};

struct LedgerRollback {
  std::uint64_t sequence{};
  int depth{};
};

/// What a ledger or a saved page has on a range of entries. It points into its source, and may
/// reach beyond the range. Each list is in rising order.
struct LedgerExcerpt {
  struct Run {
    SequenceRange entries;
    std::span<const Mark> marks;
  };

  SequenceRange range;
  std::span<const SequenceRange> transactions;
  std::span<const LedgerRollback> rollbacks;
  /// Each has an entry in the range.
  std::vector<Run> runs;
};

/// Holds ranges, so its size goes by the rollbacks and not by the entries that they name. It may
/// hold any part of a log. For one thread at a time.
class Ledger {
 public:
  // Transactions and rollbacks come in order, and so do the marks of any one entry.
  void addTransactions(const SequenceRange& entries);
  void addRollback(std::uint64_t sequence, int depth);
  void mark(const SequenceRange& entries, const Mark& mark);
  /// Copies what the sequences in (after, last] added to the excerpt's range.
  void addFrom(const LedgerExcerpt& excerpt, std::uint64_t after, std::uint64_t last);

  LedgerExcerpt excerpt(const SequenceRange& range) const;
  /// Oldest first.
  std::span<const Mark> marksOf(std::uint64_t entry) const;
  /// They cover the range, in order, with the counts of the newest marks.
  std::vector<LedgerPiece> piecesIn(const SequenceRange& range) const;
  /// The sequence of the last rollback that left a mark, or 0.
  std::uint64_t newestMark() const;
  /// The entries that have marks after a sequence.
  SequenceSet markedAfter(std::uint64_t sequence) const;

  std::size_t bytes() const;
  /// For a LedgerPage.
  std::string encode() const;

 private:
  struct MarkedRun {
    std::uint64_t last{};
    std::vector<Mark> marks;
  };
  using Runs = std::map<std::uint64_t, MarkedRun>;

  /// The first that holds the entry or lies past it.
  Runs::const_iterator runFrom(std::uint64_t entry) const;
  /// Leaves no run that holds both this entry and the one before it.
  void splitAt(std::uint64_t entry);

  SequenceSet transactions_;
  std::vector<LedgerRollback> rollbacks_;
  /// By their first entries.
  Runs runs_;
  std::size_t markCount_ = 0;
};

}  // namespace VoxelForgeCore::detail
