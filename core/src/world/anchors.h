// Resolves a harvest or a planting to the anchor of one instance.
#pragma once

#include <string>
#include <string_view>

#include "VoxelForgeCore/world.h"

namespace VoxelForgeCore::detail {

/// Null if the world has none of that name.
const ScatterLayer* findLayer(const WorldConfiguration& configuration, std::string_view name);
/// The error message for a name that `findLayer` does not find.
std::string unknownLayer(std::string_view name);

/// The brush at its anchor, with the least radius. Throws InputError if it has none.
EditBrush anchored(const WorldView& view, EditBrush brush);

/// What a harvest pays, or a planting costs.
Yields scatterYieldsOf(const EditBrush& brush, const WorldConfiguration& configuration);

}  // namespace VoxelForgeCore::detail
