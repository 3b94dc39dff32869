#include "edit/edit_history.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "json/reader.h"

namespace VoxelForgeCore::detail {

int EditHistory::Record::namedCountAt(std::uint64_t viewSequence) const {
  const Mark* mark = newestMark.load(std::memory_order_acquire);
  while (mark != nullptr && mark->sequence > viewSequence) {
    mark = mark->older;
  }
  return mark != nullptr ? mark->namedCount : 0;
}

const EditHistory::Record* EditHistory::find(std::uint64_t sequence) const {
  const std::size_t record = records_.lowerBound(sequence);
  const bool isThere = record < records_.size() && records_[record].sequence == sequence;
  return isThere ? &records_[record] : nullptr;
}

template <typename Visit>
void EditHistory::forEachRecord(const SequenceSet& set, Visit visit) const {
  for (const auto& [first, last] : set) {
    for (std::size_t record = records_.lowerBound(first);
         record < records_.size() && records_[record].sequence <= last; ++record) {
      visit(record);
    }
  }
}

template <typename Visit>
void EditHistory::forEachBrush(const Record& transaction, Visit visit) {
  for (const IndexedBrush* indexed = transaction.lastBrush;
       indexed != nullptr && indexed->sequence == transaction.sequence;
       indexed = indexed->previous) {
    visit(indexed->brush);
  }
}

int EditHistory::depthOf(const SequenceSet& named) const {
  int deepest = 0;
  forEachRecord(named, [&](std::size_t record) {
    if (const AppliedRollback* rollback = records_[record].rollback) {
      deepest = greater(deepest, rollback->depth);
    }
  });
  return deepest + 1;
}

/// A rollback names only earlier entries, so going from the newest down settles each record once.
std::vector<EditHistory::Change> EditHistory::changesBy(const SequenceSet& named,
                                                        std::uint64_t sequence) const {
  // By how much the step in the count of names differs just below each record.
  std::map<std::size_t, int, std::greater<>> edges;
  const auto addStep = [&](const SequenceSet& set, int step) {
    for (const auto& [first, last] : set) {
      edges[records_.lowerBound(last + 1)] += step;
      edges[records_.lowerBound(first)] -= step;
    }
  };
  addStep(named, 1);
  std::vector<Change> changes;
  int step = 0;
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    step += edge->second;
    for (std::size_t record = edge->first; step != 0 && record > std::next(edge)->first;) {
      --record;
      const int before = records_[record].namedCountAt(sequence);
      const bool flips = before == 0 || before + step == 0;
      changes.push_back({record, before + step, flips});
      if (const AppliedRollback* under = records_[record].rollback; flips && under != nullptr) {
        // Its edges go in after this loop's place, so it comes to them.
        addStep(under->named, before == 0 ? -1 : 1);
      }
    }
  }
  std::ranges::reverse(changes);
  return changes;
}

void EditHistory::mark(Record& record, std::uint64_t sequence, int namedCount) {
  const Mark* newest = record.newestMark.load(std::memory_order_relaxed);
  if (newest == nullptr || newest->sequence != sequence) {
    marks_.push_back({sequence, namedCount, newest});
    record.newestMark.store(&marks_.back(), std::memory_order_release);
  }
}

void EditHistory::countThinRock(std::uint64_t sequence, const Brush& brush, int sign) {
  if (ThinRock::mayBuild(brush.operation())) {
    thinRock_.add(sequence, brush.description(), sign);
  }
}

void EditHistory::addTransaction(std::uint64_t sequence, std::uint64_t digest,
                                 std::span<const Brush> brushes) {
  records_.append([&](Record& record) {
    record.sequence = sequence;
    record.digest = digest;
    for (const Brush& brush : brushes) {
      record.lastBrush = &index_.add(sequence, records_.size(), brush);
      countThinRock(sequence, brush, 1);
    }
  });
}

void EditHistory::addRollback(std::uint64_t sequence, const SequenceSet& named) {
  AppliedRollback rollback{sequence, named, depthOf(named)};
  for (const Change& change : changesBy(named, sequence)) {
    Record& record = records_[change.record];
    mark(record, sequence, change.namedCount);
    if (change.flips && record.rollback == nullptr) {
      rollback.flipped.push_back(change.record);
      forEachBrush(record, [&](const Brush& brush) {
        rollback.reach = brush.reach().joined(rollback.reach.value_or(brush.reach()));
        countThinRock(sequence, brush, change.namedCount > 0 ? -1 : 1);
      });
    }
  }
  // Naming both a record and a rollback of it leaves its count alone, but `rollbacksOf` must know.
  for (const auto& [first, last] : rollback.depth > 1 ? named : SequenceSet()) {
    const std::size_t end = records_.lowerBound(last + 1);
    for (std::size_t index = records_.lowerBound(first); index < end; ++index) {
      mark(records_[index], sequence, records_[index].namedCountAt(sequence));
    }
  }
  rollbacks_.append([&](AppliedRollback& next) { next = std::move(rollback); });
  records_.append([&](Record& record) {
    record.sequence = sequence;
    record.rollback = &rollbacks_[rollbacks_.size() - 1];
  });
}

std::optional<std::uint64_t> EditHistory::digestOf(std::uint64_t entry) const {
  const Record* record = find(entry);
  if (record == nullptr || record->rollback != nullptr) {
    return std::nullopt;
  }
  return record->digest;
}

