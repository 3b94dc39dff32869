// The terrain with its edits: queries, tiles and transactions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit.h"
#include "VoxelForgeCore/geometry.h"
#include "VoxelForgeCore/snapshot.h"
#include "VoxelForgeCore/tile.h"

namespace VoxelForgeCore {

namespace detail {
class EditIndex;
class Sampler;
struct EditHistory;
}  // namespace detail

enum class BoxClassification { allSolid, allAir, mixed };

/// The world after one prefix of its log. It never changes and is cheap to copy. Any number of
/// threads may use it, also while its World takes further edits, and after that World is gone.
///
/// Positions are in voxels and are rounded to 1/256. One outside the world is moved to its edge.
class WorldView {
 public:
  const ResolvedWorldSnapshot& snapshot() const;
  /// The view holds the transactions up to this one; 0 if it holds none.
  std::uint64_t sequence() const;

  /// The same world as it was at an earlier sequence.
  WorldView at(std::uint64_t sequence) const;
  /// What this view would be with some quantised brushes on top, to try or predict an edit.
  WorldView withBrushes(std::span<const EditBrush> brushes) const;

  /// Negative is solid; zero and above is air.
  float densityAt(const Vec3d& position) const;
  /// `densityAt` for many positions, which is much faster than asking for each.
  std::vector<float> densitiesAt(std::span<const Vec3d> positions) const;
  bool isSolidAt(const Vec3d& position) const;
  /// The id of what the rock at a position is, or would be, made of.
  std::uint8_t materialAt(const Vec3d& position) const;
  /// Whether a position is air below its stratum's water level.
  bool isUnderwaterAt(const Vec3d& position) const;

  /// Whether any of evenly spread samples, both ends included and at most `spacing` apart, is
  /// solid. A spacing under 1/256 counts as that.
  bool isSolidAlongSegment(const Vec3d& start, const Vec3d& end, double spacing) const;
  /// The first such sample from `start` that is solid.
  std::optional<Vec3d> firstSolidAlongSegment(const Vec3d& start, const Vec3d& end,
                                              double spacing) const;

  /// Judges the samples origin + step * (0..cells) on each axis from bounds alone. `allSolid` and
  /// `allAir` are proofs. `mixed` means only that neither was proved, as for a box that is not
  /// inside the world.
  BoxClassification classifyBox(const Vec3i& origin, int step, int cells) const;

  /// The view of one camera under the world's streaming settings, sorted.
  std::vector<TileKey> desiredTiles(const Vec3d& cameraVoxels) const;
  /// Sorts tiles nearest first from the level-0 tile `centerChunk`.
  void prioritizeTiles(std::vector<TileKey>& tiles, const Vec3i& centerChunk) const;

  /// Fails only for a key that is not valid. A tile with no surface gives an empty mesh.
  std::optional<TileMesh> generateTile(const TileKey& key, const TileGenerationOptions& options,
                                       std::string& error) const;
  /// The same without the triangles, which is all that `encodeTile` needs.
  std::optional<TileSurface> generateSurface(const TileKey& key,
                                             const TileGenerationOptions& options,
                                             std::string& error) const;

 private:
  friend class World;
  WorldView(ResolvedWorldSnapshot snapshot, std::shared_ptr<const detail::EditIndex> edits);

  detail::Sampler sampler(bool reference) const;

  ResolvedWorldSnapshot snapshot_;
  std::shared_ptr<const detail::EditIndex> edits_;
  std::uint64_t sequence_{};
  std::shared_ptr<const std::vector<EditBrush>> extraBrushes_;
};

/// Owns an edit log, and reads as the view of its newest state. Calls that change it must not
/// overlap other calls on it; hand `view()` to workers instead, and edits never wait for them.
class World : public WorldView {
 public:
  explicit World(ResolvedWorldSnapshot snapshot);
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  WorldView view() const;

  /// Applies a transaction whole, and reports which of `desired` it may have changed. Repeating a
  /// transaction gives its first result again. An invalid brush, a sequence reused with other
  /// values and a sequence below the newest are refused, and change nothing.
  std::optional<EditResult> applyEditTransaction(const EditTransaction& transaction,
                                                 std::span<const TileKey> desired,
                                                 std::string& error);

 private:
  std::unique_ptr<detail::EditHistory> history_;
};

}  // namespace VoxelForgeCore
