#include "local_mesher.h"

#include <utility>

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

/// Groups finish in order. This many let the other workers get past one slow tile, and still keep
/// an edit from queueing behind much.
constexpr std::size_t kGroupsPerThread = 4;

}  // namespace

LocalMesher::LocalMesher(ClientState& state, WorldView world)
    : state_(state), world_(std::move(world)) {
  threads_.emplace_back([this](const std::stop_token& stop) { followViews(stop); });
  for (int worker = 0; worker < state.options.meshThreads; ++worker) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void LocalMesher::advance(WorldView world, std::span<const LogEntry> entries) {
  const std::lock_guard lock(mutex_);
  world_ = std::move(world);
  for (const LogEntry& entry : entries) {
    planner_.noteEdit(entry.request.brushes);
  }
  mayHaveWork_.notify_all();
}

std::vector<HeldTile> LocalMesher::stop() {
  threads_.clear();
  return planner_.displayed();
}

void LocalMesher::followViews(const std::stop_token& stop) {
  // This is the only thread that writes viewNumber_.
  while (const std::optional<NumberedView> wanted = state_.viewAfter(viewNumber_, stop)) {
    const std::lock_guard lock(mutex_);
    StreamingSettings settings = world_.snapshot().configuration().streaming;
    settings.lodCount = wanted->view.lodCount.value_or(settings.lodCount);
    settings.radius = wanted->view.radius.value_or(settings.radius);
    planner_.setView(wanted->view.viewpointsVoxels, settings);
    viewNumber_ = wanted->number;
    mayHaveWork_.notify_all();
  }
}

void LocalMesher::work(const std::stop_token& stop) {
  while (state_.events.waitForRoom(stop)) {
    std::unique_lock lock(mutex_);
    Group* group = nullptr;
    if (!mayHaveWork_.wait(lock, stop, [&] { return (group = groupWithWork()) != nullptr; })) {
      return;
    }
    const std::size_t index = group->takenCount++;
    lock.unlock();

    std::string error;  // The planner's keys are all valid.
    TileMesh& mesh = group->meshes[index];
    mesh = *group->world.generateTile(group->keys[index], {}, error);
    mesh.skipped = false;  // As in a streamed tile.
    if (mesh.hash != 0) {
      sample_.set({mesh.key, group->world.sequence(), mesh.hash});
    }

    lock.lock();
    ++group->meshedCount;
    pushFinishedGroups();
    mayHaveWork_.notify_all();
  }
}

LocalMesher::Group* LocalMesher::groupWithWork() {
  while (groups_.empty() || groups_.back().takenCount == groups_.back().keys.size()) {
    pushFinishedGroups();
    if (groups_.size() >= kGroupsPerThread * state_.options.meshThreads) {
      return nullptr;
    }
    std::optional<std::vector<TileKey>> keys = planner_.nextGroup();
    if (!keys) {
      return nullptr;
    }
    const std::size_t count = keys->size();
    groups_.push_back({world_, *std::move(keys), std::vector<TileMesh>(count)});
  }
  return &groups_.back();
}

void LocalMesher::pushFinishedGroups() {
  for (; !groups_.empty() && groups_.front().meshedCount == groups_.front().keys.size();
       groups_.pop_front()) {
    Group& group = groups_.front();
    std::vector<std::uint64_t> hashes;
    for (const TileMesh& mesh : group.meshes) {
      hashes.push_back(mesh.hash);
    }
    ViewUpdate update = planner_.finishGroup(hashes);
    if (update.empty()) {
      continue;
    }
    TileGroup event{group.world.sequence(),
                    {},
                    std::move(update.removed),
                    std::move(update.seams),
                    std::move(update.affectedByLod)};
    for (const ViewUpdate::Tile& tile : update.tiles) {
      event.tiles.push_back({std::move(group.meshes[tile.index]), tile.seams});
    }
    state_.events.push(std::move(event));
  }
  if (const ViewComplete now{world_.sequence(), viewNumber_};
      now != announced_ && planner_.isComplete()) {
    announced_ = now;
    state_.events.push(now);
  }
}

}  // namespace voxelforge::client
