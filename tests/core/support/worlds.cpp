#include "tests/core/support/worlds.h"

#include "json/reader.h"
#include "load/presets.h"
#include "ops/registry.h"
#include "tests/core/support/example_files.h"

namespace VoxelForgeCore::testing {
namespace {

World uniformWorld(const std::string& op) {
  return World(
      load(worldFile(R"({"ops": [{"op": ")" + op + R"("}], "params": {"spine": {"radius": 0}}})")));
}

}  // namespace

std::string worldFile(const std::string& strata, std::int64_t seed, const std::string& more) {
  return R"({"schema_version": 1, "seed": )" + std::to_string(seed) + ", " + more +
         R"("strata": [)" + strata + "]}";
}

std::string stratumOf(const std::string& archetype, const std::string& more) {
  return "{" + more + R"("archetype": ")" + archetype + R"("})";
}

std::vector<std::string> archetypeNames() {
  std::vector<std::string> names;
  for (const detail::Preset& preset : detail::presets()) {
    names.emplace_back(preset.name);
  }
  return names;
}

std::vector<std::string> passageStyles() {
  const detail::Names& styles = detail::passagesOp().parameters.at(0).choices;
  return {styles.begin(), styles.end()};
}

std::string strataJoinedBy(const std::string& style) {
  const std::string cavern = R"({"height_chunks": 4, "ops": [{"op": "slab_void"}])";
  return cavern + R"(, "gap_chunks": 4, "params": {"passages": {"style": ")" + style + R"("}}}, )" +
         cavern + "}";
}

ResolvedWorldSnapshot load(const std::string& file) {
  std::string error;
  ExampleFiles files;
  return orThrow(ResolvedWorldSnapshot::FromJson(file, std::nullopt, {.files = &files}, error),
                 error);
}

std::string refusalOf(const std::string& file) {
  std::string error;
  return ResolvedWorldSnapshot::FromJson(file, error) ? "accepted" : error;
}

World archetypeWorld(const std::string& archetype, std::int64_t seed) {
  return World(load(worldFile(stratumOf(archetype), seed)));
}

World rockWorld() { return uniformWorld("constant_rock"); }
World airWorld() { return uniformWorld("constant_void"); }

TileSurface surfaceOf(const WorldView& view, const TileKey& key,
                      const TileGenerationOptions& options) {
  std::string error;
  return orThrow(view.generateSurface(key, options, error), error);
}

TileMesh meshOf(const WorldView& view, const TileKey& key, const TileGenerationOptions& options) {
  std::string error;
  return orThrow(view.generateTile(key, options, error), error);
}

std::vector<TileKey> tilesIn(const VoxelBox& box, int lod) {
  std::string error;
  return orThrow(tilesInBox(box, lod, 100'000, error), error);
}

std::vector<TileKey> tilesWithSurface(const WorldView& view, const Vec3d& place, int lod,
                                      std::size_t count) {
  std::vector<TileKey> near =
      tilesIn({{place.x - 400, place.y - 400, -224}, {place.x + 400, place.y + 400, -32}}, lod);
  prioritizeTiles(near, tileAt(place, 0).coordinate);
  std::vector<TileKey> found;
  for (const TileKey& key : near) {
    if (found.size() < count && surfaceOf(view, key).hash != 0) {
      found.push_back(key);
    }
  }
  if (found.empty()) {
    throw std::runtime_error("no tile near " + describe(place) + " has a surface");
  }
  return found;
}

EditBrush sphere(EditBrush::Operation operation, const Vec3d& centre, double radius) {
  return {.operation = operation, .a = centre, .radius = radius};
}

EditBrush randomBrush(Random& random, const Vec3d& centre, double size) {
  EditBrush brush{.shape = static_cast<EditBrush::Shape>(random.below(3)),
                  .operation = static_cast<EditBrush::Operation>(random.below(3)),
                  .a = centre,
                  .b = randomNear(random, centre, size),
                  .radius = size * random.between(0.3, 1),
                  .strength = static_cast<float>(random.between(-24, 24)),
                  .falloff = static_cast<float>(random.between(0, size / 2))};
  if (brush.shape == EditBrush::Shape::roundedBox) {
    brush.b = randomNear(random, {size, size, size}, size / 2);
    brush.radius *= 0.45;
  }
  return brush;
}

EditResult edit(World& world, std::vector<EditBrush> brushes, const std::vector<TileKey>& desired) {
  std::string error;
  return orThrow(
      world.applyEditTransaction({world.sequence() + 1, std::move(brushes)}, desired, error),
      error);
}

Stamp uploadCopy(World& world, const WorldView& source, const VoxelBox& box) {
  std::string error;
  Stamp stamp = orThrow(source.copy(box, error), error);
  if (!world.addAsset(world.sequence() + 1, stamp, error)) {
    throw std::runtime_error(error);
  }
  return stamp;
}

void undoEntry(World& world, std::uint64_t sequence) {
  if (std::string error;
      !world.applyRollback(world.sequence() + 1, {{sequence, sequence}}, error)) {
    throw std::runtime_error(error);
  }
}

Vec3d groundAt(const WorldView& view, double x, double y) {
  Vec3d air{x, y, -2};
  while (view.isSolidAt(air)) {
    air.z -= 4;
  }
  return view.firstSolidAlongSegment(air, {x, y, -1000}, 0.5).value();
}

std::vector<Vec3d> pointsIn(const VoxelBox& box, double step) {
  const auto counts = detail::convert<int>((box.high - box.low) * (1 / step));
  std::vector<Vec3d> points;
  for (int z = 0; z <= counts.z; ++z) {
    for (int y = 0; y <= counts.y; ++y) {
      for (int x = 0; x <= counts.x; ++x) {
        points.push_back(box.low + detail::convert<double>(Vec3i{x, y, z}) * step);
      }
    }
  }
  return points;
}

std::vector<TileKey> smallViewAround(const TileKey& finest) {
  const TileKey middle = parentTile(finest);
  const TileKey coarse = parentTile(middle);
  std::vector<TileKey> tiles;
  for (int i = 0; i < 8; ++i) {
    // The coarsest tiles lie on the far side of `middle`, so that none touches the finest.
    TileKey beside = coarse;
    for (int axis = 0; axis < 3; ++axis) {
      beside.coordinate[axis] += (i >> axis & 1) * ((middle.coordinate[axis] & 1) != 0 ? -1 : 1);
    }
    tiles.insert(tiles.end(), {childTiles(middle)[i], childTiles(coarse)[i], beside});
  }
  std::erase(tiles, middle);
  std::erase(tiles, coarse);
  return tiles;
}

Vec3d randomNear(Random& random, const Vec3d& centre, double reach) {
  return centre +
         Vec3d{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * reach;
}

double distanceToSegment(const Vec3d& position, const Vec3d& start, const Vec3d& end) {
  const Vec3d way = end - start;
  const double along = detail::dot(position - start, way) / (detail::dot(way, way) + 1e-30);
  return detail::length(position - start - way * detail::clampTo(along, 0, 1));
}

std::string describe(const Vec3d& position) {
  return detail::formatNumber(position.x) + "," + detail::formatNumber(position.y) + "," +
         detail::formatNumber(position.z);
}

std::string describe(const TileKey& key) {
  return describe(detail::convert<double>(key.coordinate)) + "/" + std::to_string(key.lod);
}

}  // namespace VoxelForgeCore::testing
