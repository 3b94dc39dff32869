#include "local_mesher.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "VoxelForgeCore/internal/tile_products.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

/// Groups finish in order. This many let the other workers get past one slow tile.
constexpr std::size_t kGroupsPerThread = 4;
/// Digs go first, but for one tile in this many, so that steady digging cannot stop the view
/// moving.
constexpr std::uint64_t kTilesPerViewTurn = 16;

absl::Status checkSize(const View& view, const StreamingSettings& settings, std::size_t limit) {
  const std::size_t side = 2 * settings.radius + 2;
  const std::size_t size = view.viewpointsVoxels.size() * settings.lodCount * side * side * side;
  if (size <= limit) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("viewpoints * lodCount * (2 * radius + 2)^3 is ",
                                                 size, ", and maxLocalViewTiles is ", limit));
}

}  // namespace

LocalMesher::LocalMesher(ClientState& state, Latest<std::optional<TileSample>>& sample)
    : state_(state),
      sample_(sample),
      forecast_(*state.predictions.after(0, {})),
      world_(forecast_.compose()),
      driver_(kGroupsPerThread * state.options.meshThreads) {
  threads_.emplace_back([this](const std::stop_token& stop) { followViews(stop); });
  threads_.emplace_back([this](const std::stop_token& stop) { followForecasts(stop); });
  for (int worker = 0; worker < state.options.meshThreads; ++worker) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void LocalMesher::followViews(const std::stop_token& stop) {
  std::uint64_t seenNumber = 0;
  while (const std::optional<NumberedView> wanted = state_.viewAfter(seenNumber, stop)) {
    seenNumber = wanted->number;
    const std::lock_guard lock(mutex_);
    aimAt(*wanted);
    mayHaveWork_.notify_all();
  }
}

void LocalMesher::aimAt(const NumberedView& wanted) {
  StreamingSettings settings = world_.snapshot().configuration().streaming;
  settings.lodCount = wanted.view.lodCount.value_or(settings.lodCount);
  settings.radius = wanted.view.radius.value_or(settings.radius);
  if (absl::Status status = checkSize(wanted.view, settings, state_.options.maxLocalViewTiles);
      !status.ok()) {
    state_.events.push(ViewRefused{wanted.number, std::move(status)});
    return;
  }
  driver_.planner().setView(wanted.view.viewpointsVoxels, settings, &forecast_.confirmed);
  view_ = wanted;
}

void LocalMesher::followForecasts(const std::stop_token& stop) {
  while (std::optional<Forecast> next = state_.predictions.after(forecast_.version, stop)) {
    WorldView world = next->compose();
    const std::lock_guard lock(mutex_);
    noteChanges(*next);
    forecast_ = *std::move(next);
    const bool isRevised = world.revisedAt() != world_.revisedAt();
    world_ = std::move(world);
    if (isRevised && view_.number != 0) {
      aimAt(view_);  // The default view may be another.
    }
    mayHaveWork_.notify_all();
  }
}

/// A confirmed prediction has its tiles meshed again, since the server may have put other edits
/// before it. Those that come out the same are not delivered.
void LocalMesher::noteChanges(const Forecast& next) {
  driver_.planner().noteEditsAfter(forecast_.confirmed.sequence(), next.confirmed);
  const auto noteDifference = [&](const Forecast& one, const Forecast& other) {
    for (const auto& [number, brushes] : one.predicted) {
      // One that reads the terrain is resolved anew in each forecast.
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

    std::string error;  // The planner's keys are all valid.
    const TileSurface surface = *task->view().generateSurface(task->key(), {}, error);
    if (surface.hash != 0) {
      sample_.set(TileSample{surface.key, task->view().sequence()});
    }
    const ResolvedWorldSnapshot& snapshot = task->view().snapshot();
    const auto [water, hash] = generateProducts(surface, snapshot);
    ShownTile tile{.mesh = buildMesh(surface, snapshot.configuration().palette),
                   .water = water,
                   .displayHash = hash};
    tile.mesh.skipped = false;  // As in a streamed tile.
    if (state_.options.materialWeights) {
      tile.weighted = weighMaterials(tile.mesh);
    }
    task->finish(std::move(tile), hash);

    lock.lock();
    showFinishedGroups();
    mayHaveWork_.notify_all();
  }
}

std::optional<LocalMesher::Driver::Task> LocalMesher::takeTask() {
  const bool digsGoFirst = (takenCount_ + 1) % kTilesPerViewTurn != 0;
  for (bool hasBegun = true; hasBegun;) {
    showFinishedGroups();
    hasBegun = driver_.beginGroups(world_, {world_.sequence()});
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
    if (const std::uint64_t revisedAt = group->view.revisedAt();
        std::exchange(shownRevisedAt_, revisedAt) != revisedAt) {
      state_.world.revise(revisedWorldOf(group->view));
    }
    ViewUpdate& update = group->update;
    if (update.empty()) {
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
    state_.display.show(std::move(event));
    announced_.reset();
  }
  if (const ViewComplete now{world_.sequence(), view_.number, forecast_.predicted.size()};
      now != announced_ && driver_.planner().isComplete()) {
    announced_ = now;
    state_.display.show(now);
  }
}

}  // namespace voxelforge::client
