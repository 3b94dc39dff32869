// Finds the brushes that reach into a box.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "edit/brush.h"

namespace VoxelForgeCore::detail {

/// A loose octree that only grows: each brush sits in the one cell of its own size that holds its
/// centre. Nothing moves once it is linked in, so one thread may `add` while any others `find`,
/// with no lock. A reader names a sequence, and so sees a fixed past.
class EditIndex {
 public:
  /// Sequences must not fall.
  void add(std::uint64_t sequence, const Brush& brush);

  /// The brushes up to `sequence` whose reach meets the box, in the order added.
  std::vector<const Brush*> find(const BoxQ& box, std::uint64_t sequence) const;

 private:
  struct Entry {
    Brush brush;
    std::uint64_t sequence;
    std::uint64_t order;
    const Entry* older;
  };

  struct Node {
    std::array<std::atomic<Node*>, 8> children{};
    std::atomic<const Entry*> newest{};
  };

  static void collect(const Node& node, const Vec3<std::int64_t>& cornerQ, int sizeBits,
                      const BoxQ& box, std::uint64_t sequence, std::vector<const Entry*>& found);

  Node root_;
  // Storage, which only the writer touches. Readers follow pointers from the root.
  std::deque<Node> nodes_;
  std::deque<Entry> entries_;
};

}  // namespace VoxelForgeCore::detail
