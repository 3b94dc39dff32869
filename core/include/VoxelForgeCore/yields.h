// How much of each material an edit digs and adds.
#pragma once

#include <cstdint>
#include <vector>

namespace VoxelForgeCore {

/// A yield counts the cubes of half a voxel (12.5 cm) whose centres went from rock to air, or back.
/// The cubes are the same for every edit, so the yields of many edits add up exactly.
inline constexpr int kYieldUnitsPerVoxel = 8;

/// Yields are exact while the volumes of a transaction's `brushExtent`s add up to no more than
/// this. Past it they are estimated from larger cubes, which bounds the work.
inline constexpr int kMaxExactYieldVoxels = 524'288;

/// Negative only in a rollback, for what it revokes.
struct Yield {
  std::uint8_t material{};
  std::int64_t dug{};
  std::int64_t added{};

  friend bool operator==(const Yield&, const Yield&) = default;
};

/// Sorted by material, with none that is all zero.
using Yields = std::vector<Yield>;

/// Adds `more`, in any order, to `total`; or with a `sign` of -1 takes it away.
void addYields(Yields& total, const Yields& more, int sign = 1);

}  // namespace VoxelForgeCore
