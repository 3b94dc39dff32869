#include "math/box_tree.h"

#include <algorithm>
#include <numeric>

namespace VoxelForgeCore::detail {

BoxTree::BoxTree(std::span<const BoxQ> boxes) {
  std::vector<std::uint32_t> indices(boxes.size());
  std::iota(indices.begin(), indices.end(), 0);
  if (!indices.empty()) {
    nodes_.reserve(2 * indices.size());
    addSubtree(boxes, indices);
  }
}

void BoxTree::addSubtree(std::span<const BoxQ> boxes, std::span<std::uint32_t> indices) {
  BoxQ all = boxes[indices.front()];
  BoxQ centres = BoxQ::at(all.centre());
  for (const std::uint32_t index : indices) {
    all = all.joined(boxes[index]);
    centres = centres.joined(BoxQ::at(boxes[index].centre()));
  }
  const std::size_t node = nodes_.size();
  nodes_.push_back({all, 0, indices.front()});
  if (const std::size_t half = indices.size() / 2; half > 0) {
    std::ranges::nth_element(indices, indices.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&, axis = centres.longestAxis()](std::uint32_t index) {
                               return boxes[index].centre()[axis];
                             });
    addSubtree(boxes, indices.first(half));
    addSubtree(boxes, indices.subspan(half));
  }
  nodes_[node].end = static_cast<std::uint32_t>(nodes_.size());
}

std::vector<std::uint32_t> BoxTree::meeting(const BoxQ& box) const {
  std::vector<std::uint32_t> found;
  for (std::size_t next = 0; next < nodes_.size();) {
    const Node& node = nodes_[next];
    const bool meets = node.box.meets(box);
    if (meets && node.end == next + 1) {
      found.push_back(node.index);
    }
    next = meets ? next + 1 : node.end;
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace VoxelForgeCore::detail
