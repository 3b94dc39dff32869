#include "history/history_saving.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace VoxelForgeCore::detail {
namespace {

template <typename Event>
void extendTree(TreeRoot<Event>& root, const EditHistory& history, std::uint64_t savedSequence,
                std::vector<HistoryPageBytes>& pages) {
  std::vector<EncodedEvent> events;
  for (const std::shared_ptr<RecentHistory>& stretch : history.recent) {
    for (const auto& entry : stretch->index<Event>().entries()) {
      if (entry.event.sequence > savedSequence) {
        events.push_back(EncodedEvent::of(entry.event));
      }
    }
  }
  std::ranges::move(growTree(Event::kTree, root, events, history.pages->source(), savedSequence),
                    std::back_inserter(pages));
}

/// The blocks with entries in (after, last], and those that have been marked since.
std::set<std::uint64_t> blocksChanged(const EditHistory& history, std::uint64_t after,
                                      std::uint64_t last) {
  std::vector<SequenceRange> ranges{{after + 1, last}};
  for (const std::shared_ptr<RecentHistory>& stretch : history.recent) {
    std::ranges::copy(stretch->ledger.markedAfter(after), std::back_inserter(ranges));
  }
  std::set<std::uint64_t> blocks;
  for (const SequenceRange& range : ranges) {
    for (std::uint64_t block = range.first / kLedgerBlockEntries;
         block <= range.last / kLedgerBlockEntries; ++block) {
      blocks.insert(block);
    }
  }
  return blocks;
}

void extendLedger(Archive& archive, const EditHistory& history, std::uint64_t sequence,
                  std::vector<HistoryPageBytes>& pages) {
  const std::size_t savedCount = archive.newestMarks.size();
  archive.newestMarks.resize(sequence / kLedgerBlockEntries + 1);
  for (const std::uint64_t block : blocksChanged(history, archive.sequence, sequence)) {
    const std::string key = Archive::ledgerKey(block);
    const SequenceRange entries = Archive::entriesOfBlock(block);
    Ledger ledger;
    if (block < savedCount) {
      // Another server may have saved later entries in this page. They are left out, so that this
      // save stays consistent up to the point where it is refused.
      const LedgerPage saved = LedgerPage::decode(
          history.pages->source().readPages({&key, 1}, archive.sequence).front());
      ledger.addFrom(saved.excerpt(entries), 0, archive.sequence);
    }
    for (const std::shared_ptr<RecentHistory>& stretch : history.recent) {
      ledger.addFrom(stretch->ledger.excerpt(entries), archive.sequence, sequence);
    }
    archive.newestMarks[block] = ledger.newestMark();
    pages.push_back({key, ledger.encode()});
  }
}

}  // namespace

std::vector<HistoryPageBytes> extendArchive(Archive& archive, const EditHistory& history,
                                            std::uint64_t sequence) {
  std::vector<HistoryPageBytes> pages;
  std::apply([&](auto&... roots) { (extendTree(roots, history, archive.sequence, pages), ...); },
             archive.roots);
  extendLedger(archive, history, sequence, pages);
  archive.sequence = sequence;
  return pages;
}

}  // namespace VoxelForgeCore::detail
