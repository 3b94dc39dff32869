// Finds the events in memory that reach into a region.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "history/event_search.h"

namespace VoxelForgeCore::detail {

/// An octree that only grows. An event sits in a cell that holds its centre: the largest that is
/// not full, or else the smallest that suits its size. Nothing moves once it is linked in, so one
/// thread may `add` while any others `collect`, with no lock. A reader names a sequence, and so
/// sees a fixed past.
template <typename Event>
class EventIndex {
  struct Cell;

 public:
  struct Entry {
    Event event;
    /// The last entry that was added before this one to the whole index, and to this one's cell.
    const Entry* previous;
    const Entry* olderInCell;
  };

  /// Where searches within one box may start, in place of the root.
  class Focus {
    friend class EventIndex;
    std::vector<const Cell*> cells_;
    /// The events that meet the box, from the cells above `cells_`.
    std::vector<const Event*> events_;
  };

  /// Sequences must not fall.
  const Entry& add(Event event) {
    const BoxQ reach = event.reach();
    const OctreePath path(reach);
    Cell* cell = &root_;
    cell->cover(event.sequence, reach);
    for (int bits = kRootBits - 1; cell == &root_ || (cell->isFull() && path.fits(bits)); --bits) {
      std::atomic<Cell*>& child = cell->children[path.octant(bits)];
      if (child.load(std::memory_order_relaxed) == nullptr) {
        cells_.emplace_back().oldestSequence = event.sequence;
        child.store(&cells_.back(), std::memory_order_release);
      }
      cell = child.load(std::memory_order_relaxed);
      cell->cover(event.sequence, reach);
    }
    extraBytes_ += event.extraBytes();
    entries_.push_back({std::move(event), entries_.empty() ? nullptr : &entries_.back(),
                        cell->newest.load(std::memory_order_relaxed)});
    cell->newest.store(&entries_.back(), std::memory_order_release);
    return entries_.back();
  }

  // These two must not overlap `add`.
  const std::deque<Entry>& entries() const { return entries_; }
  std::size_t bytes() const {
    return entries_.size() * sizeof(Entry) + cells_.size() * sizeof(Cell) + extraBytes_;
  }

  /// Offers the events whose reach the region `meets`. Those up to the search's `after` cost
  /// nothing. A focus must have been made for a box that holds the region.
  template <typename Region>
  void collect(const Region& region, EventSearch<Event>& search,
               const Focus* focus = nullptr) const {
    if (focus == nullptr) {
      collectUnder(root_, region, search);
      return;
    }
    for (const Event* event : focus->events_) {
      if (search.wants(event->sequence, event->sequence) && region.meets(event->reach())) {
        search.offer(*event);
      }
    }
    for (const Cell* cell : focus->cells_) {
      collectUnder(*cell, region, search);
    }
  }

  /// For searches up to a sequence.
  Focus focusOn(const BoxQ& box, std::uint64_t sequence) const {
    Focus focus;
    narrow(root_, box, sequence, focus);
    return focus;
  }

 private:
  /// `corners` and `newestSequence` cover the cells under it too, and only grow.
  struct Cell {
    BoxQ reach() const {
      const auto at = [this](int index) { return corners[index].load(std::memory_order_relaxed); };
      return {{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};
    }

    void cover(std::uint64_t sequence, const BoxQ& box) {
      const BoxQ both = reach().joined(box);
      for (int axis = 0; axis < 3; ++axis) {
        corners[axis].store(both.low[axis], std::memory_order_relaxed);
        corners[3 + axis].store(both.high[axis], std::memory_order_relaxed);
      }
      newestSequence.store(sequence, std::memory_order_relaxed);
    }

    /// Two events fill a cell. So scattered edits need few cells, and a search passes few events.
    bool isFull() const {
      const Entry* entry = newest.load(std::memory_order_relaxed);
      return entry != nullptr && entry->olderInCell != nullptr;
    }

    std::array<std::atomic<std::int32_t>, 6> corners{INT32_MAX, INT32_MAX, INT32_MAX,
                                                     INT32_MIN, INT32_MIN, INT32_MIN};
    std::uint64_t oldestSequence{};
    std::atomic<std::uint64_t> newestSequence{};
    std::atomic<const Entry*> newest{};
    std::array<std::atomic<Cell*>, 8> children{};
  };

  static std::int64_t widthOf(const BoxQ& box) {
    const auto size = convert<std::int64_t>(box.high) - convert<std::int64_t>(box.low);
    return std::max({size.x, size.y, size.z});
  }

  /// Goes down through the cells that are much wider than the box, and hold two events at most.
  static void narrow(const Cell& cell, const BoxQ& box, std::uint64_t sequence, Focus& focus) {
    const BoxQ reach = cell.reach();
    if (cell.oldestSequence > sequence || !box.meets(reach)) {
      return;
    }
    const Entry* newest = cell.newest.load(std::memory_order_acquire);
    const Entry* second = newest != nullptr ? newest->olderInCell : nullptr;
    if (widthOf(reach) <= 4 * widthOf(box) ||
        (second != nullptr && second->olderInCell != nullptr)) {
      focus.cells_.push_back(&cell);
      return;
    }
    for (const Entry* entry : {newest, second}) {
      if (entry != nullptr && entry->event.sequence <= sequence &&
          box.meets(entry->event.reach())) {
        focus.events_.push_back(&entry->event);
      }
    }
    for (const std::atomic<Cell*>& link : cell.children) {
      if (const Cell* child = link.load(std::memory_order_acquire)) {
        narrow(*child, box, sequence, focus);
      }
    }
  }

  template <typename Region>
  static void collectUnder(const Cell& cell, const Region& region, EventSearch<Event>& search) {
    if (!search.wants(cell.oldestSequence, cell.newestSequence.load(std::memory_order_relaxed)) ||
        !region.meets(cell.reach())) {
      return;
    }
    for (const Entry* entry = cell.newest.load(std::memory_order_acquire);
         entry != nullptr && entry->event.sequence > search.after && !search.isFull();
         entry = entry->olderInCell) {
      if (entry->event.sequence <= search.last && region.meets(entry->event.reach())) {
        search.offer(entry->event);
      }
    }
    for (const std::atomic<Cell*>& link : cell.children) {
      if (const Cell* child = link.load(std::memory_order_acquire)) {
        collectUnder(*child, region, search);
      }
    }
  }

  /// It holds no event of its own.
  Cell root_;
  // Storage, which only the writer touches. Readers follow pointers from the root.
  std::deque<Cell> cells_;
  std::deque<Entry> entries_;
  std::size_t extraBytes_ = 0;
};

}  // namespace VoxelForgeCore::detail
