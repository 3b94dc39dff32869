// A block of samples: the arrays that ops read and write.
#pragma once

#include <cstdint>
#include <span>

#include "field/workspace.h"
#include "math/points.h"
#include "math/range.h"
#include "math/reduce.h"

namespace VoxelForgeCore::detail {

/// A set of the bits below.
using Channels = unsigned;
inline constexpr Channels kDensity = 1;
/// `sdf`, with `room` and `roomWeight`.
inline constexpr Channels kDistance = 2;
inline constexpr Channels kMaterial = 4;
inline constexpr Channels kGuard = 8;
/// With `kGuard`: the stone that a block starts as is undiggable too.
inline constexpr Channels kGuardedStone = 16;

/// Distance sources start from this and only lower it, so a shape further away changes no bit.
inline constexpr float kFarDistance = 32;
/// In the `material` channel, above the id: the sample belongs to a sky cap.
inline constexpr std::int32_t kCeilingBit = 256;

/// What an op has computed from a block's positions and `sdf`, cached for the next op that asks.
struct BlockNotes {
  bool hasRange = false;
  Range range;
  bool hasUpward = false;
  /// See Facing.
  std::span<float> upward;
  bool hasWaves = false;
  /// See MaterialOp.
  std::span<float> waves;
};

/// Borrows its arrays from the workspace's arena. Copies share them.
struct Block {
  /// Starts as solid rock of material 0, far from any surface.
  Block(const Points& positions, Channels channels, float baseDensity, Workspace& scratch);

  Points points;
  /// What the caller will read. Ops that write none of it are not run.
  Channels wanted;
  Workspace& workspace;

  /// Negative is solid.
  std::span<float> density;
  /// Voxels from the newest surface. While open, it is negative inside the sources' shapes. Once a
  /// carve or fill has closed it, it is the depth into the rock, and negative in the air.
  std::span<float> sdf;
  /// Names the nearest room. `roomWeight` fades from 1 to 0 where that room's influence ends.
  std::span<std::int32_t> room;
  std::span<float> roomWeight;
  /// Empty unless wanted.
  std::span<std::int32_t> material;
  /// The density of undiggable rock. Empty unless wanted.
  std::span<float> guard;
  /// No op touches it: see `Field::evaluateForBrushes`.
  std::span<float> digLimit;
  /// Never null. `runOp` drops them when `sdf` may have changed.
  BlockNotes* notes;

  std::size_t size() const { return points.size(); }
  Arena& arena() const { return workspace.arena; }
  bool wants(Channels channels) const { return (wanted & channels) != 0; }

  /// The same arrays, seen from other positions.
  Block at(const Points& positions) const;
  /// A block with arrays of its own that hold the same values.
  Block clone() const;

  /// Whether an op that acts only where `sdf` lies strictly between these may be skipped.
  bool isClearOf(float low, float high) const;
};

/// Holds the value of each channel at every position in a box.
struct Bounds {
  Range density;
  Range sdf = Range::of(kFarDistance);
  /// If not 0, the bounds need hold only in columns this far apart, from the box's lowest corner.
  std::int32_t columnStepQ = 0;
};

}  // namespace VoxelForgeCore::detail
