#include "server/access/limits.h"

#include "VoxelForgeCore/clipmap.h"
#include "VoxelForgeCore/edit.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

std::span<const LimitSetting> limitSettings() {
  constexpr std::int64_t kHuge = 1'000'000'000'000;
  static constexpr LimitSetting kSettings[] = {
      {"max-brush-extent", &Limits::brushExtentVoxels, 1, core::kMaxBrushExtentVoxels, true,
       "Voxels along any axis of a brush"},
      {"max-brushes", &Limits::brushesPerEdit, 1, core::kMaxBrushesPerTransaction, true,
       "Brushes in one edit"},
      {"max-edit-volume", &Limits::voxelsPerEdit, 1, kHuge, false, "Voxels in one edit"},
      {"max-edit-rate", &Limits::brushesPerSecond, 1, kHuge, false,
       "Brushes a second for one author"},
      {"max-volume-rate", &Limits::voxelsPerSecond, 1, kHuge, false,
       "Voxels a second for one author"},
      {"max-asset-mb", &Limits::assetMebibytesPerAuthor, 1, 1 << 20, false,
       "MiB for the assets of one author"},
      {"max-total-asset-mb", &Limits::assetMebibytes, 1, 1 << 20, true, "MiB for all assets"},
      {"max-query-samples", &Limits::querySamples, 1, 1 << 19, true,
       "Positions or steps in one query"},
      {"max-view-radius", &Limits::viewRadius, core::kMinViewRadius, core::kMaxViewRadius, true,
       "The radius of a view, in tiles"},
      {"max-viewpoints", &Limits::viewpoints, 1, kMaxViewpoints, true, "Viewpoints in one view"},
      {"max-view-mb", &Limits::viewMebibytesPerAuthor, 1, 1 << 20, false,
       "MiB for the views of one author"},
      {"max-total-view-mb", &Limits::viewMebibytes, 1, 1 << 20, false,
       "MiB for the views of all authors"},
      {"max-streams", &Limits::streamsPerAuthor, 1, kHuge, false, "Open streams of one author"},
      {"max-total-streams", &Limits::streams, 1, kHuge, false, "Open streams of all authors"},
      {"max-calls", &Limits::callsPerAuthor, 1, kHuge, false, "Unanswered calls of one author"},
      {"max-message-bytes", &Limits::messageBytes, 1024, 64 << 20, true, "The size of a request"},
      {"max-connections", &Limits::connections, 1, kHuge, true, "Open gRPC connections"},
      {"max-http-connections", &Limits::httpConnections, 1, 4096, true, "Open HTTP connections"},
      {"max-request-mb", &Limits::requestMebibytes, 16, 1 << 20, true,
       "MiB for gRPC's connections and the requests that they are receiving"},
      {"max-unauthenticated-mb", &Limits::unauthenticatedMebibytes, 1, 1 << 20, true,
       "MiB from all gRPC connections that have shown no token"},
      {"max-request-seconds", &Limits::requestSeconds, 1, 3600, true,
       "Time to set up a gRPC connection, or to send an HTTP request"}};
  return kSettings;
}

}  // namespace voxelforge::server
