// Brushes and transactions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

/// The most that a brush may measure along any axis, its falloff included.
inline constexpr int kMaxBrushExtentVoxels = 4096;
/// Of either sign.
inline constexpr int kMaxBrushStrength = 1024;
inline constexpr std::size_t kMaxBrushesPerTransaction = 1024;
/// The rules by which new brushes act. docs/formats.md says how the versions differ.
inline constexpr std::uint8_t kBrushVersion = 2;

/// Lengths are in voxels. Every value is rounded to 1/256 before it is digested, stored or applied.
struct EditBrush {
  // Digests cover the numbers of these enumerators.
  enum class Shape { sphere = 0, capsule = 1, roundedBox = 2 };
  /// `paint` gives its material to the diggable rock inside the shape, and changes no density.
  enum class Operation { carve = 0, addRock = 1, densityOffset = 2, paint = 3 };

  Shape shape = Shape::sphere;
  Operation operation = Operation::carve;
  /// The centre of a sphere or box, or one end of a capsule.
  Vec3d a;
  /// A capsule's other end, or a box's half-extents.
  Vec3d b;
  /// For a box, the radius of its corners, which are rounded off inside the half-extents.
  double radius{};
  /// For `densityOffset`: negative carves, positive adds rock.
  float strength{};
  /// For `densityOffset`: the band over which it fades, inside a sphere and outside other shapes.
  float falloff{};
  /// The id of the paint, or of whatever air the brush turns to rock. Rock that is there already
  /// keeps its own, so building cannot destroy ore and refilling a mine cannot bring it back.
  std::uint8_t material{};
  /// A brush from a log keeps the version that it was made with, and so its bits.
  std::uint8_t version = kBrushVersion;

  friend bool operator==(const EditBrush&, const EditBrush&) = default;
};

/// Brushes that enter the world together or not at all.
struct EditTransaction {
  /// From 1, and rising. Gaps are allowed.
  std::uint64_t sequence{};
  /// Applied in order.
  std::vector<EditBrush> brushes;
};

/// What applying a transaction did.
struct EditResult {
  std::uint64_t sequence{};
  /// Its `transactionDigest`.
  std::uint64_t digest{};
  /// Element L holds the level-L tiles that may have changed, sorted. It has kMaxLod + 1 elements.
  std::vector<std::vector<TileKey>> affectedByLod;

  friend bool operator==(const EditResult&, const EditResult&) = default;
};

/// A server's own limits, which may be lower than those above. They change only the words of an
/// error, so that a caller is never told to meet a limit that is still too high.
struct BrushLimits {
  std::size_t brushCount = kMaxBrushesPerTransaction;
  double extentVoxels = kMaxBrushExtentVoxels;
};

/// The brushes as the world applies them: rounded, no thinner than a mesh can show, and with the
/// fields that a brush does not use set to zero. Refuses an empty or overlong list, and values that
/// are not finite or not in range; the error names the place, as in `brushes[2].radius`. The
/// functions below expect such brushes.
std::optional<std::vector<EditBrush>> quantizeBrushes(std::span<const EditBrush> brushes,
                                                      std::string& error,
                                                      const BrushLimits& limits = {});

/// Covers the sequence and each brush's fields, in order.
std::uint64_t transactionDigest(std::uint64_t sequence, std::span<const EditBrush> brushes);

/// Whether the brush uses its `material`: it paints, adds rock or has a positive strength.
bool placesMaterial(const EditBrush& brush);

/// What the brush measures along each axis, its falloff included.
Vec3d brushExtent(const EditBrush& brush);

/// A closed box outside which the brush changes no density or material.
VoxelBox brushReach(const EditBrush& brush);

/// Whether the brush's shape, with its falloff, meets a closed box.
bool brushMeets(const EditBrush& brush, const VoxelBox& box);

/// Whether the brush can change a density or material in a closed box. A carve or fill reaches two
/// voxels past its shape.
bool brushReaches(const EditBrush& brush, const VoxelBox& box);

/// A closed box that holds every sample that the tile's mesh reads.
VoxelBox tileReach(const TileKey& key);

/// Whether the brushes may change the tile. False means that its hash stays the same.
bool affectsTile(std::span<const EditBrush> brushes, const TileKey& key);

}  // namespace VoxelForgeCore
