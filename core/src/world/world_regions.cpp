// Which tiles of a World get regions, and for how long.
#include <algorithm>
#include <set>

#include "VoxelForgeCore/world.h"
#include "load/terrain.h"
#include "math/tile_keys.h"
#include "sample/region.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;
using Keys = std::set<TileKey>;

void requireName(const char* field, const std::optional<std::string>& asked,
                 const std::string& own) {
  if (asked && !sameName(*asked, own)) {
    throw InputError(field, "the request names " + quote(*asked) + ", but the world file has " +
                                quote(own) + "; only the world file decides the terrain");
  }
}

void requireAtMost(std::size_t count, std::size_t limit, const std::string& what,
                   const std::string& remedy) {
  if (count > limit) {
    throw InputError("", std::to_string(count) + " tiles would have " + what +
                             ", over the limit of " + std::to_string(limit) + "; " + remedy);
  }
}

/// Cut to the world.
BoxQ boxOf(const char* field, const Vec3i& low, const Vec3i& high) {
  if (low.x > high.x || low.y > high.y || low.z > high.z) {
    throw InputError(field, "a coordinate is above that of the box's other corner");
  }
  return {toWorldQ(convert<double>(low)), toWorldQ(convert<double>(high))};
}

/// The coordinates of the tiles that lie wholly in both boxes; `high` may be below `low`.
BoxQ tilesWithin(const BoxQ& a, const BoxQ& b, int lod) {
  const int spanQ = kTileCells * kVoxelQ << lod;
  BoxQ tiles;
  for (int axis = 0; axis < 3; ++axis) {
    tiles.low[axis] = -floorDivide(-greater(a.low[axis], b.low[axis]), spanQ);
    tiles.high[axis] = floorDivide(lesser(a.high[axis], b.high[axis]), spanQ) - 1;
  }
  return tiles;
}

std::size_t countOf(const BoxQ& tiles) {
  const auto along = [&](int axis) {
    return static_cast<std::size_t>(greater(tiles.size()[axis] + 1, 0));
  };
  return along(0) * along(1) * along(2);
}

/// Stops at kMaxRegionTiles.
void addTiles(const BoxQ& tiles, int lod, Keys& keys) {
  const Vec3i counts = tiles.size() + Vec3i{1, 1, 1};
  for (int i = 0; std::cmp_less(i, countOf(tiles)) && keys.size() < kMaxRegionTiles; ++i) {
    const Vec3i step{i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y};
    keys.insert({tiles.low + step, lod});
  }
}

void addTilesAlong(const FarConnectorSegment& segment, const BoxQ& clip, int lod, Keys& keys) {
  const int span = kTileCells << lod;
  const Vec3d way = segment.end - segment.start;
  const int steps = 1 + static_cast<int>(2 * length(way) / span);
  for (int step = 0; step <= steps; ++step) {
    const Vec3d centre = segment.start + way * (static_cast<double>(step) / steps);
    // A tile that meets a box lies wholly in that box grown by a tile.
    const BoxQ near = BoxQ::at(toQ(centre)).grown(toQ(segment.radius + 1.25 * span));
    addTiles(tilesWithin(near, clip, lod), lod, keys);
  }
}

RegionSet::ByTile compileRegions(const Field& field, const Keys& keys, bool packed,
                                 std::size_t workerLimit, JobScheduler& scheduler) {
  const std::vector<TileKey> order(keys.begin(), keys.end());
  std::vector<std::shared_ptr<const Region>> regions(order.size());
  const std::size_t jobs = workerLimit == 0 ? order.size() : lesser(workerLimit, order.size());
  if (jobs > 0) {
    scheduler.parallel_for(jobs, [&](std::size_t job) {
      for (std::size_t i = job; i < order.size(); i += jobs) {
        regions[i] = std::make_shared<const Region>(compileRegion(field, order[i], packed));
      }
    });
  }
  RegionSet::ByTile byTile;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (!regions[i]) {
      throw InputError("scheduler",
                       "parallel_for returned without running job " + std::to_string(i % jobs));
    }
    byTile.emplace_hint(byTile.end(), order[i], std::move(regions[i]));
  }
  return byTile;
}

}  // namespace

RegionCounts WorldView::regionCounts() const { return regions_->counts(); }

bool World::compile(const ShapeBuildRequest& request, JobScheduler& scheduler, std::string& error) {
  const WorldConfiguration& world = snapshot_.configuration();
  const auto compileAll = [&] {
    requireName("detailVariant", request.detailVariant, world.detail.variant);
    requireName("tunnelProfile", request.tunnelProfile, world.detail.tunnelProfile);
    requireName("detailProfile", request.detailProfile, world.detail.detailProfile);
    const BoxQ box = boxOf("minVoxel", request.minVoxel, request.maxVoxel);
    const BoxQ clip = boxOf("clipMinVoxel", request.clipMinVoxel, request.clipMaxVoxel);
    const int lodCount = world.streaming.fullResolutionLodCount;
    Keys keys;
    for (int lod = 0; lod < lodCount; ++lod) {
      const BoxQ tiles = tilesWithin(box, clip, lod);
      requireAtMost(keys.size() + countOf(tiles), kMaxRegionTiles, "regions", "use a smaller box");
      addTiles(tiles, lod, keys);
    }
    for (const FarConnectorSegment& segment : farConnectorSegments()) {
      for (int lod = 0; request.includeFarWorld && lod < lodCount; ++lod) {
        addTilesAlong(segment, clip, lod, keys);
      }
    }
    regions_ = std::make_shared<const RegionSet>(RegionSet{std::make_shared<RegionSet::ByTile>(
        compileRegions(field(), keys, false, request.workerLimit, scheduler))});
    return true;
  };
  return reportErrors(error, compileAll).has_value();
}

bool World::compileTileRegion(std::span<const TileKey> keys, std::size_t workerLimit,
                              JobScheduler& scheduler, std::string& error,
                              std::size_t* coveredTiles, bool analyticOnly) {
  const std::optional<std::size_t> covered = reportErrors(error, [&] {
    Keys missing;
    for (const TileKey& key : keys) {
      if (!isValidTile(key)) {
        throw InputError("keys", describeInvalidTile(key));
      }
      if (key.lod < snapshot_.configuration().streaming.fullResolutionLodCount &&
          regions_->find(key) == nullptr) {
        missing.insert(key);
      }
    }
    const RegionCounts resident = regionCounts();
    const std::string remedy = "release some with retainTileRegions";
    requireAtMost(resident.tiles + missing.size(), kMaxRegionTiles, "regions", remedy);
    requireAtMost(resident.packedTiles + (analyticOnly ? 0 : missing.size()), kMaxPackedTiles,
                  "packed pages", remedy);
    RegionSet next = *regions_;
    next.streamed.merge(compileRegions(field(), missing, !analyticOnly, workerLimit, scheduler));
    regions_ = std::make_shared<const RegionSet>(std::move(next));
    return missing.size();
  });
  if (coveredTiles != nullptr) {
    *coveredTiles = covered.value_or(0);
  }
  return covered.has_value();
}

void World::retainTileRegions(std::span<const TileKey> keys) {
  RegionSet next{regions_->initial};
  for (const TileKey& key : keys) {
    if (const auto entry = regions_->streamed.find(key); entry != regions_->streamed.end()) {
      next.streamed.insert(*entry);
    }
  }
  regions_ = std::make_shared<const RegionSet>(std::move(next));
}

}  // namespace VoxelForgeCore
