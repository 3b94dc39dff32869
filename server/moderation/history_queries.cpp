#include "server/moderation/history_queries.h"

#include <algorithm>

#include "server/base/checks.h"
#include "server/history/entry_reading.h"
#include "server/history/history_search.h"

namespace voxelforge::server {
namespace {

absl::StatusOr<core::WorldView> checkedView(const Timeline& timeline, const HistoryQuery& query) {
  if (absl::Status status = checkFilter(query.filter); !status.ok()) {
    return status;
  }
  return timeline.view(query.read);
}

/// Looks up the kinds of entries, which must be asked for in rising order of sequence. It fetches
/// many from the view at a time.
class EntryKinds {
 public:
  explicit EntryKinds(const core::WorldView& view) : view_(view) {}

  const core::EntryRun& at(std::uint64_t sequence) {
    constexpr std::uint64_t kEntriesAtOnce = 1024;
    if (runs_.empty() || runs_.back().range.last < sequence) {
      runs_ = core::Paging::runsIn(view_, {sequence, sequence + kEntriesAtOnce - 1});
    }
    return *std::ranges::partition_point(
        runs_, [&](const core::EntryRun& run) { return run.range.last < sequence; });
  }

 private:
  const core::WorldView& view_;
  std::vector<core::EntryRun> runs_;
};

bool isRevising(const core::WorldView& view, std::uint64_t sequence) {
  return view.countRevising({sequence, sequence}) > 0;
}

/// Whether the filter names a revision explicitly. A revision changes the whole world, so it is
/// never chosen by author, time or place, or by a range that holds other entries too.
bool namesRevision(const core::WorldView& view, const core::EditFilter& filter,
                   std::uint64_t sequence) {
  const auto range =
      std::ranges::lower_bound(filter.sequences, sequence, {}, &core::SequenceRange::last);
  return range != filter.sequences.end() &&
         view.countRevising(*range) > range->last - range->first && filter.authors.empty() &&
         !filter.sinceMicroseconds && !filter.untilMicroseconds;
}

bool choosesRollback(const Timeline& timeline, const core::WorldView& view,
                     const core::EditFilter& filter) {
  HistorySearch search(timeline, view, filter);
  EntryKinds kinds(view);
  while (const std::optional<std::uint64_t> sequence = search.next()) {
    const core::EntryRun& run = kinds.at(*sequence);
    if (run.kind == core::EntryRun::Kind::rollback && run.isActive &&
        !isRevising(view, *sequence)) {
      return true;
    }
  }
  return false;
}

/// Keeps the sequences that are in a set. They must rise, and an empty set keeps them all.
core::SequenceSet within(const core::SequenceSet& set, std::span<const std::uint64_t> sequences) {
  core::SequenceSet result;
  for (const std::uint64_t sequence : sequences) {
    if (set.empty() || core::holdsSequence(set, sequence)) {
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
  HistorySearch search(timeline, *view, filter, order, query.after);
  std::vector<std::uint64_t> sequences;
  std::optional<std::uint64_t> further = search.next();
  for (; further && sequences.size() < pageSize; further = search.next()) {
    sequences.push_back(*further);
  }
  absl::StatusOr<LogPage> page = sequences.empty() ? LogPage() : timeline.entryReader()(sequences);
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
  const bool takesAll =
      !query.filter.sequences.empty() && choosesRollback(timeline, *view, query.filter);

  RollbackPreview preview{.sequence = view->sequence()};
  HistorySearch search(timeline, *view, query.filter, Order::oldestFirst, query.after);
  EntryKinds kinds(*view);
  while (const std::optional<std::uint64_t> sequence = search.next()) {
    const core::EntryRun& run = kinds.at(*sequence);
    bool isChosen = takesAll ? run.kind != core::EntryRun::Kind::other
                             : run.kind == core::EntryRun::Kind::transaction && run.isActive;
    if (isRevising(*view, *sequence)) {
      isChosen = namesRevision(*view, query.filter, *sequence) && run.isActive;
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
  absl::StatusOr<RollbackYields> yields = yieldsOf(*effect, timeline.entryReader());
  if (!yields.ok()) {
    return yields.status();
  }
  preview.yields = std::move(yields->yields);
  preview.collapseYields = std::move(yields->collapseYields);
  preview.revertedCount = core::countSequences(effect->reverted);
  preview.restoredCount = core::countSequences(effect->restored);
  return preview;
}

}  // namespace voxelforge::server
