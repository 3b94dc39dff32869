#include "VoxelForgeCore/snapshot.h"

#include "load/terrain.h"
#include "ops/compiler.h"

namespace VoxelForgeCore {
namespace {

/// Near the origin, but clear of the spine.
constexpr Vec3d kLandmarkSite{56, 32, 0};

StratumInfo describe(const detail::StratumSpec& stratum, const detail::Field& field,
                     std::size_t index) {
  const detail::OpContext& context = field.stratum(index).context;
  StratumInfo info{.name = stratum.name,
                   .archetype = stratum.archetype,
                   .topZ = static_cast<int>(context.extent.top),
                   .bottomZ = static_cast<int>(context.extent.bottom),
                   .openSky = stratum.openSky,
                   .waterZ = context.waterZ,
                   .landmark = field.stratum(index).anchorNear(kLandmarkSite.x, kLandmarkSite.y)};
  for (const detail::OpSpec& op : stratum.ops) {
    info.ops.push_back(op.id);
  }
  return info;
}

}  // namespace

detail::Terrain::Terrain(const WorldSpec& world)
    : configuration{world.name, world.seed, static_cast<float>(world.baseDensity), world.streaming,
                    world.palette},
      field(
          compileField(world.strata, world.seed, configuration.baseDensity, configuration.palette)),
      json(writeWorld(world)),
      fingerprint(fingerprintOf(world, field)),
      assembly(world.assembly) {
  if (json.size() > kMaxWorldFileBytes) {
    throw InputError("strata",
                     "with presets and defaults spelt out, the world is longer than the limit of " +
                         std::to_string(kMaxWorldFileBytes) + " bytes");
  }
  configuration.detail = world.detail;
  for (std::size_t index = 0; index < world.strata.size(); ++index) {
    configuration.strata.push_back(describe(world.strata[index], field, index));
    const OpContext& placed = field.stratum(index).context;
    for (Route route : placed.routes) {
      route.id = std::to_string(index) + "/" + route.id;
      routes.push_back(std::move(route));
    }
    islandClusters.insert(islandClusters.end(), placed.islandClusters.begin(),
                          placed.islandClusters.end());
  }
}

ResolvedWorldSnapshot::ResolvedWorldSnapshot(std::shared_ptr<const detail::Terrain> terrain)
    : terrain_(std::move(terrain)) {}

std::optional<ResolvedWorldSnapshot> ResolvedWorldSnapshot::FromJson(std::string_view json,
                                                                     std::string& error) {
  return FromJson(json, std::nullopt, error);
}

std::optional<ResolvedWorldSnapshot> ResolvedWorldSnapshot::FromJson(
    std::string_view json, std::optional<std::int64_t> seed, std::string& error) {
  return detail::reportErrors(error, [&] {
    detail::WorldSpec world = detail::readWorld(detail::JsonValue::parse(json, kMaxWorldFileBytes));
    world.seed = seed.value_or(world.seed);
    return ResolvedWorldSnapshot(std::make_shared<const detail::Terrain>(world));
  });
}

const WorldConfiguration& ResolvedWorldSnapshot::configuration() const {
  return terrain_->configuration;
}
const std::string& ResolvedWorldSnapshot::toJson() const { return terrain_->json; }
std::uint64_t ResolvedWorldSnapshot::fingerprint() const { return terrain_->fingerprint; }

const WorldAssemblyManifest* ResolvedWorldSnapshot::worldAssembly() const {
  return terrain_->assembly.get();
}

const std::vector<FloatingIslandManifestV1>& ResolvedWorldSnapshot::islandClusters() const {
  return terrain_->islandClusters;
}

const std::vector<Route>& ResolvedWorldSnapshot::routes() const { return terrain_->routes; }

}  // namespace VoxelForgeCore
