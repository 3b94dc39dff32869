#include "server/moderation/history_queries.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "server/base/checks.h"
#include "server/history/history_search.h"

namespace voxelforge::server {
namespace {

absl::StatusOr<core::WorldView> checkedView(const Timeline& timeline, const HistoryQuery& query) {
  absl::Status status =
      checkRange("filter.authors: their number", query.filter.authors.size(), 0, kMaxFilterAuthors);
  if (query.filter.box) {
    status.Update(checkBox("filter.box", *query.filter.box));
  }
  if (!status.ok()) {
    return status;
  }
  return timeline.view(query.read);
}

/// The first page of the entries at some sequences, which all rise or all fall.
absl::StatusOr<LogPage> readEach(const Timeline& timeline, std::span<const std::uint64_t> sequences,
                                 Order order) {
  // A read gives its first page, so one that is wanted last entry first is kept short.
  const std::size_t longestRun = order == Order::oldestFirst ? kMaxPageEntries : 32;
  const auto isGap = [](std::uint64_t one, std::uint64_t next) {
    return one + 1 != next && one != next + 1;
  };
  LogPage result;
  while (!sequences.empty()) {
    const auto run = sequences.first(std::min(sequences.size(), longestRun));
    const auto gap = std::ranges::adjacent_find(run, isGap);
    const auto [first, last] = std::minmax(run.front(), gap == run.end() ? run.back() : *gap);
    std::vector<SharedEntry> entries;
    do {
      const absl::StatusOr<LogPage> page = timeline.read(first - 1 + entries.size(), last);
      if (!page.ok()) {
        return page.status();
      }
      std::ranges::copy(page->entries(), std::back_inserter(entries));
    } while (order == Order::newestFirst && entries.back()->sequence < last);
    if (order == Order::newestFirst) {
      std::ranges::reverse(entries);
    }
    for (const SharedEntry& entry : entries) {
      if (!result.add(entry)) {
        return result;
      }
    }
    sequences = sequences.subspan(entries.size());
  }
  return result;
}

bool isRevising(const core::WorldView& view, std::uint64_t sequence) {
  return view.countRevising({sequence, sequence}) > 0;
}

/// A revision changes the whole world, so no author, time, place or wider range chooses one.
bool namesRevision(const core::WorldView& view, const core::EditFilter& filter,
                   std::uint64_t sequence) {
  const auto range =
      std::ranges::lower_bound(filter.sequences, sequence, {}, &core::SequenceRange::last);
  return range != filter.sequences.end() &&
         view.countRevising(*range) > range->last - range->first && filter.authors.empty() &&
         !filter.sinceMicroseconds && !filter.untilMicroseconds;
}

bool choosesRollback(const History& history, const core::WorldView& view,
                     const core::EditFilter& filter) {
  HistorySearch search(history, view, filter);
  while (const std::optional<std::uint64_t> sequence = search.next()) {
    if (history.kindOf(*sequence) == History::Kind::rollback && view.isActive(*sequence) &&
        !isRevising(view, *sequence)) {
      return true;
    }
  }
  return false;
}

/// Those of some rising sequences that are in a set, where an empty set stands for all.
core::SequenceSet within(const core::SequenceSet& set, std::span<const std::uint64_t> sequences) {
  core::SequenceSet result;
  for (const std::uint64_t sequence : sequences) {
    const auto range = std::ranges::lower_bound(set, sequence, {}, &core::SequenceRange::last);
    if (set.empty() || (range != set.end() && range->first <= sequence)) {
      core::appendSequence(result, sequence);
    }
  }
  return result;
}

}  // namespace

absl::StatusOr<HistoryPage> listHistory(const Timeline& timeline, const HistoryQuery& query,
                                        Order order, std::size_t pageSize) {
  const absl::StatusOr<core::WorldView> view = checkedView(timeline, query);
  if (!view.ok()) {
    return view.status();
  }
  pageSize = pageSize == 0 ? kMaxPageEntries : std::min(pageSize, kMaxPageEntries);
  core::EditFilter filter = query.filter;
  if (query.rollbacksOf != 0) {
    filter.sequences = within(filter.sequences, view->rollbacksOf(query.rollbacksOf));
    if (filter.sequences.empty()) {
      return HistoryPage{.endSequence = view->sequence()};
    }
  }
  HistorySearch search(timeline.history(), *view, filter, order, query.after);
  std::vector<std::uint64_t> sequences;
  std::optional<std::uint64_t> further = search.next();
  for (; further && sequences.size() < pageSize; further = search.next()) {
    sequences.push_back(*further);
  }
  absl::StatusOr<LogPage> page = readEach(timeline, sequences, order);
  if (!page.ok()) {
    return page.status();
  }

  HistoryPage result{.page = *std::move(page), .endSequence = view->sequence()};
  const std::vector<SharedEntry>& entries = result.page.entries();
  for (const SharedEntry& entry : entries) {
    if (!view->isActive(entry->sequence)) {
      result.rolledBack.push_back(entry->sequence);
    }
  }
  if (further || entries.size() < sequences.size()) {
    result.next = entries.back()->sequence;
  }
  return result;
}

absl::StatusOr<RollbackPreview> previewRollback(const Timeline& timeline,
                                                const HistoryQuery& query) {
  const absl::StatusOr<core::WorldView> view = checkedView(timeline, query);
  if (!view.ok()) {
    return view.status();
  }
  const History& history = timeline.history();
  const bool takesAll =
      !query.filter.sequences.empty() && choosesRollback(history, *view, query.filter);

  RollbackPreview preview{.sequence = view->sequence()};
  HistorySearch search(history, *view, query.filter, Order::oldestFirst, query.after);
  while (const std::optional<std::uint64_t> sequence = search.next()) {
    const History::Kind kind = history.kindOf(*sequence);
    bool isChosen = takesAll ? kind != History::Kind::other
                             : kind == History::Kind::brushes && view->isActive(*sequence);
    if (isRevising(*view, *sequence)) {
      isChosen = namesRevision(*view, query.filter, *sequence) && view->isActive(*sequence);
    }
    if (isChosen) {
      core::appendSequence(preview.entries, *sequence);
    }
    if (preview.entries.size() > core::kMaxRollbackRanges) {
      preview.entries.pop_back();
      preview.more = true;
      break;
    }
  }
  if (preview.entries.empty()) {
    return preview;
  }
  std::string error;
  const std::optional<core::RollbackEffect> effect = view->previewRollback(preview.entries, error);
  if (!effect) {
    return absl::InvalidArgumentError(error);
  }
  preview.yields = history.yieldsOf(*effect);
  preview.revertedCount = core::countSequences(effect->reverted);
  preview.restoredCount = core::countSequences(effect->restored);
  return preview;
}

AuthorPage listAuthors(const History& history, const std::string& containing,
                       const std::string& after) {
  constexpr int kMaxTries = 65'536;
  const std::string wanted = absl::AsciiStrToLower(containing);
  AuthorPage page{.next = after};
  for (int tries = 0; tries < kMaxTries && page.authors.size() < kMaxFilterAuthors; ++tries) {
    page.next = history.authorAfter(*page.next);
    if (page.next->empty()) {
      page.next.reset();
      break;
    }
    if (absl::StrContains(absl::AsciiStrToLower(*page.next), wanted)) {
      page.authors.push_back(*page.next);
    }
  }
  return page;
}

}  // namespace voxelforge::server
