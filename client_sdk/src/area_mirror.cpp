#include "area_mirror.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>
#include <utility>

#include "checks.h"
#include "describe.h"
#include "server/area/area_feed.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

absl::Status badArea(std::string_view cause) {
  return absl::DataLossError("the server sent a bad area: " + std::string(cause));
}

absl::Status checkUpdate(const AreaUpdate& update, bool isFirst) {
  if (const std::optional<AreaView>& view = update.view) {
    if (absl::Status status = checkView({view->viewpointsVoxels, view->lodCount, view->radius});
        !status.ok()) {
      return badArea(std::string(status.message()));
    }
  } else if (isFirst) {
    return badArea("it states no view");
  }
  const auto isSound = [](const AreaChange& change) {
    return isValidTile(change.key) && change.box.low.x <= change.box.high.x &&
           change.box.low.y <= change.box.high.y && change.box.low.z <= change.box.high.z;
  };
  return std::ranges::all_of(update.refined, isValidTile) &&
                 std::ranges::all_of(update.changes, isSound)
             ? absl::OkStatus()
             : badArea("no world has such a tile or box");
}

std::vector<TileKey> withRefined(std::vector<TileKey> cells, std::span<const TileKey> refined) {
  std::set<TileKey> split;
  for (TileKey key : refined) {
    while (key.lod < kMaxLod) {
      split.insert(key = parentTile(key));
    }
  }
  std::erase_if(cells, [&](const TileKey& key) { return split.contains(key); });
  cells.insert(cells.end(), refined.begin(), refined.end());
  std::ranges::sort(cells);
  return cells;
}

Asset cachedSegment(DiskCache& cache, const DiskCache::Shelf& shelf, const TileKey& key) {
  std::string damage;
  const std::optional<DiskCache::Entry> entry = cache.find(shelf, key);
  const std::optional<Asset> segment =
      entry ? Asset::fromBytes(entry->bytes, damage) : std::nullopt;
  return segment && segment->unpack(damage) ? *segment : Asset();
}

}  // namespace

AreaRequest AreaMirror::request(const AreaView& view, const StreamingSettings& defaults) {
  known_.clear();
  AreaRequest request{view};
  for (const TileKey& key : desiredTiles(view.viewpointsVoxels, settingsOf(view, defaults))) {
    const bool isCell = area_ && area_->layout->isDenseByCell.contains(key);
    if ((isCell && !isNewStream_) || known_.size() == server::kMaxKnownTiles) {
      continue;
    }
    const auto held = segments_.find(key);
    const Asset segment =
        held != segments_.end()
            ? held->second.front()
            : cachedSegment(cache_, {identity_.worldId, DiskCache::Kind::segment}, key);
    if (segment) {
      known_.emplace(key, segment);
      request.known.push_back({key, segment.hash()});
    }
  }
  return request;
}

absl::StatusOr<AreaNews> AreaMirror::apply(const AreaUpdate& update, Transport& connection,
                                           const std::stop_token& stop) {
  const bool isRevised = !area_ || update.revisedAt != area_->revisedAt;
  if (absl::Status status = checkUpdate(update, isNewStream_ || isRevised); !status.ok()) {
    return status;
  }
  const absl::StatusOr<ResolvedWorldSnapshot> snapshot =
      isRevised ? snapshotFor(update.revisedAt, connection, stop) : area_->world.snapshot();
  if (!snapshot.ok()) {
    return snapshot.status();
  }
  const std::shared_ptr<const AreaLayout> layout =
      layoutAfter(update, snapshot->configuration().streaming);
  // Most steps only append brushes, and their cost should not grow with the size of the view.
  const bool replaces = update.view || !update.cells.empty();
  absl::StatusOr<Segments> replaced = replaces ? segmentsAfter(update, *layout) : Segments();
  if (!replaced.ok()) {
    return replaced.status();
  }
  const bool rebuilds = isRevised || (replaces && *replaced != segments_);
  std::vector<Asset> added;
  if (rebuilds) {
    for (const auto& [key, parts] : *replaced) {
      added.insert(added.end(), parts.begin(), parts.end());
    }
  }
  std::ranges::transform(update.appended, std::back_inserter(added), &AreaCell::segment);
  const auto fetch = [&](std::uint64_t hash) { return connection.asset(hash, stop); };
  const AreaWorld::Collapses found =
      rebuilds ? world_.rebuild(*snapshot, added, fetch) : world_.append(added, fetch);
  if (!found.ok()) {
    return found.status();
  }

  AreaNews news{update.changes};
  if (update.view && !isRevised) {
    news.unwatched = unwatchedCells(*layout, *replaced);
  }
  if (isNewStream_ && area_ && area_->cursor == update.cursor) {
    std::erase_if(news.unwatched, [&](const TileKey& key) { return area_->layout->watches(key); });
  }
  if (replaces) {
    segments_ = *std::move(replaced);
  }
  for (const AreaCell& cell : update.appended) {
    segments_[cell.key].push_back(cell.segment);
  }
  for (const auto& [key, isDense, segment] : update.cells) {
    if (!segment.bytes().empty()) {
      cache_.keep({identity_.worldId, DiskCache::Kind::segment}, key, segment.hash(),
                  segment.bytes());
    }
  }
  area_ = std::make_shared<const Area>(Area{update.cursor, update.revisedAt, *world_.view(), layout,
                                            collapsesAfter(*found, rebuilds)});
  isNewStream_ = false;
  return news;
}

