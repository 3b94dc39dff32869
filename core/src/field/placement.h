// Features placed by a hash of their cell.
#pragma once

#include <cmath>
#include <compare>

#include "math/fixed.h"
#include "math/hash.h"

namespace VoxelForgeCore::detail {

struct Cell {
  int x;
  int y;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// A closed rectangle of cells.
struct CellRange {
  Cell low;
  Cell high;

  CellRange grown(int cells) const {
    return {{low.x - cells, low.y - cells}, {high.x + cells, high.y + cells}};
  }

  /// In one order, whatever the range, so that blended features come out alike in every window.
  template <typename Visit>
  void forEach(Visit visit) const {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        visit(Cell{x, y});
      }
    }
  }
};

/// A level grid of square cells, with cell (0, 0) centred on the origin.
struct CellGrid {
  std::uint64_t seed;
  double spacing;

  Cell cellAt(double x, double y) const {
    return {static_cast<int>(std::floor(x / spacing + 0.5)),
            static_cast<int>(std::floor(y / spacing + 0.5))};
  }

  /// The cells that lie within `reach` voxels of the box.
  CellRange cellsNear(const BoxQ& box, double reach) const {
    return {cellAt(toVoxels(box.low.x) - reach, toVoxels(box.low.y) - reach),
            cellAt(toVoxels(box.high.x) + reach, toVoxels(box.high.y) + reach)};
  }

  Random randomFor(const Cell& cell) const {
    return Random(seed ^ (std::uint64_t{static_cast<std::uint32_t>(cell.x)} << 32 |
                          static_cast<std::uint32_t>(cell.y)));
  }

  /// A place in the middle 70% of the cell, at z = 0.
  Vec3d siteIn(const Cell& cell, Random& random) const {
    return {(cell.x + random.between(-0.35, 0.35)) * spacing,
            (cell.y + random.between(-0.35, 0.35)) * spacing, 0};
  }

  /// Calls `place(site, random)` for each cell near the box that wins a feature.
  template <typename Place>
  void scatter(const BoxQ& box, double reach, double probability, Place place) const {
    cellsNear(box, reach).forEach([&](const Cell& cell) {
      if (Random random = randomFor(cell); random.chance(probability)) {
        const Vec3d site = siteIn(cell, random);
        place(site, random);
      }
    });
  }
};

}  // namespace VoxelForgeCore::detail
