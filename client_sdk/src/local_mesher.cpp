#include "local_mesher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "VoxelForgeCore/internal/tile_products.h"
#include "task_group.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

/// Groups finish in order, so each thread needs several under way for the other workers to stay
/// busy while one tile is slow.
constexpr std::size_t kGroupsPerThread = 4;
/// Tiles that edits have changed go first, except on one turn in this many, so that steady digging
/// cannot stop the view from moving.
constexpr std::uint64_t kTilesPerViewTurn = 16;

/// Each change to a dense tile costs a whole mesh, so the coarse ones are fetched at most this
/// often.
constexpr std::chrono::milliseconds kDenseTileInterval{250};

bool hasCellsOf(const AreaLayout& layout, const View& view, const StreamingSettings& defaults) {
  const auto tileOf = [](const Vec3d& viewpoint) { return tileAt(viewpoint, 0); };
  return view.lodCount.value_or(defaults.lodCount) == layout.settings.lodCount &&
         view.radius.value_or(defaults.radius) == layout.settings.radius &&
         std::ranges::equal(view.viewpointsVoxels, layout.view.viewpointsVoxels, {}, tileOf,
                            tileOf);
}

}  // namespace

LocalMesher::LocalMesher(ClientState& state, RemoteTiles& remote,
                         Latest<std::optional<TileSample>>& sample)
    : state_(state),
      remote_(remote),
      sample_(sample),
      forecast_(*state.predictions.takeAfter(0, {})),
      source_{forecast_.confirmed, forecast_.compose()},
      driver_(kGroupsPerThread * state.options.meshThreads) {
  aim();
  threads_.emplace_back([this](const std::stop_token& stop) { followViews(stop); });
  threads_.emplace_back([this](const std::stop_token& stop) { followForecasts(stop); });
  threads_.emplace_back([this](const std::stop_token& stop) { releaseDenseTiles(stop); });
  for (int worker = 0; worker < state.options.meshThreads; ++worker) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void LocalMesher::followViews(const std::stop_token& stop) {
  while (const std::optional<NumberedView> wanted = state_.viewAfter(wanted_.number, stop)) {
    const std::lock_guard lock(mutex_);
    wanted_ = *wanted;
    aim();
    mayHaveWork_.notify_all();
  }
}

/// Points the planner at the newest view whose cells have arrived. A view that needs only the cells
/// already held does not wait for the server's answer.
void LocalMesher::aim() {
  const std::shared_ptr<const AreaLayout>& layout = source_.area->layout;
  const bool isWanted =
      hasCellsOf(*layout, wanted_.view, source_.world.snapshot().configuration().streaming);
  const bool isSameView = aimedLayout_ && aimedLayout_->view.number == layout->view.number;
  isAreaBehind_ = !isWanted && !isSameView && viewNumber_ == wanted_.number &&
                  layout->view.number < viewNumber_;
  if (isAreaBehind_) {
    return;
  }
  viewNumber_ =
      std::max({layout->view.number, isWanted ? wanted_.number : 0, isSameView ? viewNumber_ : 0});
  if (std::exchange(aimedLayout_, layout) != layout) {
    driver_.planner().setTiles(layout->view.viewpointsVoxels, layout->settings, layout->tiles);
  }
}

void LocalMesher::followForecasts(const std::stop_token& stop) {
  while (std::optional<Forecast> next = state_.predictions.takeAfter(forecast_.version, stop)) {
    Source source{next->confirmed, next->compose()};
    const std::lock_guard lock(mutex_);
    noteChanges(*next);
    // The old area may hold the last reference to a whole World, so it is freed outside the lock.
    std::swap(forecast_, *next);
    std::swap(source_, source);
    aim();
    mayHaveWork_.notify_all();
  }
}

void LocalMesher::releaseDenseTiles(const std::stop_token& stop) {
  const auto levels = std::views::iota(1, kMaxLod + 1);
  const auto isWaiting = [&](int lod) { return driver_.planner().waitingCount(lod) > 0; };
  do {
    std::unique_lock lock(mutex_);
    mayHaveWork_.wait(lock, stop, [&] { return std::ranges::any_of(levels, isWaiting); });
    for (const int lod : levels) {
      driver_.planner().releaseWaiting(lod);
    }
    mayHaveWork_.notify_all();
  } while (sleepFor(kDenseTileInterval, stop));
}

/// A confirmed prediction has its tiles meshed again, since the server may have put other edits
/// before it. Those that come out the same are not delivered.
void LocalMesher::noteChanges(const Forecast& next) {
  driver_.planner().setProductMargin(productMarginVoxels(next.confirmed->world.snapshot()));
  for (const server::SharedCollapse& collapse : next.confirmed->collapses) {
    if (collapse->sequence() > forecast_.confirmed->cursor.sequence) {
      pieces_.add(collapse);
    }
  }
  if (next.confirmed->revisedAt != forecast_.confirmed->revisedAt) {
    driver_.planner().noteRevision();
  }
  for (const auto& [cell, box] : next.news.changes) {
    driver_.planner().noteReach(box, next.confirmed->layout->holds(cell) ? kMaxLod : 0);
  }
  for (const TileKey& cell : next.news.unwatched) {
    driver_.planner().noteMissedEdits(cell);
  }
  const auto noteDifference = [&](const Forecast& one, const Forecast& other) {
    for (const auto& [number, brushes] : one.predicted) {
      // A prediction that reads the terrain is resolved anew in each forecast.
      if (!other.predicted.contains(number) || std::ranges::any_of(*brushes, needsResolving)) {
        driver_.planner().noteEdit(*brushes);
      }
    }
  };
  noteDifference(forecast_, next);
  noteDifference(next, forecast_);
}

void LocalMesher::work(const std::stop_token& stop) {
  while (state_.events.waitForRoom(stop)) {
    std::unique_lock lock(mutex_);
    std::optional<Driver::Task> task;
    if (!mayHaveWork_.wait(lock, stop, [&] { return (task = takeTask()).has_value(); })) {
      return;
    }
    lock.unlock();

    const auto& [area, world] = task->view();
    if (!area->layout->holds(task->key())) {
      remote_.order({task->key(), area, std::bind_front(&LocalMesher::finish, this, *task)});
      continue;
    }
    std::string error;  // The planner's keys are all valid.
    const TileSurface surface = *world.generateSurface(task->key(), {}, error);
    if (surface.hash != 0) {
      sample_.set(TileSample{surface.key, area});
    }
    const auto [water, instances, hash] = generateProducts(surface, world);
    ShownTile tile{.mesh = buildMesh(surface, world.snapshot().configuration().palette),
                   .water = water,
                   .displayHash = hash,
                   .instances = instances};
    tile.mesh.skipped = false;  // As in a streamed tile.
    finish(*task, std::move(tile));
  }
}

void LocalMesher::finish(const Driver::Task& task, ShownTile tile) {
  if (state_.options.materialWeights) {
    tile.weighted = weighMaterials(tile.mesh);
  }
  const std::uint64_t hash = tile.displayHash;
  task.finish(std::move(tile), hash);
  const std::lock_guard lock(mutex_);
  showFinishedGroups();
  mayHaveWork_.notify_all();
}

std::optional<LocalMesher::Driver::Task> LocalMesher::takeTask() {
  const bool digsGoFirst = (takenCount_ + 1) % kTilesPerViewTurn != 0;
  for (bool hasBegun = true; hasBegun;) {
    showFinishedGroups();
    hasBegun = !isAreaBehind_ && driver_.beginGroups(source_, source_.area->cursor);
    for (const bool isUrgent : {digsGoFirst, !digsGoFirst}) {
      if (std::optional<Driver::Task> task = driver_.takeTask(isUrgent)) {
        ++takenCount_;
        return task;
      }
    }
  }
  return std::nullopt;
}

void LocalMesher::showFinishedGroups() {
  while (std::optional<Driver::FinishedGroup> group = driver_.takeFinishedGroup()) {
    if (const std::uint64_t revisedAt = group->view.area->revisedAt;
        std::exchange(shownRevisedAt_, revisedAt) != revisedAt) {
      const ResolvedWorldSnapshot& snapshot = group->view.world.snapshot();
      state_.world.revise({revisedAt, snapshot.fingerprint(), snapshot.configuration()});
    }
    ViewUpdate& update = group->update;
    const Area& area = *group->view.area;
    const auto isActive = [&](std::uint64_t sequence) {
      return std::ranges::binary_search(area.collapses, sequence, {}, &server::Collapse::sequence);
    };
    const std::vector<server::SharedPiece> pieces = pieces_.take(
        update, area.cursor.sequence, area.world.snapshot().configuration().palette, isActive);
    if (update.empty() && pieces.empty()) {
      continue;
    }
    TileGroup event{group->cursor.sequence,
                    {},
                    std::move(update.removed),
                    std::move(update.seams),
                    std::move(update.affectedByLod)};
    for (const ViewUpdate::Tile& tile : update.tiles) {
      event.tiles.emplace_back(std::move(group->tiles[tile.index])).seams = tile.seams;
    }
    for (const server::SharedPiece& piece : pieces) {
      event.pieces.push_back(*piece);
    }
    state_.display.show(std::move(event));
    announced_.reset();
  }
  if (const ViewComplete now{source_.area->cursor.sequence, viewNumber_,
                             forecast_.predicted.size()};
      now != announced_ && !isAreaBehind_ && driver_.planner().isComplete()) {
    announced_ = now;
    pieces_.clear();
    state_.display.show(now);
  }
}

}  // namespace voxelforge::client
