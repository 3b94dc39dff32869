#include "event_queue.h"

#include <algorithm>
#include <span>
#include <utility>

namespace voxelforge::client {
namespace {

std::size_t arrayBytesOf(const auto& mesh) {
  return std::span(mesh.vertices).size_bytes() + std::span(mesh.indices).size_bytes();
}

std::size_t tileBytesOf(const Event& event) {
  const auto* group = std::get_if<TileGroup>(&event);
  if (group == nullptr) {
    return 0;
  }
  std::size_t bytes = sizeof(Event) + std::span(group->removed).size_bytes() +
                      std::span(group->seams).size_bytes() +
                      std::span(group->removedInstances).size_bytes();
  for (const VoxelForgeCore::LoosePiece& piece : group->pieces) {
    bytes += sizeof(piece) + arrayBytesOf(piece);
  }
  for (const ShownTile& tile : group->tiles) {
    bytes += sizeof(tile) + arrayBytesOf(tile.mesh);
    if (tile.water) {
      bytes += arrayBytesOf(*tile.water);
    }
    if (tile.instances) {
      bytes += std::span(tile.instances->instances).size_bytes();
    }
    if (tile.weighted) {
      bytes += arrayBytesOf(tile.weighted->mesh) + std::span(tile.weighted->weights).size_bytes();
    }
  }
  return bytes;
}

template <typename... Kinds>
bool isAnyOf(const Event& event) {
  return (std::holds_alternative<Kinds>(event) || ...);
}

/// Drops the unread event, if any, of the same watch as `newer`. If either event says that the path
/// broke, `newer` says so afterwards.
void dropUnreadPath(std::deque<Event>& events, PathChanged& newer) {
  const auto unread = std::ranges::find_if(events, [&](const Event& event) {
    const auto* older = std::get_if<PathChanged>(&event);
    return older != nullptr && older->watchNumber == newer.watchNumber;
  });
  if (unread != events.end()) {
    newer.broke = newer.broke || std::get<PathChanged>(*unread).broke;
    events.erase(unread);
  }
}

}  // namespace

void EventQueue::push(Event event) {
  std::unique_lock lock(mutex_);
  if (std::holds_alternative<Reset>(event)) {
    std::erase_if(
        events_,
        isAnyOf<Joined, Revised, TileGroup, ViewComplete, TilesReady, RoutesChanged, Reset>);
    tileBytes_ = 0;
    hasRoom_.notify_all();
  } else if (isAnyOf<ViewComplete, ViewRefused, ConnectionChanged, RoutesChanged, TokenAccepted,
                     TokenExpiring>(event)) {
    std::erase_if(events_, [&](const Event& older) { return older.index() == event.index(); });
  } else if (auto* path = std::get_if<PathChanged>(&event)) {
    dropUnreadPath(events_, *path);
  }
  tileBytes_ += tileBytesOf(event);
  events_.push_back(std::move(event));
  lock.unlock();
  hasEvents_.notify_all();
}

bool EventQueue::waitForRoom(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return hasRoom_.wait(lock, stop, [&] { return tileBytes_ <= maxTileBytes_; }) &&
         !stop.stop_requested();
}

std::vector<Event> EventQueue::take(std::chrono::steady_clock::time_point deadline,
                                    std::size_t limit) {
  std::unique_lock lock(mutex_);
  if (deadline > std::chrono::steady_clock::now()) {
    hasEvents_.wait_until(lock, deadline, [&] { return !events_.empty(); });
  }
  std::vector<Event> taken;
  for (; !events_.empty() && taken.size() < limit; events_.pop_front()) {
    tileBytes_ -= tileBytesOf(events_.front());
    taken.push_back(std::move(events_.front()));
  }
  if (!taken.empty()) {
    hasRoom_.notify_all();
  }
  return taken;
}

}  // namespace voxelforge::client
