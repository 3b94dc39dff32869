// What a ResolvedWorldSnapshot holds.
#pragma once

#include <string>

#include "VoxelForgeCore/snapshot.h"
#include "field/field.h"
#include "load/world_spec.h"

namespace VoxelForgeCore::detail {

struct Terrain {
  /// Throws InputError.
  explicit Terrain(const WorldSpec& world);

  WorldConfiguration configuration;
  Field field;
  std::string json;
  std::uint64_t fingerprint;
  std::shared_ptr<const WorldAssemblyManifest> assembly;
  std::vector<Route> routes;
  std::vector<FloatingIslandManifestV1> islandClusters;
};

}  // namespace VoxelForgeCore::detail
