// What the octrees in memory and in pages have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "history/events.h"

namespace VoxelForgeCore::detail {

/// The root is 2^31 / 256 voxels wide and centred on the origin.
inline constexpr int kRootBits = 31;

/// An event's way down an octree, through the cells that hold its centre.
class OctreePath {
 public:
  explicit OctreePath(const BoxQ& reach)
      : place_(convert<std::int64_t>(reach.centre()) +
               Vec3<std::int64_t>{1, 1, 1} * (1 << (kRootBits - 1))),
        narrowestQ_(greater(reach.size()[reach.longestAxis()] / 2, kVoxelQ)) {}

  /// Whether a cell that is 2^bits wide is large enough for the event.
  bool fits(int bits) const { return 1 << bits >= narrowestQ_; }
  /// Which child of its parent the path's cell of width 2^bits is.
  std::size_t octant(int bits) const {
    return static_cast<std::size_t>((place_.x >> bits & 1) | (place_.y >> bits & 1) << 1 |
                                    (place_.z >> bits & 1) << 2);
  }

 private:
  Vec3<std::int64_t> place_;
  std::int32_t narrowestQ_;
};

/// Gathers the events in (after, last]. It stops when it has `most`, which may be any of them.
template <typename Event>
struct EventSearch {
  bool isFull() const { return found.size() >= most; }
  /// Whether any sequence in a closed range is wanted.
  bool wants(std::uint64_t oldest, std::uint64_t newest) const {
    return newest > after && oldest <= last && !isFull();
  }
  void offer(const Event& event) {
    if (wants(event.sequence, event.sequence)) {
      found.emplace_back(static_cast<const EventOrder&>(event), &event);
    }
  }

  std::vector<const Event*> inOrder() {
    std::ranges::sort(found, {}, [](const auto& one) { return one.first; });
    std::vector<const Event*> events(found.size());
    std::ranges::transform(found, events.begin(), [](const auto& one) { return one.second; });
    return events;
  }

  std::uint64_t after;
  std::uint64_t last;
  std::size_t most = SIZE_MAX;
  /// Each with its order, so that sorting reads nothing else.
  std::vector<std::pair<EventOrder, const Event*>> found;
};

}  // namespace VoxelForgeCore::detail
