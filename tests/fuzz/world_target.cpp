// A world file that loads must reload from its snapshot, and keep the field's promises.
#include <cmath>

#include "ops/registry.h"
#include "tests/core/support/example_files.h"
#include "tests/core/support/op_hosts.h"
#include "tests/fuzz/target.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

/// A tile costs as much as everything else here many times over.
constexpr int kWorldsPerTile = 32;

void checkBox(const World& world, const Vec3i& origin, int step) {
  constexpr int kCells = 2;
  std::vector<Vec3d> positions;
  for (int i = 0; i < 27; ++i) {
    positions.push_back(convert<double>(origin + Vec3i{i % 3, i / 3 % 3, i / 9} * step));
  }
  const WorldConfiguration& configuration = world.snapshot().configuration();
  const std::vector<float> densities = world.densitiesAt(positions);
  const BoxClassification proved = world.classifyBox(origin, step, kCells);
  for (const float density : densities) {
    require(std::abs(density) <= configuration.baseDensity, "density saturates");
    require(proved != (density < 0 ? BoxClassification::allAir : BoxClassification::allSolid),
            "no sample contradicts classifyBox");
  }
  require(world.densityAt(positions[13]) == densities[13], "a sample is the same in a batch");
  require(std::ranges::count(configuration.palette, world.materialAt(positions[13]),
                             &Material::id) == 1,
          "every material is in the palette");
}

bool checkWorld(std::string_view file) {
  std::string error;
  ExampleFiles files;
  const auto snapshot = explained(
      ResolvedWorldSnapshot::FromJson(file, std::nullopt, {.files = &files}, error), error);
  if (!snapshot) {
    return false;
  }
  const ResolvedWorldSnapshot again = load(snapshot->toJson());
  require(again.toJson() == snapshot->toJson(), "a snapshot reloads to itself");
  require(again.fingerprint() == snapshot->fingerprint(), "a snapshot keeps its fingerprint");

  const World world(*snapshot);
  Random random(snapshot->fingerprint());
  const std::vector<StratumInfo>& strata = snapshot->configuration().strata;
  const Vec3d landmark = strata[random.below(static_cast<int>(strata.size()))].landmark;
  require(isInWorld(landmark), "a landmark is in the world");
  const double edge = random.chance(0.5) ? 3'999'900 : -3'999'900;
  for (const Vec3d& place : {landmark, Vec3d{edge, -edge, landmark.z}}) {
    const Vec3d corner = randomNear(random, place, 24);
    checkBox(world, convert<std::int32_t>(corner), 1 << random.below(4));
  }
  if (random.below(kWorldsPerTile) == 0) {
    const TileKey key = tileAt(landmark, random.below(3));
    require(surfaceOf(world, key).hash == surfaceOf(world, key, {.reference = true}).hash,
            "culling changes no tile");
  }
  return true;
}

std::vector<std::string> worldSeeds() {
  std::vector<std::string> files = filesIn("worlds", ".json");
  std::erase_if(files,
                [](const std::string& file) { return file.find("json-schema.org") != file.npos; });
  for (const std::string& style : passageStyles()) {
    files.push_back(worldFile(strataJoinedBy(style)));
  }
  for (const OpType* type : registeredOps()) {
    files.push_back(placeOp(*type, "", 7).accepted.at(0).with->json);
  }
  return files;
}

}  // namespace

FuzzTarget worldTarget() { return {"world", checkWorld, worldSeeds, true}; }

}  // namespace VoxelForgeCore::testing
