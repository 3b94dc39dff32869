// Turns a ViewPlanner's groups into tiles to mesh, and meshed tiles into updates to show.
// For VoxelForge's own server and SDK. It is not part of the supported API.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/view_planner.h"
#include "VoxelForgeCore/world.h"

namespace VoxelForgeCore {

/// Keeps several groups under way, so that many cores can mesh, and lets a dig overtake the groups
/// that it does not touch. `Tile` is whatever its owner makes of a key, and `View` what it makes it
/// from. Calls must not overlap, but any thread may finish a task.
template <typename Tile, typename View = WorldView>
class ViewDriver {
  struct Group;

 public:
  /// One tile to mesh. Exactly one of its copies must be finished.
  class Task {
   public:
    const TileKey& key() const { return group_->keys[index_]; }
    const View& view() const { return group_->view; }
    /// Whether a dig waits for it, which may become true later.
    bool isUrgent() const { return group_->isUrgent; }

    /// Returns whether that was the last tile of its group.
    bool finish(Tile tile, std::uint64_t hash) const {
      group_->tiles[index_] = std::move(tile);
      group_->hashes[index_] = hash;
      return ++group_->finishedCount == group_->keys.size();
    }

   private:
    friend class ViewDriver;
    Task(std::shared_ptr<Group> group, std::size_t index)
        : group_(std::move(group)), index_(index) {}

    std::shared_ptr<Group> group_;
    std::size_t index_;
  };

  struct FinishedGroup {
    ViewUpdate update;
    /// By `ViewUpdate::Tile::index`.
    std::vector<Tile> tiles;
    /// The tiles are right at this place in the log. It never falls from one group to the next.
    LogCursor cursor;
    /// What the tiles were made from. No group overtakes one of an earlier snapshot.
    View view;
  };

  /// Digs are counted apart from `maxGroups`, so that steady digging cannot stop the view moving.
  explicit ViewDriver(std::size_t maxGroups) : maxGroups_(maxGroups) {}

  ViewPlanner& planner() { return planner_; }
  bool isIdle() const { return groups_.empty(); }

  /// Begins the groups of any digs, and one other if all the rest are handed out. `view` holds
  /// exactly the edits that the planner has noted. Returns whether it began any.
  bool beginGroups(const View& view, const LogCursor& cursor) {
    const bool hasBegun = beginDigs(view, cursor);
    const auto isWaiting = [](const auto& group) { return !group->isDig && group->hasTasks(); };
    if (groups_.size() - countDigs() < maxGroups_ && std::ranges::none_of(groups_, isWaiting)) {
      if (std::optional<std::vector<TileKey>> keys = planner_.nextGroup()) {
        groups_.push_back(std::make_shared<Group>(view, cursor, *std::move(keys), false));
        return true;
      }
    }
    return hasBegun;
  }

  /// The same, for digs alone.
  bool beginDigs(const View& view, const LogCursor& cursor) {
    const std::size_t before = groups_.size();
    std::size_t digCount = countDigs();
    for (std::optional<UrgentGroup> dig; digCount < kMaxDigs && (dig = planner_.nextUrgentGroup());
         ++digCount) {
      for (std::size_t place = 0; place < groups_.size(); ++place) {
        if (place < dig->place) {
          groups_[place]->isUrgent = true;
        } else {
          groups_[place]->cursor = cursor;
        }
      }
      groups_.insert(groups_.begin() + static_cast<std::ptrdiff_t>(dig->place),
                     std::make_shared<Group>(view, cursor, std::move(dig->keys), true));
    }
    return groups_.size() > before;
  }

  /// The next tile that a dig waits for, or the next that none does.
  std::optional<Task> takeTask(bool isUrgent) {
    for (const std::shared_ptr<Group>& group : groups_) {
      if (group->isUrgent == isUrgent && group->hasTasks()) {
        return Task(group, group->takenCount++);
      }
    }
    return std::nullopt;
  }

  /// Groups finish in the order in which they must be shown.
  std::optional<FinishedGroup> takeFinishedGroup() {
    if (groups_.empty() || groups_.front()->finishedCount < groups_.front()->keys.size()) {
      return std::nullopt;
    }
    const std::shared_ptr<Group> group = std::move(groups_.front());
    groups_.pop_front();
    return FinishedGroup{planner_.finishGroup(group->hashes), std::move(group->tiles),
                         group->cursor, group->view};
  }

 private:
  static constexpr std::size_t kMaxDigs = 16;

  struct Group {
    Group(View from, const LogCursor& at, std::vector<TileKey> wanted, bool dig)
        : view(std::move(from)),
          cursor(at),
          keys(std::move(wanted)),
          tiles(keys.size()),
          hashes(keys.size()),
          isDig(dig),
          isUrgent(dig) {}

    bool hasTasks() const { return takenCount < keys.size(); }

    const View view;
    /// It moves on when a dig overtakes the group, whose tiles are still right then.
    LogCursor cursor;
    const std::vector<TileKey> keys;
    std::vector<Tile> tiles;
    std::vector<std::uint64_t> hashes;
    const bool isDig;
    std::atomic<bool> isUrgent;
    std::size_t takenCount = 0;
    std::atomic<std::size_t> finishedCount = 0;
  };

  std::size_t countDigs() const { return std::ranges::count_if(groups_, &Group::isDig); }

  const std::size_t maxGroups_;
  ViewPlanner planner_;
  std::deque<std::shared_ptr<Group>> groups_;
};

}  // namespace VoxelForgeCore
