#include "history/edit_history.h"

#include <algorithm>

namespace VoxelForgeCore::detail {

const RecentHistory::Record* EditHistory::findRecent(std::uint64_t entry) const {
  for (const std::shared_ptr<RecentHistory>& stretch : recent) {
    const std::size_t index = stretch->records.lowerBound(entry);
    if (index < stretch->records.size() && stretch->records[index].sequence == entry) {
      return &stretch->records[index];
    }
  }
  return nullptr;
}

std::shared_ptr<const LedgerPage> EditHistory::savedLedger(std::uint64_t block,
                                                           std::uint64_t needed) const {
  return pages->get<LedgerPage>(Archive::ledgerKey(block),
                                {lesser(needed, pagedUpTo()), pagedUpTo(), pagedUpTo()},
                                LedgerPage::decode);
}

Ledger EditHistory::ledgerOf(const SequenceRange& entries, std::uint64_t sequence) const {
  Ledger ledger;
  const std::uint64_t lastSaved = std::min({entries.last, sequence, pagedUpTo()});
  for (std::uint64_t entry = greater<std::uint64_t>(entries.first, 1); entry <= lastSaved;) {
    const std::uint64_t block = entry / kLedgerBlockEntries;
    const std::uint64_t last = lesser(lastSaved, Archive::entriesOfBlock(block).last);
    const auto page = savedLedger(block, greater(last, archive->newestMarks[block]));
    ledger.addFrom(page->excerpt({entry, last}), 0, lesser(sequence, pagedUpTo()));
    entry = last + 1;
  }
  for (const std::shared_ptr<RecentHistory>& stretch : recent) {
    const std::shared_lock lock(stretch->ledgerMutex);
    ledger.addFrom(stretch->ledger.excerpt(entries), 0, sequence);
  }
  return ledger;
}

SequenceSet EditHistory::namedBy(std::uint64_t rollback) const {
  if (rollback > pagedUpTo()) {
    return findRecent(rollback)->named;
  }
  SequenceSet named;
  pages->source().readEntries({{rollback, rollback}}, [&](const LogEntry& entry) {
    named = actionAs<Rollback>(entry.request)->entries;
  });
  return named;
}

void EditHistory::forEachBrush(
    const SequenceSet& entries,
    const std::function<void(std::uint64_t, const EditBrush&)>& visit) const {
  SequenceSet saved;
  for (const auto& [first, last] : entries) {
    if (first <= pagedUpTo() && pagedUpTo() > 0) {
      saved.push_back({first, lesser(last, pagedUpTo())});
    }
  }
  if (!saved.empty()) {
    pages->source().readEntries(saved, [&](const LogEntry& entry) {
      for (const EditBrush& brush : entry.request.brushes) {
        visit(entry.sequence, brush);
      }
    });
  }

  std::vector<const Brush*> backwards;
  for (const std::shared_ptr<RecentHistory>& stretch : recent) {
    const AppendOnly<RecentHistory::Record>& records = stretch->records;
    for (const auto& [first, last] : entries) {
      for (std::size_t index = records.lowerBound(first);
           index < records.size() && records[index].sequence <= last; ++index) {
        const std::uint64_t sequence = records[index].sequence;
        for (const auto* entry = records[index].lastBrush;
             entry != nullptr && entry->event.sequence == sequence; entry = entry->previous) {
          backwards.push_back(&entry->event.brush);
        }
        for (; !backwards.empty(); backwards.pop_back()) {
          visit(sequence, backwards.back()->description());
        }
      }
    }
  }
}

}  // namespace VoxelForgeCore::detail
