#include "mesh/view_planner_tree.h"

#include <algorithm>
#include <limits>

#include "math/fixed.h"
#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

/// The tile's bit in its parent, in the order of `childTiles`.
std::uint8_t childBit(const TileKey& key) {
  const Vec3i& at = key.coordinate;
  return 1U << ((at.x & 1) << 2 | (at.y & 1) << 1 | (at.z & 1));
}

}  // namespace

std::size_t TileKeyHash::operator()(const TileKey& key) const noexcept {
  return hashWords(key.lod, key.coordinate.x, key.coordinate.y, key.coordinate.z);
}

VoxelBox tileBox(const TileKey& key) {
  const Vec3d low = convert<double>(tileOrigin(key));
  const double span = tileSpan(key);
  return {low, low + Vec3d{span, span, span}};
}

bool boxesMeet(const VoxelBox& a, const VoxelBox& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

bool isWithin(const TileKey& inner, const TileKey& outer) {
  const int levels = outer.lod - inner.lod;
  const Vec3i& at = inner.coordinate;
  return levels >= 0 && Vec3i{at.x >> levels, at.y >> levels, at.z >> levels} == outer.coordinate;
}

void TileTree::insert(const TileKey& key) {
  nodes_[key] = 0;
  for (TileKey node = key; node.lod < kMaxLod; node = parentTile(node)) {
    const auto [parent, isNew] = nodes_.try_emplace(parentTile(node));
    parent->second |= childBit(node);
    if (!isNew) {
      break;
    }
  }
}

void TileTree::erase(const TileKey& key) {
  for (TileKey node = key;; node = parentTile(node)) {
    nodes_.erase(node);
    if (node.lod == kMaxLod || (nodes_.at(parentTile(node)) &= ~childBit(node)) != 0) {
      break;
    }
  }
}

bool TileTree::contains(const TileKey& key) const {
  const auto node = nodes_.find(key);
  return node != nodes_.end() && node->second == 0;
}

bool TileTree::hasTilesInside(const TileKey& key) const {
  const auto node = nodes_.find(key);
  return node != nodes_.end() && node->second != 0;
}

std::optional<TileKey> TileTree::holderOf(const TileKey& key) const {
  for (TileKey up = key; up.lod <= kMaxLod; up = parentTile(up)) {
    if (const auto node = nodes_.find(up); node != nodes_.end()) {
      return node->second == 0 ? std::optional(up) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::vector<TileKey> TileTree::meeting(const VoxelBox& box,
                                       VoxelBox (*boundsOf)(const TileKey&)) const {
  const double overhang = 1 - boundsOf({{0, 0, 0}, kMaxLod}).low.x;
  const Vec3d margin{overhang, overhang, overhang};
  const Vec3i low = tileAt(box.low - margin, kMaxLod).coordinate;
  const Vec3i high = tileAt(box.high + margin, kMaxLod).coordinate;
  std::vector<TileKey> open;
  for (int x = low.x; x <= high.x; ++x) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int z = low.z; z <= high.z; ++z) {
        if (const TileKey root{{x, y, z}, kMaxLod}; nodes_.contains(root)) {
          open.push_back(root);
        }
      }
    }
  }

  std::vector<TileKey> found;
  while (!open.empty()) {
    const TileKey node = open.back();
    open.pop_back();
    if (!boxesMeet(boundsOf(node), box)) {
      continue;
    }
    const std::uint8_t children = nodes_.at(node);
    if (children == 0) {
      found.push_back(node);
      continue;
    }
    for (const TileKey& child : childTiles(node)) {
      if ((children & childBit(child)) != 0) {
        open.push_back(child);
      }
    }
  }
  return found;
}

TileRank rankTile(const TileKey& key, std::span<const Vec3i> centres) {
  TileRank best{std::numeric_limits<std::int64_t>::max(), key.lod, 0, key};
  const std::int64_t width = std::int64_t{1} << key.lod;
  for (const Vec3i& centre : centres) {
    std::int64_t ring = 0;
    std::int64_t squaredDistance = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t low = key.coordinate[axis] * width - centre[axis];
      const std::int64_t gap = std::max({std::int64_t{0}, low, 1 - low - width});
      ring = std::max(ring, gap);
      squaredDistance += gap * gap;
    }
    best = std::min(best, TileRank{ring, key.lod, squaredDistance, key});
  }
  return best;
}

}  // namespace VoxelForgeCore::detail
