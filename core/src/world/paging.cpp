#include "VoxelForgeCore/internal/paging.h"

#include "history/history_reader.h"
#include "history/history_saving.h"
#include "history/history_writer.h"
#include "history/rollback_plan.h"
#include "world/world_writer.h"

namespace VoxelForgeCore {

using namespace detail;

World Paging::create(ResolvedWorldSnapshot first, std::shared_ptr<HistorySource> source,
                     std::size_t cacheBytes) {
  World world(std::move(first));
  const std::size_t bakeBytes = cacheBytes / 3;
  world.edits_ = std::make_shared<const EditHistory>(
      EditHistory{.bakes = std::make_shared<detail::Bakes>(bakeBytes),
                  .pages = std::make_shared<PageCache>(std::move(source), cacheBytes - bakeBytes)});
  return world;
}

void Paging::open(World& world, std::string_view root) {
  EditHistory history = *world.edits_;
  history.archive = std::make_shared<const Archive>(Archive::decode(root));
  history.recent = {std::make_shared<RecentHistory>(history.archive->sequence)};
  world.sequence_ = history.archive->sequence;
  world.writer_->revisions->decode(history.archive->revisionBytes);
  world.edits_ = std::make_shared<const EditHistory>(std::move(history));
  world.followRevisions();
}

std::size_t Paging::bytesSinceCut(const World& world) {
  // Entries that leave nothing in the history count too. Otherwise a server might have to replay
  // any number of them when it starts.
  constexpr std::size_t kLeastEntryBytes = 128;
  const RecentHistory& stretch = *world.edits_->recent.back();
  return greater<std::size_t>(bytesOf(stretch),
                              kLeastEntryBytes * (world.sequence_ - stretch.after));
}

HistoryCut Paging::cut(World& world) {
  HistoryCut cut{world.view(), world.writer_->revisions->encode()};
  EditHistory history = *world.edits_;
  history.recent.push_back(std::make_shared<RecentHistory>(world.sequence_));
  world.edits_ = std::make_shared<const EditHistory>(std::move(history));
  return cut;
}

SavedPages Paging::save(const HistoryCut& cut, std::string_view savedRoot) {
  Archive archive = Archive::decode(savedRoot);
  std::vector<HistoryPageBytes> pages =
      extendArchive(archive, *cut.view.edits_, cut.view.sequence_);
  archive.revisionBytes = cut.revisionBytes;
  return {archive.encode(), std::move(pages)};
}

void Paging::release(World& world, std::string_view savedRoot, std::uint64_t sequence) {
  EditHistory history = *world.edits_;
  history.archive = std::make_shared<const Archive>(Archive::decode(savedRoot));
  const std::uint64_t last = lesser(sequence, history.archive->sequence);
  const auto isAhead = [&](const auto& stretch) { return stretch->after > last; };
  const auto kept = std::find_if(history.recent.begin() + 1, history.recent.end(), isAhead) - 1;
  if (kept != history.recent.begin()) {
    history.recent.erase(history.recent.begin(), kept);
    world.edits_ = std::make_shared<const EditHistory>(std::move(history));
  }
}

std::uint64_t Paging::pagedUpTo(const WorldView& view) { return view.edits_->pagedUpTo(); }

PagingUsage Paging::usage(const WorldView& view) {
  PagingUsage usage = view.edits_->pages ? view.edits_->pages->usage() : PagingUsage();
  usage.cachedBytes += view.edits_->bakes->bytes();
  return usage;
}

std::vector<EntryRun> Paging::runsIn(const WorldView& view, const SequenceRange& range) {
  const SequenceRange held{greater<std::uint64_t>(range.first, 1),
                           lesser(range.last, view.sequence_)};
  std::vector<EntryRun> runs;
  if (held.first <= held.last) {
    for (const LedgerPiece& piece : view.edits_->ledgerOf(held, view.sequence_).piecesIn(held)) {
      runs.push_back({piece.range, piece.kind, piece.namedCount == 0});
    }
  }
  return runs;
}

std::optional<std::vector<EditBrush>> Paging::brushesChangedAfter(const WorldView& view,
                                                                  std::uint64_t sequence,
                                                                  std::uint64_t most) {
  const EditHistory& history = *view.edits_;
  if (sequence < history.pagedUpTo()) {
    return std::nullopt;
  }
  std::vector<SequenceRange> changed;
  for (const auto& [range, kind, isActive] : runsIn(view, {sequence + 1, view.sequence_})) {
    if (kind == EntryRun::Kind::transaction) {
      changed.push_back(range);
    } else if (kind == EntryRun::Kind::rollback) {
      std::ranges::copy(
          RollbackPlan::of(history, history.namedBy(range.first), range.first - 1).flipped(),
          std::back_inserter(changed));
    }
  }
  changed = mergeRanges(std::move(changed));
  if (countSequences(changed) > most) {
    return std::nullopt;
  }
  std::vector<EditBrush> brushes;
  history.forEachBrush(changed,
                       [&](std::uint64_t, const EditBrush& brush) { brushes.push_back(brush); });
  return brushes;
}

}  // namespace VoxelForgeCore