absl::Status AreaMirror::addPredicted(const Asset& stamp) {
  absl::Status status = world_.addPredicted(stamp);
  area_ = std::make_shared<const Area>(
      Area{area_->cursor, area_->revisedAt, *world_.view(), area_->layout, area_->collapses});
  return status;
}

absl::StatusOr<ResolvedWorldSnapshot> AreaMirror::snapshotFor(std::uint64_t revisedAt,
                                                              Transport& connection,
                                                              const std::stop_token& stop) const {
  absl::StatusOr<ResolvedWorldSnapshot> snapshot = connection.snapshotAt(revisedAt, stop);
  if (snapshot.ok() && revisedAt == 0 && snapshot->fingerprint() != identity_.fingerprint) {
    return absl::FailedPreconditionError("the server now holds other terrain");
  }
  return snapshot;
}

std::shared_ptr<const AreaLayout> AreaMirror::layoutAfter(const AreaUpdate& update,
                                                          const StreamingSettings& defaults) const {
  if (!update.view && update.cells.empty()) {
    return area_->layout;
  }
  AreaLayout layout = update.view ? AreaLayout{*update.view} : *area_->layout;
  if (update.view) {
    layout.settings = settingsOf(layout.view, defaults);
    std::vector<TileKey> cells = desiredTiles(layout.view.viewpointsVoxels, layout.settings);
    const bool keepsCells = !isNewStream_ && update.revisedAt == area_->revisedAt;
    for (const TileKey& key : cells) {
      layout.isDenseByCell[key] = keepsCells && area_->layout->isDenseByCell.contains(key) &&
                                  area_->layout->isDenseByCell.at(key);
    }
    layout.tiles = withRefined(std::move(cells), update.refined);
  }
  for (const AreaCell& cell : update.cells) {
    if (const auto own = layout.isDenseByCell.find(cell.key); own != layout.isDenseByCell.end()) {
      own->second = cell.isDense;
    }
  }
  layout.denseReaches.clear();
  for (const auto& [key, isDense] : layout.isDenseByCell) {
    if (isDense) {
      layout.denseReaches.push_back(tileReach(key));
    }
  }
  return std::make_shared<const AreaLayout>(std::move(layout));
}

absl::StatusOr<AreaMirror::Segments> AreaMirror::segmentsAfter(const AreaUpdate& update,
                                                               const AreaLayout& layout) const {
  const bool keepsCells = !isNewStream_ && update.revisedAt == area_->revisedAt;
  Segments segments = keepsCells ? segments_ : Segments();
  for (const auto& [key, isDense, segment] : update.cells) {
    segments.erase(key);
    if (!segment.bytes().empty()) {
      segments[key] = {segment};
    } else if (const auto known = known_.find(key);
               known != known_.end() && known->second == segment) {
      segments[key] = {known->second};
    } else if (segment) {
      return badArea(absl::StrCat("it left out the segment of ", describe(key)));
    }
  }
  std::erase_if(segments,
                [&](const auto& cell) { return !layout.isDenseByCell.contains(cell.first); });
  return segments;
}

std::vector<server::SharedCollapse> AreaMirror::collapsesAfter(
    const std::vector<LoggedBrush>& found, bool isRebuilt) const {
  if (!area_) {
    return {};
  }
  std::vector<server::SharedCollapse> collapses = area_->collapses;
  std::erase_if(collapses, [&](const server::SharedCollapse& one) {
    return isRebuilt &&
           !std::ranges::binary_search(found, one->sequence(), {}, &LoggedBrush::sequence);
  });
  for (const auto& [sequence, position, brush] : found) {
    if (!isNewStream_ && sequence > area_->cursor.sequence) {
      collapses.push_back(std::make_shared<const server::Collapse>(sequence, brush));
    }
  }
  const auto keptCount = std::min<std::ptrdiff_t>(std::ssize(collapses), server::kMaxKeptCollapses);
  collapses.erase(collapses.begin(), collapses.end() - keptCount);
  return collapses;
}

/// Gives the cells that may have changed without a report. A new stream does not report changes
/// from before it began, so a cell is then known to be unchanged only if its brushes are the same.
std::vector<TileKey> AreaMirror::unwatchedCells(const AreaLayout& layout,
                                                const Segments& segments) const {
  const AreaLayout& before = *area_->layout;
  const auto partsOf = [](const Segments& all, const TileKey& key) {
    return all.contains(key) ? all.at(key) : std::vector<Asset>();
  };
  std::vector<TileKey> keys;
  for (const auto& [key, isDense] : layout.isDenseByCell) {
    const bool isKnown = isNewStream_ ? !isDense && before.isDenseByCell.contains(key) &&
                                            before.holds(key) &&
                                            partsOf(segments, key) == partsOf(segments_, key)
                                      : before.watches(key);
    if (!isKnown) {
      keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace voxelforge::client
