// Shares work on columns between the bounds and the blocks of a tile.
#pragma once

#include <functional>
#include <optional>

#include "field/block.h"

namespace VoxelForgeCore::detail {

/// Gives one or more arrays, end to end, with a value for each column. It must ignore z.
using ColumnFunction = std::function<std::span<float>(const Points& columns)>;

/// What `compute` gives, in the arena. Grids are remembered under `owner`, and a grid that is part
/// of a remembered one costs only a copy.
std::span<float> cachedColumns(const void* owner, const Points& columns, Workspace& workspace,
                               const ColumnFunction& compute);

/// The exact range of `compute` over the columns of `box` that `bounds` must hold for, if they are
/// a lattice no larger than a tile's. They are remembered as above.
std::optional<Range> rangeOverColumns(const void* owner, const BoxQ& box, const Bounds& bounds,
                                      Workspace& workspace, const ColumnFunction& compute);

}  // namespace VoxelForgeCore::detail
