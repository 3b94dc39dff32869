// A bounding volume hierarchy over boxes that never change.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// Immutable, and safe to share between threads.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const BoxQ> boxes);

  /// Holds every box. The tree must not be empty.
  const BoxQ& bounds() const { return nodes_.front().box; }

  /// The indices of the boxes that meet `box`, in rising order. Boxes elsewhere add only to the
  /// depth of the search.
  std::vector<std::uint32_t> meeting(const BoxQ& box) const;

 private:
  /// A node's first child follows it.
  struct Node {
    BoxQ box;
    /// Where the nodes after this one's subtree start.
    std::uint32_t end;
    /// For a leaf, the index of its box.
    std::uint32_t index;
  };

  void addSubtree(std::span<const BoxQ> boxes, std::span<std::uint32_t> indices);

  std::vector<Node> nodes_;
};

}  // namespace VoxelForgeCore::detail
