#include "server/tiles/view_request.h"

#include <algorithm>

#include "server/base/checks.h"

namespace voxelforge::server {
namespace {

/// An upper bound, which is reached if no two viewpoints share a tile.
std::size_t tilesInView(const ViewRequest& request) {
  const std::size_t side = 2 * request.settings.radius + 2;
  const std::size_t cube = side * side * side;
  // Each level but the first leaves an eighth of its cube to the one inside it.
  return request.viewpointsVoxels.size() *
         (cube + (request.settings.lodCount - 1) * (cube - cube / 8));
}

}  // namespace

absl::Status checkViewStart(const ViewStart& start) {
  return checkRange("start.held (count)", start.held.size(), 0, kMaxHeldTiles);
}

absl::Status checkViewRequest(const ViewRequest& request) {
  const core::StreamingSettings& settings = request.settings;
  const std::size_t viewpointCount = request.viewpointsVoxels.size();
  absl::Status status = checkRange("viewpoints (count)", viewpointCount, 1, kMaxViewpoints);
  status.Update(checkPositions("viewpoints", request.viewpointsVoxels));
  status.Update(checkRange("lod_count", settings.lodCount, 1, core::kMaxLod + 1));
  status.Update(checkRange("radius", settings.radius, core::kMinViewRadius, core::kMaxViewRadius));
  if (!status.ok()) {
    return status;
  }
  return checkRange("the tiles in view, by viewpoints, lod_count and radius", tilesInView(request),
                    1, kMaxViewTiles);
}

core::StreamingSettings settingsUnder(const core::StreamingSettings& defaults,
                                      ViewRequest request) {
  const core::StreamingSettings own = request.settings;
  if (request.hasDefaultLodCount || request.hasDefaultRadius) {
    request.settings = defaults;
    request.settings.lodCount = request.hasDefaultLodCount ? defaults.lodCount : own.lodCount;
    request.settings.radius = request.hasDefaultRadius ? defaults.radius : own.radius;
  }
  return tilesInView(request) <= kMaxViewTiles ? request.settings : own;
}

std::int64_t viewBytes(const ViewRequest& request, std::size_t heldCount) {
  constexpr std::size_t kBytesPerViewer = 64 << 10;
  constexpr std::size_t kBytesPerTile = 320;
  // A moving viewer holds up to twice the tiles of its view, which `kBytesPerTile` allows for.
  const std::size_t refinedCount =
      request.settings.lodCount > 1 ? request.settings.refinedTiles : 0;
  const std::size_t tileCount = std::max(tilesInView(request) + refinedCount, heldCount / 2);
  return static_cast<std::int64_t>(kBytesPerViewer + kBytesPerTile * tileCount);
}

}  // namespace voxelforge::server