bool EditHistory::isActive(std::uint64_t entry, std::uint64_t sequence) const {
  const Record* record = find(entry);
  return record == nullptr || record->namedCountAt(sequence) == 0;
}

std::vector<std::uint64_t> EditHistory::rollbacksOf(std::uint64_t entry,
                                                    std::uint64_t sequence) const {
  std::vector<std::uint64_t> found;
  const Record* record = find(entry);
  const Mark* next = record ? record->newestMark.load(std::memory_order_acquire) : nullptr;
  for (; next != nullptr; next = next->older) {
    if (next->sequence <= sequence && isActive(next->sequence, sequence)) {
      const SequenceSet& named = find(next->sequence)->rollback->named;
      const auto range = std::ranges::lower_bound(named, entry, {}, &SequenceRange::last);
      if (range != named.end() && range->first <= entry) {
        found.push_back(next->sequence);
      }
    }
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<EditBrush> EditHistory::brushesChangedBy(std::uint64_t entry) const {
  std::vector<EditBrush> brushes;
  const auto add = [&](const Brush& brush) { brushes.push_back(brush.description()); };
  const Record* record = find(entry);
  if (record != nullptr && record->rollback != nullptr) {
    for (const std::size_t transaction : std::views::reverse(record->rollback->flipped)) {
      forEachBrush(records_[transaction], add);
    }
  } else if (record != nullptr) {
    forEachBrush(*record, add);
  }
  std::ranges::reverse(brushes);
  return brushes;
}

std::vector<std::uint64_t> EditHistory::transactionsIn(const BoxQ& box,
                                                       std::uint64_t sequence) const {
  std::vector<std::uint64_t> sequences;
  for (const IndexedBrush* indexed : index_.find(box, sequence)) {
    if (sequences.empty() || sequences.back() != indexed->sequence) {
      sequences.push_back(indexed->sequence);
    }
  }
  return sequences;
}

bool EditHistory::isActive(const IndexedBrush& brush, std::uint64_t sequence) const {
  // Most worlds have no rollback, and the record would be a cache miss.
  return brush.sequence <= sequence &&
         (rollbacks_.size() == 0 || records_[brush.transaction].namedCountAt(sequence) == 0);
}

std::vector<BoxQ> EditHistory::reachesFlipped(std::uint64_t one, std::uint64_t other,
                                              const BoxQ& box, std::uint64_t newest,
                                              std::size_t most) const {
  std::vector<BoxQ> reaches;
  const std::size_t end = rollbacks_.lowerBound(greater(one, other) + 1);
  for (std::size_t index = rollbacks_.lowerBound(lesser(one, other) + 1); index < end; ++index) {
    const AppliedRollback& rollback = rollbacks_[index];
    if (!rollback.reach || !rollback.reach->meets(box)) {
      continue;
    }
    for (const std::size_t transaction : rollback.flipped) {
      if (reaches.size() >= most || records_[transaction].sequence > newest) {
        break;
      }
      forEachBrush(records_[transaction], [&](const Brush& brush) {
        if (brush.reach().meets(box)) {
          reaches.push_back(brush.reach());
        }
      });
    }
  }
  return reaches;
}

bool EditHistory::isChangedBetween(std::uint64_t one, std::uint64_t other, const BoxQ& box,
                                   std::uint64_t newest) const {
  return !reachesFlipped(one, other, box, newest, 1).empty();
}

std::vector<BoxQ> EditHistory::reachesChanged(std::uint64_t one, std::uint64_t other,
                                              const BoxQ& box) const {
  const std::uint64_t earlier = lesser(one, other);
  std::vector<BoxQ> reaches = reachesFlipped(one, other, box, earlier, SIZE_MAX);
  for (const IndexedBrush* indexed : index_.find(box, greater(one, other), earlier)) {
    reaches.push_back(indexed->brush.reach());
  }
  return reaches;
}

RollbackEffect EditHistory::preview(const SequenceSet& named, std::uint64_t sequence) const {
  const auto refuse = [](std::uint64_t entry, const std::string& cause) {
    throw InputError("rollback.entries", "entry " + std::to_string(entry) + " " + cause);
  };
  for (const auto& [first, last] : named) {
    if (last > sequence) {
      refuse(last, "is past the end of the log, which is " + std::to_string(sequence));
    }
    std::size_t record = records_.lowerBound(first);
    for (std::uint64_t entry = first; entry <= last; ++entry, ++record) {
      if (record >= records_.size() || records_[record].sequence != entry) {
        refuse(entry, "holds neither brushes nor a rollback nor a revision");
      }
      const AppliedRollback* rollback = records_[record].rollback;
      if (rollback != nullptr && rollback->depth >= kMaxRollbackDepth) {
        refuse(entry, "ends a chain of " + std::to_string(kMaxRollbackDepth) +
                          " rollbacks of rollbacks, which is the limit");
      }
    }
  }
  RollbackEffect effect;
  for (const Change& change : changesBy(named, sequence)) {
    if (const Record& record = records_[change.record];
        change.flips && record.rollback == nullptr) {
      appendSequence(change.namedCount > 0 ? effect.reverted : effect.restored, record.sequence);
    }
  }
  return effect;
}

}  // namespace VoxelForgeCore::detail
