#include "history/history_reader.h"

#include <algorithm>
#include <ranges>

namespace VoxelForgeCore::detail {
namespace {

/// Whether an entry with these marks is active at `sequence`. Empty if it had no mark by then.
std::optional<bool> isActiveBy(std::span<const Mark> marks, std::uint64_t sequence) {
  const auto later = std::ranges::upper_bound(marks, sequence, {}, &Mark::sequence);
  return later == marks.begin() ? std::nullopt : std::optional(std::prev(later)->namedCount == 0);
}

}  // namespace

bool ActivityReader::isActive(std::uint64_t entry) {
  for (const std::shared_ptr<RecentHistory>& stretch : std::views::reverse(history_.recent)) {
    if (stretch->hasMarks) {
      const std::shared_lock lock(stretch->ledgerMutex);
      if (const std::optional<bool> verdict =
              isActiveBy(stretch->ledger.marksOf(entry), sequence_)) {
        return *verdict;
      }
    }
  }
  const std::uint64_t block = entry / kLedgerBlockEntries;
  if (entry == 0 || entry > history_.pagedUpTo() || history_.archive->newestMarks[block] == 0) {
    return true;
  }
  if (!ledger_ || block_ != block) {
    ledger_ = history_.savedLedger(block, history_.archive->newestMarks[block]);
    block_ = block;
  }
  return isActiveBy(ledger_->marksOf(entry), sequence_).value_or(true);
}

bool isFlippedBetween(const EditHistory& history, std::uint64_t one, std::uint64_t other,
                      const BoxQ& box, std::uint64_t newest) {
  EventReader<Flip> flips(history, greater(one, other));
  return std::ranges::any_of(flips.find(box, lesser(one, other)),
                             [&](const Flip* flip) { return flip->oldestFlipped <= newest; });
}

std::vector<BoxQ> reachesChanged(const EditHistory& history, std::uint64_t one, std::uint64_t other,
                                 const BoxQ& box) {
  const auto [earlier, later] = std::minmax(one, other);
  std::vector<BoxQ> reaches;
  EventReader<Flip> flips(history, later);
  for (const Flip* flip : flips.find(box, earlier)) {
    if (flip->oldestFlipped <= earlier) {
      reaches.push_back(flip->box);
    }
  }
  EventReader<IndexedBrush> brushes(history, later);
  for (const IndexedBrush* indexed : brushes.find(box, earlier)) {
    reaches.push_back(indexed->reach());
  }
  return reaches;
}

}  // namespace VoxelForgeCore::detail
