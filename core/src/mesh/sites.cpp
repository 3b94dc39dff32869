// A loop over each row's set bits would mispredict its end on nearly every row. So a plane's rows
// that have bits are collected first, and a table then turns each of their bytes into sites. Both
// steps always write, and advance only past what was wanted.
#include "mesh/sites.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr std::size_t kUsualSites = 4096;

/// For each byte, the places of its set bits, lowest first, and how many there are.
struct SetBits {
  std::array<std::array<ShortSite, 8>, 256> places{};
  std::array<std::uint8_t, 256> counts{};
};

constexpr SetBits kSetBits = [] {
  SetBits table;
  for (int byte = 0; byte < 256; ++byte) {
    for (ShortSite place = 0; place < 8; ++place) {
      if ((byte >> place & 1) != 0) {
        table.places[byte][table.counts[byte]++] = place;
      }
    }
  }
  return table;
}();

}  // namespace

/// The rows along x of one plane that have sites. Each holds a bit for every x, and above those the
/// site where x is 0.
class SiteList::Plane {
 public:
  static constexpr std::size_t kMaxRows = 3 * kSide;
  static constexpr int kFirstSiteShift = 48;

  void add(std::uint64_t bits, Site first) {
    rows_[count_] = bits | std::uint64_t{first} << kFirstSiteShift;
    count_ += bits != 0 ? 1 : 0;
  }

  std::span<const std::uint64_t> rows() const { return {rows_.data(), count_}; }

 private:
  std::array<std::uint64_t, kMaxRows> rows_;
  std::uint32_t count_ = 0;
};

SiteList::SiteList() { sites_.reserve(kUsualSites); }

void SiteList::append(const Plane& plane, int z) {
  std::array<ShortSite, Plane::kMaxRows * kSide> flat;
  ShortSite* next = flat.data();
  for (const std::uint64_t row : plane.rows()) {
    const std::uint64_t first = row >> Plane::kFirstSiteShift;
    for (int x = 0; x < kTileCells; x += 8) {
      const auto byte = static_cast<std::uint8_t>(row >> x);
      writeSites(static_cast<ShortSite>(first + x), kSetBits.places[byte], next);
      next += kSetBits.counts[byte];
    }
    *next = static_cast<ShortSite>(first + kTileCells);
    next += row >> kTileCells & 1;
  }
  sites_.insert(sites_.end(), flat.data(), next);
  for (Site& site : std::span(sites_).subspan(planeStarts_[z])) {
    site += siteAt({0, 0, z});
  }
  planeStarts_[z + 1] = static_cast<std::uint32_t>(sites_.size());
}

SiteList SiteList::crossedEdges(SolidRows rows) {
  SiteList list;
  for (int z = 0; z < kSide; ++z) {
    Plane plane;
    const auto addRow = [&](int y) {
      const auto [alongX, alongY, alongZ] = crossedInRow(rows, y, z);
      plane.add(alongX, siteAt({0, y, 0}, 0));
      plane.add(alongY, siteAt({0, y, 0}, 1));
      plane.add(alongZ, siteAt({0, y, 0}, 2));
    };
    // The last row stands apart, so that the loop need not ask whether a row follows.
    for (int y = 0; y < kTileCells; ++y) {
      addRow(y);
    }
    addRow(kTileCells);
    list.append(plane, z);
  }
  return list;
}

SiteList SiteList::crossedCells(SolidRows rows) {
  SiteList list;
  for (int z = 0; z < kSide; ++z) {
    Plane plane;
    for (int y = 0; y < kTileCells && z < kTileCells; ++y) {
      const std::uint64_t* const row = &rows[y + kSide * z];
      const std::uint64_t any = row[0] | row[1] | row[kSide] | row[kSide + 1];
      const std::uint64_t all = row[0] & row[1] & row[kSide] & row[kSide + 1];
      plane.add((any | any >> 1) & ~(all & all >> 1) & kRowMask >> 1, siteAt({0, y, 0}));
    }
    list.append(plane, z);
  }
  return list;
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
