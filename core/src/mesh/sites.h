// Flat lists of the edges and cells that a surface crosses. Loops over them have no branch that
// depends on the terrain, and most can be vectorised.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "mesh/crossings.h"

namespace VoxelForgeCore::detail {

/// An edge, by its lower end and its axis, or a cell, by its lowest corner and axis 0. Edges sort
/// in the order of a tile's vertices, and adding two sites adds their coordinates.
using Site = std::uint32_t;

/// The low bits of a Site, which tell apart those of two neighbouring planes.
using ShortSite = std::uint16_t;

constexpr Site siteAt(const Vec3i& sample, int axis = 0) {
  return static_cast<Site>(sample.x | axis << 6 | sample.y << 8 | sample.z << 14);
}

constexpr Vec3i sampleOf(Site site) {
  return convert<int>(Vec3<Site>{site & 63, site >> 8 & 63, site >> 14});
}

constexpr int axisOf(Site site) { return static_cast<int>(site >> 6 & 3); }

/// Writes all of `offsets`, each added to `origin`.
template <std::size_t Count>
void writeSites(ShortSite origin, const std::array<ShortSite, Count>& offsets, ShortSite* to) {
  std::array<ShortSite, Count> sites;
  for (std::size_t i = 0; i < Count; ++i) {
    sites[i] = static_cast<ShortSite>(origin + offsets[i]);
  }
  std::memcpy(to, sites.data(), sizeof(sites));
}

/// Sites in rising order. It is immutable.
class SiteList {
 public:
  /// The edges whose ends differ. Edge i holds vertex i.
  static SiteList crossedEdges(SolidRows rows);
  /// The cells whose corners are not all alike.
  static SiteList crossedCells(SolidRows rows);

  std::span<const Site> all() const { return sites_; }
  /// How many sites lie below the plane `z`, which is at most kSide.
  std::uint32_t countBelow(int z) const { return planeStarts_[z]; }
  /// The place of a site that is in the list.
  std::uint32_t indexOf(Site site) const;

 private:
  class Plane;

  SiteList();
  void append(const Plane& plane, int z);

  std::vector<Site> sites_;
  std::array<std::uint32_t, kSide + 1> planeStarts_{};
};

/// Calls `visit(lowerEnd, axis)` for each crossed edge, in the order of a tile's vertices.
template <typename Visit>
void forEachCrossing(SolidRows rows, Visit visit) {
  const SiteList edges = SiteList::crossedEdges(rows);
  for (const Site edge : edges.all()) {
    visit(sampleOf(edge), axisOf(edge));
  }
}

}  // namespace VoxelForgeCore::detail
