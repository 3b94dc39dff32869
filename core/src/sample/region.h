// What is kept ahead of time for a tile. All of it comes from the generated field alone, so no edit
// makes it stale.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "VoxelForgeCore/regions.h"
#include "field/field.h"
#include "math/lattice.h"

namespace VoxelForgeCore::detail {

/// A lattice's samples before any edit.
class PackedPage {
 public:
  /// `block` holds the lattice's points, x fastest, and no materials.
  PackedPage(const Lattice& lattice, const Block& block);

  /// What `Field::evaluate` would give, if the points are a part of the lattice and the page has
  /// those channels.
  std::optional<Block> read(const Points& points, Channels wanted, float baseDensity,
                            Workspace& workspace) const;

 private:
  Lattice lattice_;
  Channels channels_;
  std::vector<float> density_;
  std::vector<float> guard_;
  std::vector<float> digLimit_;
};

/// Immutable, and shared by every thread. It points into the field, which must outlive its use.
struct Region {
  /// Each op's features within 8 voxels of the tile.
  std::vector<Gathered> features;
  /// Whether a page was asked for. A tile that is proved empty gets none.
  bool isPacked = false;
  std::optional<PackedPage> page;
};

Region compileRegion(const Field& field, const TileKey& key, bool packed);

/// Views share one of these, and a World replaces its own rather than change it.
struct RegionSet {
  using ByTile = std::map<TileKey, std::shared_ptr<const Region>>;

  /// From `World::compile`. They stay until it is next called.
  std::shared_ptr<const ByTile> initial = std::make_shared<const ByTile>();
  /// From `World::compileTileRegion`.
  ByTile streamed;

  /// Null if the tile has none.
  const Region* find(const TileKey& key) const;
  RegionCounts counts() const;
};

}  // namespace VoxelForgeCore::detail
