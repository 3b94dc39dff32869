#include "edit/edit_index.h"

#include <algorithm>

namespace VoxelForgeCore::detail {
namespace {

/// The root is 2^31 / 256 voxels wide and centred on the origin.
constexpr int kRootBits = 31;
constexpr auto kRootCornerQ = Vec3<std::int64_t>{-1, -1, -1} * (1 << (kRootBits - 1));

std::int64_t widthOf(const BoxQ& box) {
  const auto size = convert<std::int64_t>(box.high) - convert<std::int64_t>(box.low);
  return std::max({size.x, size.y, size.z});
}

}  // namespace

void EditIndex::Cell::cover(std::uint64_t sequence, const BoxQ& box) {
  const BoxQ both = reach().joined(box);
  for (int axis = 0; axis < 3; ++axis) {
    corners[axis].store(both.low[axis], std::memory_order_relaxed);
    corners[3 + axis].store(both.high[axis], std::memory_order_relaxed);
  }
  newestSequence.store(sequence, std::memory_order_relaxed);
}

const IndexedBrush& EditIndex::add(std::uint64_t sequence, std::size_t transaction,
                                   const Brush& brush) {
  const BoxQ& reach = brush.reach();
  const auto place = convert<std::int64_t>(reach.centre()) - kRootCornerQ;
  const std::int32_t narrowestQ = greater(reach.size()[reach.longestAxis()] / 2, kVoxelQ);
  // Two brushes fill a cell. So scattered edits need few cells, and a search passes few brushes.
  const auto isFull = [](const Cell& cell) {
    const IndexedBrush* newest = cell.newest.load(std::memory_order_relaxed);
    return newest != nullptr && newest->olderInCell != nullptr;
  };
  Cell* cell = &root_;
  cell->cover(sequence, reach);
  for (int bits = kRootBits - 1; cell == &root_ || (isFull(*cell) && 1 << bits >= narrowestQ);
       --bits) {
    auto& child = cell->children[(place.x >> bits & 1) | (place.y >> bits & 1) << 1 |
                                 (place.z >> bits & 1) << 2];
    if (child.load(std::memory_order_relaxed) == nullptr) {
      cells_.emplace_back().oldestSequence = sequence;
      child.store(&cells_.back(), std::memory_order_release);
    }
    cell = child.load(std::memory_order_relaxed);
    cell->cover(sequence, reach);
  }
  entries_.push_back({brush, sequence, entries_.size(), transaction,
                      entries_.empty() ? nullptr : &entries_.back(),
                      cell->newest.load(std::memory_order_relaxed)});
  cell->newest.store(&entries_.back(), std::memory_order_release);
  return entries_.back();
}

EditIndex::Focus EditIndex::focusOn(const BoxQ& box, std::uint64_t sequence) const {
  Focus focus;
  narrow(root_, box, sequence, focus);
  return focus;
}

/// Goes down through the cells that are much wider than the box, and hold no more than two brushes.
void EditIndex::narrow(const Cell& cell, const BoxQ& box, std::uint64_t sequence, Focus& focus) {
  const BoxQ reach = cell.reach();
  if (cell.oldestSequence > sequence || !box.meets(reach)) {
    return;
  }
  const IndexedBrush* newest = cell.newest.load(std::memory_order_acquire);
  const IndexedBrush* second = newest != nullptr ? newest->olderInCell : nullptr;
  if (widthOf(reach) <= 4 * widthOf(box) || (second != nullptr && second->olderInCell != nullptr)) {
    focus.cells_.push_back(&cell);
    return;
  }
  for (const IndexedBrush* entry : {newest, second}) {
    if (entry != nullptr && entry->sequence <= sequence && box.meets(entry->brush.reach())) {
      focus.brushes_.push_back(entry);
    }
  }
  for (const std::atomic<Cell*>& link : cell.children) {
    if (const Cell* child = link.load(std::memory_order_acquire)) {
      narrow(*child, box, sequence, focus);
    }
  }
}

std::vector<const IndexedBrush*> EditIndex::Search::inOrder() {
  std::ranges::sort(found, {}, [](const auto& one) { return one.first; });
  std::vector<const IndexedBrush*> brushes(found.size());
  std::ranges::transform(found, brushes.begin(), [](const auto& one) { return one.second; });
  return brushes;
}

}  // namespace VoxelForgeCore::detail
