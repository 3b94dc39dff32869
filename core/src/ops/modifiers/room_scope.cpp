#include "ops/modifiers/room_scope.h"

#include <algorithm>

namespace VoxelForgeCore::detail {

Parameter RoomScope::poolWeight() {
  return param::number("pool_weight", 0, 0, 1000,
                       "At 0 the op acts everywhere. Above 0 it joins the pool from which each "
                       "room draws at most one op.");
}

RoomScope::RoomScope(const OpSpec& spec, const OpContext& context, bool needsRooms)
    : layout_(context.rooms),
      seed_(context.seedFor(spec)),
      pooled_(spec.number("pool_weight") > 0) {
  if (!needsRooms && !pooled_) {
    return;
  }
  if (!layout_) {
    spec.fail("has no rooms to work in: put room_graph before it");
  }
  if (layout_->frameScale_ != context.totalScale) {
    spec.fail("must stand inside the same vertical_scale as its room_graph");
  }
  slack_ = layout_->frameWarp_ + context.totalWarp;
  if (pooled_) {
    auto& pool = context.rooms->pool_;
    const std::pair entry(seed_, spec.number("pool_weight"));
    pool.insert(std::ranges::upper_bound(pool, entry), entry);
  }
}

bool RoomScope::isDrawnBy(const Room& room) const {
  double total = layout_->plainWeight_;
  for (const auto& [seed, weight] : layout_->pool_) {
    total += weight;
  }
  double draw = Random(~room.seed).unit() * total;
  for (const auto& [seed, weight] : layout_->pool_) {
    draw -= weight;
    if (draw < 0) {
      return seed == seed_;
    }
  }
  return false;
}

std::vector<Room> RoomScope::roomsNear(const BoxQ& window, double reach) const {
  std::vector<Room> rooms = layout_->roomsNear(window, reach);
  std::erase_if(rooms, [this](const Room& room) { return pooled_ && !isDrawnBy(room); });
  return rooms;
}

const std::vector<NearRoom>& RoomScope::roomsAround(const BoxQ& box, Workspace& workspace) const {
  return workspace.gathered(this, box, [this](const BoxQ& window) {
    std::vector<NearRoom> rooms;
    for (const Room& room : roomsNear(window.grown(toQ(slack_)), kRoomInfluence)) {
      rooms.push_back({room.reach(kRoomInfluence).grown(toQ(slack_)), room});
    }
    return rooms;
  });
}

bool RoomScope::hasRoomsIn(const BoxQ& box, Workspace& workspace) const {
  return std::ranges::any_of(roomsAround(box, workspace),
                             [&](const NearRoom& near) { return near.reach.meets(box); });
}

}  // namespace VoxelForgeCore::detail
