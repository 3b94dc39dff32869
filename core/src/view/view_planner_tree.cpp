#include "view/view_planner_tree.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace VoxelForgeCore::detail {
namespace {

TileKey ancestorAt(const TileKey& key, int lod) {
  const int levels = lod - key.lod;
  const Vec3i& at = key.coordinate;
  return {{at.x >> levels, at.y >> levels, at.z >> levels}, lod};
}

/// The tile's place among its siblings.
int childIndex(const TileKey& key) {
  const Vec3i& at = key.coordinate;
  return (at.x & 1) << 2 | (at.y & 1) << 1 | (at.z & 1);
}

}  // namespace

VoxelBox tileBox(const TileKey& key) {
  const Vec3d low = convert<double>(tileOrigin(key));
  const double span = tileSpan(key);
  return {low, low + Vec3d{span, span, span}};
}

bool isWithin(const TileKey& inner, const TileKey& outer) {
  return outer.lod >= inner.lod && ancestorAt(inner, outer.lod) == outer;
}

void TileTree::insert(const TileKey& key) {
  // No branch may move while `link` points into one.
  while (unused_.size() < kMaxLod) {
    unused_.push_back(static_cast<Link>(branches_.size()));
    branches_.emplace_back();
  }
  Link* link = &roots_[ancestorAt(key, kMaxLod).coordinate];
  for (int lod = kMaxLod; lod > key.lod; --lod) {
    if (*link == kNothing) {
      *link = unused_.back();
      unused_.pop_back();
    }
    link = &branches_[*link][childIndex(ancestorAt(key, lod - 1))];
  }
  *link = kTile;
}

void TileTree::erase(const TileKey& key) {
  const auto root = roots_.find(ancestorAt(key, kMaxLod).coordinate);
  erase(key, kMaxLod, root->second);
  if (root->second == kNothing) {
    roots_.erase(root);
  }
}

void TileTree::erase(const TileKey& key, int lod, Link& link) {
  if (lod > key.lod) {
    erase(key, lod - 1, branches_[link][childIndex(ancestorAt(key, lod - 1))]);
    if (branches_[link] != Branch{}) {
      return;
    }
    unused_.push_back(link);
  }
  link = kNothing;
}

TileTree::Node TileTree::descend(const TileKey& key) const {
  Node node{ancestorAt(key, kMaxLod)};
  if (const auto root = roots_.find(node.key.coordinate); root != roots_.end()) {
    node.link = root->second;
  }
  while (node.link > 0 && node.key.lod > key.lod) {
    node.key = ancestorAt(key, node.key.lod - 1);
    node.link = branches_[node.link][childIndex(node.key)];
  }
  return node;
}

std::optional<TileKey> TileTree::holderOf(const TileKey& key) const {
  const Node node = descend(key);
  return node.link == kTile ? std::optional(node.key) : std::nullopt;
}

std::vector<TileKey> TileTree::meeting(const VoxelBox& box) const {
  // The level-0 tiles that meet the box. A coarser one does if it holds any of them.
  TileKey first;
  TileKey last;
  for (int axis = 0; axis < 3; ++axis) {
    first.coordinate[axis] = static_cast<int>(std::ceil(box.low[axis] / kTileCells)) - 1;
    last.coordinate[axis] = static_cast<int>(std::floor(box.high[axis] / kTileCells));
  }
  std::vector<TileKey> found;
  found.reserve(32);
  const auto visit = [&](const auto& self, const TileKey& key, Link link) -> void {
    if (link == kTile) {
      found.push_back(key);
    } else if (link != kNothing) {
      const Vec3i low = ancestorAt(first, key.lod - 1).coordinate;
      const Vec3i high = ancestorAt(last, key.lod - 1).coordinate;
      const Vec3i corner = key.coordinate * 2;
      for (int x = std::max(corner.x, low.x); x <= std::min(corner.x + 1, high.x); ++x) {
        for (int y = std::max(corner.y, low.y); y <= std::min(corner.y + 1, high.y); ++y) {
          for (int z = std::max(corner.z, low.z); z <= std::min(corner.z + 1, high.z); ++z) {
            const TileKey child{{x, y, z}, key.lod - 1};
            self(self, child, branches_[link][childIndex(child)]);
          }
        }
      }
    }
  };
  const Vec3i low = ancestorAt(first, kMaxLod).coordinate;
  const Vec3i high = ancestorAt(last, kMaxLod).coordinate;
  for (auto root = roots_.lower_bound(low); root != roots_.end() && root->first <= high; ++root) {
    if (BoxQ{low, high}.meets(BoxQ::at(root->first))) {
      visit(visit, {root->first, kMaxLod}, root->second);
    }
  }
  return found;
}

FaceMask facesMet(const TileKey& key, const VoxelBox& box) {
  const VoxelBox tile = tileBox(key);
  FaceMask faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    faces |= (box.low[axis] <= tile.low[axis] ? 1 : 0) << (2 * axis);
    faces |= (box.high[axis] >= tile.high[axis] ? 2 : 0) << (2 * axis);
  }
  return faces;
}

FaceMask faceToward(const TileKey& key, const TileKey& other) {
  unsigned faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int own = key.coordinate[axis] << key.lod;
    const int beyond = other.coordinate[axis] << other.lod;
    faces |= (beyond + (1 << other.lod) == own ? 1U : 0U) << (2 * axis);
    faces |= (beyond == own + (1 << key.lod) ? 2U : 0U) << (2 * axis);
  }
  return (faces & (faces - 1)) == 0 ? faces : 0;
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
