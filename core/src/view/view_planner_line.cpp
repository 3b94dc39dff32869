// Cracks and seams are a matter between tiles that touch, so two groups that do not touch may be
// shown in either order. A group that is passed must still be right at the newest edit, so that the
// states which a display is told of never go back.
#include "view/view_planner_line.h"

#include <algorithm>
#include <utility>

namespace VoxelForgeCore::detail {
namespace {

/// How often a group may be overtaken. With no limit, constant digging could hold it back for ever.
constexpr int kMaxOvertakings = 64;

void widen(std::optional<VoxelBox>& bounds, const TileKey& key) {
  const VoxelBox box = tileBox(key);
  bounds = bounds.value_or(box);
  for (int axis = 0; axis < 3; ++axis) {
    bounds->low[axis] = std::min(bounds->low[axis], box.low[axis]);
    bounds->high[axis] = std::max(bounds->high[axis], box.high[axis]);
  }
}

void widen(std::optional<VoxelBox>& bounds, const GroupLine::Group& group) {
  for (const TileSeams& tile : group.meshed) {
    widen(bounds, tile.key);
  }
}

bool liesAtEdge(const TileKey& key, const VoxelBox& bounds) {
  return isValidTile(key) && facesMet(key, grownBox(bounds, -1)) != kAllFaces;
}

bool touches(const GroupLine::Group& group, const VoxelBox& box) {
  const auto meets = [&](const TileKey& key) {
    return !isValidTile(key) || boxesMeet(tileBox(key), box);
  };
  return std::ranges::any_of(group.meshed, meets, &TileSeams::key) ||
         std::ranges::any_of(group.update.removed, meets);
}

}  // namespace

GroupLine::GroupLine(std::span<const HeldTile> held) {
  for (const HeldTile& tile : held) {
    hashes_.try_emplace(tile.key, tile.hash);
  }
}

void GroupLine::append(Group group) {
  widen(bounds_, group);
  groups_.push_back(std::move(group));
}

const std::optional<VoxelBox>& GroupLine::bounds() {
  if (std::exchange(areBoundsStale_, false)) {
    bounds_.reset();
    for (const auto& [key, hash] : hashes_) {
      if (isValidTile(key)) {
        widen(bounds_, key);
      }
    }
    for (const Group& group : groups_) {
      widen(bounds_, group);
    }
  }
  return bounds_;
}

void GroupLine::noteEdit(const VoxelBox& reach) {
  const auto meets = [&](const TileKey& key) { return boxesMeet(tileBox(key), reach); };
  for (Group& group : groups_) {
    group.keepsPlace =
        group.keepsPlace || std::ranges::any_of(group.meshed, meets, &TileSeams::key);
  }
}

std::size_t GroupLine::hurryLast() {
  groups_.back().keepsPlace = true;
  std::optional<VoxelBox> reach;
  widen(reach, groups_.back());
  std::size_t place = groups_.size() - 1;
  for (; place > 0; --place) {
    Group& ahead = groups_[place - 1];
    if (ahead.keepsPlace || ahead.overtakenCount == kMaxOvertakings || touches(ahead, *reach)) {
      break;
    }
    ++ahead.overtakenCount;
    std::swap(ahead, groups_[place]);
  }
  return place;
}

GroupLine::Group GroupLine::takeFirst() {
  Group group = std::move(groups_.front());
  groups_.pop_front();
  return group;
}

ViewUpdate GroupLine::show(Group group, std::span<const std::uint64_t> hashes) {
  ViewUpdate& update = group.update;
  for (const TileKey& key : update.removed) {
    hashes_.erase(key);
    areBoundsStale_ = areBoundsStale_ || (bounds_ && liesAtEdge(key, *bounds_));
  }
  for (std::size_t index = 0; index < group.meshed.size(); ++index) {
    const auto& [key, seams] = group.meshed[index];
    const auto [held, isNew] = hashes_.try_emplace(key);
    if (isNew || held->second != hashes[index]) {
      held->second = hashes[index];
      update.tiles.push_back({key, hashes[index], seams, index});
      group.newSeams.erase(key);
    }
  }
  for (const auto& [key, seams] : group.newSeams) {
    update.seams.push_back({key, seams});
  }
  return std::move(update);
}

std::optional<std::uint64_t> GroupLine::hashOf(const TileKey& key) const {
  const auto held = hashes_.find(key);
  return held == hashes_.end() ? std::nullopt : std::optional(held->second);
}

std::vector<HeldTile> GroupLine::displayed() const {
  std::vector<HeldTile> tiles;
  for (const auto& [key, hash] : hashes_) {
    tiles.push_back({key, hash});
  }
  std::ranges::sort(tiles, {}, &HeldTile::key);
  return tiles;
}

}  // namespace VoxelForgeCore::detail
