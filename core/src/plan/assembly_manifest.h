#pragma once

#include "VoxelForgeCore/assembly.h"
#include "plan/plan_parts.h"

namespace VoxelForgeCore::detail {

/// The evaluator that brought climate, relief, beaches, water and features.
inline constexpr std::int32_t kLandscapeEvaluator = 2;
/// The evaluator that brought shelves of even thickness, and route constraints.
inline constexpr std::int32_t kSupportEvaluator = 4;
inline constexpr int kMinShelfThicknessVoxels = 2;

void describeAssembly(Fields& fields, WorldAssemblyManifest& manifest);

/// Checks what ranges alone cannot, but for routes. `document` gives the paths. Throws InputError.
void checkAssemblyTerrain(const WorldAssemblyManifest& manifest, const JsonValue& document);

/// Throws InputError unless the document is a valid manifest.
WorldAssemblyManifest readAssembly(const JsonValue& document);

/// A feature's box, clipped to its stratum's heights.
BoxQ clippedBox(const AssemblyFeature& feature, const AssemblyStratum& stratum);

/// It has no waypoints if the stratum has no route.
Route routeOf(const WorldAssemblyManifest& manifest, const AssemblyStratum& stratum);

}  // namespace VoxelForgeCore::detail
