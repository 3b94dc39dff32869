// How much thin rock the active brushes have built in each tile.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "edit/thin_rock.h"
#include "history/edit_history.h"

namespace VoxelForgeCore::detail {

/// What the next entry does to the tiles' areas of thin rock. For the history's writer.
class ThinChange {
 public:
  explicit ThinChange(const EditHistory& history) : history_(history) {}

  /// Counts a brush, or with a `sign` of -1 stops counting it. It changes nothing yet.
  void count(const EditBrush& brush, int sign);
  /// Records what was counted. It reads no page.
  void addAt(std::uint64_t sequence) const;

 private:
  struct Areas {
    std::int64_t before;
    std::int64_t after;
  };

  std::int64_t newestAreaOf(const TileKey& key) const;

  const EditHistory& history_;
  std::map<TileKey, Areas> areas_;
};

/// The tiles below a level that meet a closed box at a sequence, sorted, with their rounded areas.
std::vector<ThinTile> findThinTiles(const EditHistory& history, const VoxelBox& box, int lodCount,
                                    std::uint64_t sequence);
/// Whether the result of `findThinTiles` may differ between two sequences.
bool changesThinTiles(const EditHistory& history, const VoxelBox& box, std::uint64_t after,
                      std::uint64_t last);

}  // namespace VoxelForgeCore::detail
