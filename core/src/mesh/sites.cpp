// A loop over each row's set bits would mispredict its end on nearly every row. So the rows that
// have bits are collected first, and their bits taken several at a time. Both steps always write,
// and advance only past what was wanted.
#include "mesh/sites.h"

#include <bit>

namespace VoxelForgeCore::detail {

/// Rows of sites along x, each as a bit mask.
class SiteList::Runs {
 public:
  void add(std::uint64_t mask, Site first) {
    masks[count] = mask;
    firsts[count] = first;
    count += mask != 0 ? 1 : 0;
  }

  static constexpr std::size_t kMaxRuns = 3 * kSide * kSide;

  std::array<std::uint64_t, kMaxRuns> masks;
  std::array<Site, kMaxRuns> firsts;
  std::array<std::ptrdiff_t, kSide> planeEnds;
  std::ptrdiff_t count = 0;
};

SiteList::SiteList(const Runs& runs) {
  constexpr int kBitsAtOnce = 3;
  constexpr std::uint64_t kStop = std::uint64_t{1} << 63;
  sites_ = std::make_unique_for_overwrite<Site[]>(runs.count * kSide + 1);
  Site* const sites = sites_.get();
  std::size_t count = 0;
  std::ptrdiff_t run = 0;
  for (int z = 0; z < kSide; ++z) {
    for (; run < runs.planeEnds[z]; ++run) {
      const Site first = runs.firsts[run];
      std::uint64_t mask = runs.masks[run];
      do {
        for (int i = 0; i < kBitsAtOnce; ++i) {
          sites[count] = first + std::countr_zero(mask | kStop);
          count += mask != 0 ? 1 : 0;
          mask &= mask - 1;
        }
      } while (mask != 0);
    }
    planeStarts_[z + 1] = static_cast<std::uint32_t>(count);
  }
}

SiteList SiteList::crossedEdges(SolidRows rows) {
  Runs runs;
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kSide; ++y) {
      const auto [alongX, alongY, alongZ] = crossedInRow(rows, y, z);
      if ((alongX | alongY | alongZ) != 0) {
        runs.add(alongX, siteAt({0, y, z}, 0));
        runs.add(alongY, siteAt({0, y, z}, 1));
        runs.add(alongZ, siteAt({0, y, z}, 2));
      }
    }
    runs.planeEnds[z] = runs.count;
  }
  return SiteList(runs);
}

SiteList SiteList::crossedCells(SolidRows rows) {
  Runs runs;
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kTileCells && z < kTileCells; ++y) {
      const std::uint64_t* const row = &rows[y + kSide * z];
      const std::uint64_t any = row[0] | row[1] | row[kSide] | row[kSide + 1];
      const std::uint64_t all = row[0] & row[1] & row[kSide] & row[kSide + 1];
      runs.add((any | any >> 1) & ~(all & all >> 1) & kRowMask >> 1, siteAt({0, y, z}));
    }
    runs.planeEnds[z] = runs.count;
  }
  return SiteList(runs);
}

std::uint32_t SiteList::indexOf(Site site) const {
  const int z = sampleOf(site).z;
  std::uint32_t first = planeStarts_[z];
  // A binary search that selects where std::lower_bound would branch.
  for (std::uint32_t count = planeStarts_[z + 1] - first; count > 1; count -= count / 2) {
    first += sites_[first + count / 2] <= site ? count / 2 : 0;
  }
  return first;
}

}  // namespace VoxelForgeCore::detail
