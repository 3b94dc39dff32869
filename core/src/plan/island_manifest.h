#pragma once

#include "plan/island_shapes.h"
#include "plan/plan_parts.h"

namespace VoxelForgeCore::detail {

/// The shortest ramp that a connector may have between two rims.
inline constexpr int kMinRampVoxels = 8;

/// The header and `recipe`: all that a hand-written recipe holds.
void describeIslandRecipe(Fields& root, FloatingIslandRecipeV1& recipe);
void describeIslands(Fields& fields, FloatingIslandManifestV1& manifest);

/// These check what ranges alone cannot. `document` gives the paths. They throw InputError.
void checkIslandRecipe(const FloatingIslandRecipeV1& recipe, const JsonValue& document);
/// The recipe, the islands and their graph; not the bounds or the route.
void checkIslandLayout(const FloatingIslandManifestV1& manifest, const JsonValue& document);

/// Throws InputError unless the document is a valid manifest.
FloatingIslandManifestV1 readIslands(const JsonValue& document);

/// Plans a recipe, or renews a manifest's bounds and hash. Throws InputError.
FloatingIslandManifestV1 planIslands(const JsonValue& document);

ConnectorShape shapeOf(const FloatingIslandConnectorV1& connector,
                       const FloatingIslandManifestV1& manifest);

Route routeOf(const FloatingIslandManifestV1& manifest);

}  // namespace VoxelForgeCore::detail
