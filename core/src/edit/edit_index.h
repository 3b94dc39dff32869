// Finds the brushes that reach into a region.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "edit/brush.h"

namespace VoxelForgeCore::detail {

struct IndexedBrush {
  Brush brush;
  std::uint64_t sequence;
  /// Rises in the order added.
  std::uint64_t order;
  /// The caller's number for the brush's transaction.
  std::size_t transaction;
  /// The brush added before it, anywhere and in its own cell.
  const IndexedBrush* previous;
  const IndexedBrush* olderInCell;
};

/// An octree that only grows. A brush sits in a cell that holds its centre: the largest that is not
/// full, or else the smallest that suits its size. Nothing moves once it is linked in, so one
/// thread may `add` while any others `find`, with no lock. A reader names a sequence, and so sees a
/// fixed past.
class EditIndex {
  struct Cell;

 public:
  /// Where searches within one box may start, in place of the root.
  class Focus {
    friend class EditIndex;
    std::vector<const Cell*> cells_;
    /// Of the cells above those.
    std::vector<const IndexedBrush*> brushes_;
  };

  /// Sequences must not fall.
  const IndexedBrush& add(std::uint64_t sequence, std::size_t transaction, const Brush& brush);

  /// The brushes up to `sequence` whose reach the region `meets`, in the order added. Those up to
  /// `after` are left out, and cost nothing. It stops when it has `most`, which may be any of them.
  /// A focus must have been made for this sequence, and for a box that holds the region.
  template <typename Region>
  std::vector<const IndexedBrush*> find(const Region& region, std::uint64_t sequence,
                                        std::uint64_t after = 0, std::size_t most = SIZE_MAX,
                                        const Focus* focus = nullptr) const {
    Search search{after, sequence, most};
    if (focus == nullptr) {
      collect(root_, region, search);
      return search.inOrder();
    }
    for (const IndexedBrush* entry : focus->brushes_) {
      if (entry->sequence > after && !search.isFull() && region.meets(entry->brush.reach())) {
        search.found.emplace_back(entry->order, entry);
      }
    }
    for (const Cell* cell : focus->cells_) {
      collect(*cell, region, search);
    }
    return search.inOrder();
  }

  Focus focusOn(const BoxQ& box, std::uint64_t sequence) const;

 private:
  /// `corners` and `newestSequence` cover the cells under it too, and only grow.
  struct Cell {
    BoxQ reach() const {
      const auto at = [this](int index) { return corners[index].load(std::memory_order_relaxed); };
      return {{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};
    }
    void cover(std::uint64_t sequence, const BoxQ& box);

    std::array<std::atomic<std::int32_t>, 6> corners{INT32_MAX, INT32_MAX, INT32_MAX,
                                                     INT32_MIN, INT32_MIN, INT32_MIN};
    std::uint64_t oldestSequence{};
    std::atomic<std::uint64_t> newestSequence{};
    std::atomic<const IndexedBrush*> newest{};
    std::array<std::atomic<Cell*>, 8> children{};
  };

  struct Search {
    bool isFull() const { return found.size() == most; }
    std::vector<const IndexedBrush*> inOrder();

    std::uint64_t after;
    std::uint64_t sequence;
    std::size_t most;
    /// Each with its `order`, so that sorting reads nothing else.
    std::vector<std::pair<std::uint64_t, const IndexedBrush*>> found;
  };

  static void narrow(const Cell& cell, const BoxQ& box, std::uint64_t sequence, Focus& focus);

  template <typename Region>
  static void collect(const Cell& cell, const Region& region, Search& search) {
    if (cell.newestSequence.load(std::memory_order_relaxed) <= search.after ||
        cell.oldestSequence > search.sequence || !region.meets(cell.reach())) {
      return;
    }
    for (const IndexedBrush* entry = cell.newest.load(std::memory_order_acquire);
         entry != nullptr && entry->sequence > search.after && !search.isFull();
         entry = entry->olderInCell) {
      if (entry->sequence <= search.sequence && region.meets(entry->brush.reach())) {
        search.found.emplace_back(entry->order, entry);
      }
    }
    for (const std::atomic<Cell*>& link : cell.children) {
      if (const Cell* child = link.load(std::memory_order_acquire); child && !search.isFull()) {
        collect(*child, region, search);
      }
    }
  }

  /// It holds no brush of its own.
  Cell root_;
  // Storage, which only the writer touches. Readers follow pointers from the root.
  std::deque<Cell> cells_;
  std::deque<IndexedBrush> entries_;
};

}  // namespace VoxelForgeCore::detail
