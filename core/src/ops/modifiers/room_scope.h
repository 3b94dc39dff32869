// Confines an op to some of a room graph's rooms.
#pragma once

#include <memory>
#include <vector>

#include "ops/sources/room_layout.h"

namespace VoxelForgeCore::detail {

/// The rooms that one op acts in: all of them, or those that draw it from the pool.
class RoomScope {
 public:
  static Parameter poolWeight();

  /// Refuses the op if it has no rooms, unless it needs none and is not in the pool.
  RoomScope(const OpSpec& spec, const OpContext& context, bool needsRooms);

  bool isPooled() const { return pooled_; }
  double largestRadius() const { return layout_->largestRadius(); }
  std::vector<Room> roomsNear(const BoxQ& window, double reach) const;

  /// Calls `visit(room)` for those that can be a sample's `room` in the box.
  template <typename Visit>
  void forEachRoomOf(const BoxQ& box, Workspace& workspace, Visit visit) const {
    for (const auto& [reach, room] : roomsAround(box, workspace)) {
      if (reach.meets(box) || !workspace.culling()) {
        visit(room);
      }
    }
  }
  bool hasRoomsIn(const BoxQ& box, Workspace& workspace) const;

 private:
  bool isDrawnBy(const Room& room) const;
  const std::vector<NearRoom>& roomsAround(const BoxQ& box, Workspace& workspace) const;

  std::shared_ptr<const RoomLayout> layout_;
  std::uint64_t seed_;
  bool pooled_;
  /// How far frames around the rooms may have moved them.
  double slack_ = 0;
};

}  // namespace VoxelForgeCore::detail
