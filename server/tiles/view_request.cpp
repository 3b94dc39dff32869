#include "server/tiles/view_request.h"

#include "server/checks.h"

namespace voxelforge::server {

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
  const std::size_t side = 2 * settings.radius + 2;
  return checkRange("viewpoints * lod_count * (2 * radius + 2)^3",
                    viewpointCount * settings.lodCount * side * side * side, 1, kMaxViewTiles);
}

}  // namespace voxelforge::server
