// A world's transactions and rollbacks, and which of them are active at each sequence.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/rollback.h"
#include "edit/append_only.h"
#include "edit/assets.h"
#include "edit/bakes.h"
#include "edit/edit_index.h"
#include "edit/thin_rock.h"

namespace VoxelForgeCore::detail {

/// Only grows, like its index: a rollback removes nothing, but marks each record that it reaches
/// with its own sequence. One thread may add while any others read the past up to a sequence.
class EditHistory {
 public:
  /// Sequences must rise. A revision is added as a transaction with no brushes.
  void addTransaction(std::uint64_t sequence, std::uint64_t digest, std::span<const Brush> brushes);
  void addRollback(std::uint64_t sequence, const SequenceSet& named);

  /// Empty unless the entry is a transaction.
  std::optional<std::uint64_t> digestOf(std::uint64_t entry) const;
  bool isActive(std::uint64_t entry, std::uint64_t sequence) const;
  std::vector<std::uint64_t> rollbacksOf(std::uint64_t entry, std::uint64_t sequence) const;
  std::vector<EditBrush> brushesChangedBy(std::uint64_t entry) const;

  std::vector<std::uint64_t> transactionsIn(const BoxQ& box, std::uint64_t sequence) const;

  Assets& assets() { return assets_; }
  const Assets& assets() const { return assets_; }
  const ThinRock& thinRock() const { return thinRock_; }

  const EditIndex& index() const { return index_; }
  bool isActive(const IndexedBrush& brush, std::uint64_t sequence) const;
  /// Whether a rollback between two sequences, given in any order, changes a brush that reaches
  /// into the box and is no newer than `newest`.
  bool isChangedBetween(std::uint64_t one, std::uint64_t other, const BoxQ& box,
                        std::uint64_t newest) const;
  /// The reaches that meet the box, of all brushes in which the two sequences may differ.
  std::vector<BoxQ> reachesChanged(std::uint64_t one, std::uint64_t other, const BoxQ& box) const;
  /// Any thread may use them.
  Bakes& bakes() const { return bakes_; }

  /// Of a rollback that follows `sequence`. Throws InputError.
  RollbackEffect preview(const SequenceSet& named, std::uint64_t sequence) const;

 private:
  /// From `sequence` on, so many active rollbacks name a record.
  struct Mark {
    std::uint64_t sequence;
    int namedCount;
    const Mark* older;
  };

  struct AppliedRollback {
    std::uint64_t sequence{};
    SequenceSet named;
    /// 1 if it names no rollback.
    int depth{};
    /// The records of the transactions that it reverted or restored.
    std::vector<std::size_t> flipped;
    /// Around their brushes, if there are any.
    std::optional<BoxQ> reach;
  };

  /// A transaction or a rollback.
  struct Record {
    int namedCountAt(std::uint64_t viewSequence) const;

    std::uint64_t sequence{};
    std::uint64_t digest{};
    const IndexedBrush* lastBrush{};
    const AppliedRollback* rollback{};
    std::atomic<const Mark*> newestMark{};
  };

  /// What a rollback does to one record.
  struct Change {
    std::size_t record;
    int namedCount;
    bool flips;
  };

  const Record* find(std::uint64_t sequence) const;
  template <typename Visit>
  void forEachRecord(const SequenceSet& set, Visit visit) const;
  /// From the last to the first.
  template <typename Visit>
  static void forEachBrush(const Record& transaction, Visit visit);
  /// The reaches that meet the box, of the brushes that `isChangedBetween` looks for.
  std::vector<BoxQ> reachesFlipped(std::uint64_t one, std::uint64_t other, const BoxQ& box,
                                   std::uint64_t newest, std::size_t most) const;
  /// Does nothing if the record has a mark of this sequence already.
  void mark(Record& record, std::uint64_t sequence, int namedCount);
  void countThinRock(std::uint64_t sequence, const Brush& brush, int sign);
  int depthOf(const SequenceSet& named) const;
  /// In rising order.
  std::vector<Change> changesBy(const SequenceSet& named, std::uint64_t sequence) const;

  EditIndex index_;
  AppendOnly<Record> records_;
  AppendOnly<AppliedRollback> rollbacks_;
  /// Storage, which only the writer touches. Readers follow pointers from the records.
  std::deque<Mark> marks_;
  Assets assets_;
  ThinRock thinRock_;
  mutable Bakes bakes_;
};

}  // namespace VoxelForgeCore::detail
