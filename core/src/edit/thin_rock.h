// Where rock has been built that a coarse tile's samples would pass over.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "VoxelForgeCore/edit.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// The finest tile whose lattice is too coarse for some built rock, which its children can show.
struct ThinTile {
  TileKey key;
  /// Of that rock's broad side, in square voxels, rounded down to a power of two.
  std::int64_t area{};
};

/// Sums the area of the active brushes in each such tile. Only a sum that passes a power of two is
/// recorded, so that a tile's history is short and views seldom have to change. Thread-safe.
class ThinRock {
 public:
  /// Whether `add` could count a brush with this operation.
  static bool mayBuild(EditBrush::Operation operation);

  /// Counts a brush from a sequence on, or with a `sign` of -1 stops counting it. Sequences must
  /// not fall.
  void add(std::uint64_t sequence, const EditBrush& brush, int sign);
  /// Counts a prefab that fills a box, from the start.
  void addPrefab(const BoxQ& box);

  /// Those below a level that meet a closed box at a sequence, sorted.
  std::vector<ThinTile> find(const VoxelBox& box, int lodCount, std::uint64_t sequence) const;
  /// Whether `find` may differ there between two sequences.
  bool isChangedBetween(std::uint64_t after, std::uint64_t last, const VoxelBox& box) const;

 private:
  struct Step {
    std::uint64_t sequence;
    std::int64_t area;
  };

  struct Tile {
    std::int64_t exactArea = 0;
    std::vector<Step> steps;
  };

  struct Change {
    std::uint64_t sequence;
    TileKey key;
  };

  mutable std::mutex mutex_;
  std::map<TileKey, Tile> tiles_;
  std::deque<Change> changes_;
};

}  // namespace VoxelForgeCore::detail
