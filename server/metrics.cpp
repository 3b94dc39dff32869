#include "server/metrics.h"

#include <prometheus/text_serializer.h>

#include "VoxelForgeCore/geometry.h"

namespace voxelforge::server {
namespace {

using prometheus::Labels;
using prometheus::Registry;

/// Registering a name again gives the same family.
template <typename Builder>
auto& family(Builder builder, Registry& registry, const std::string& name, const char* help) {
  return builder.Name("voxelforge_" + name).Help(help).Register(registry);
}

prometheus::Counter& counter(Registry& registry, const char* name, const char* help,
                             const Labels& labels = {}) {
  return family(prometheus::BuildCounter(), registry, name, help).Add(labels);
}

prometheus::Gauge& gauge(Registry& registry, const char* name, const char* help,
                         const Labels& labels = {}) {
  return family(prometheus::BuildGauge(), registry, name, help).Add(labels);
}

prometheus::Histogram& seconds(Registry& registry, const char* name, const char* help,
                               const Labels& labels = {}) {
  const prometheus::Histogram::BucketBoundaries bounds = {0.0001, 0.0003, 0.001, 0.003, 0.01,
                                                          0.03,   0.1,    0.3,   1,     3};
  return family(prometheus::BuildHistogram(), registry, name, help).Add(labels, bounds);
}

prometheus::Counter& edits(Registry& registry, const char* outcome) {
  return counter(registry, "edits_total", "Edits answered.", {{"outcome", outcome}});
}

prometheus::Counter& cacheRequests(Registry& registry, const char* result) {
  return counter(registry, "tile_cache_requests_total", "Tiles asked of the cache.",
                 {{"result", result}});
}

prometheus::Gauge& routes(Registry& registry, const char* state) {
  return gauge(registry, "routes", "Routes, by their newest audit.", {{"state", state}});
}

prometheus::Gauge& streams(Registry& registry, const char* kind) {
  return gauge(registry, "streams", "Open streams.", {{"kind", kind}});
}

}  // namespace

Metrics::Metrics()
    : editsAccepted(edits(registry, "accepted")),
      editsDuplicate(edits(registry, "duplicate")),
      editsRefused(edits(registry, "refused")),
      editsFailed(edits(registry, "failed")),
      commitSeconds(seconds(registry, "commit_seconds", "Time to check and commit a batch.")),
      headSequence(gauge(registry, "head_sequence", "The newest published entry.")),
      walkableRoutes(routes(registry, "walkable")),
      brokenRoutes(routes(registry, "broken")),
      tileCacheHits(cacheRequests(registry, "hit")),
      tileCacheMisses(cacheRequests(registry, "miss")),
      tileCacheBytes(gauge(registry, "tile_cache_bytes", "Memory that the tile cache holds.")),
      viewStreams(streams(registry, "view")),
      watchStreams(streams(registry, "watch")),
      submitStreams(streams(registry, "submit")),
      routeStreams(streams(registry, "routes")),
      viewSentBytes(counter(registry, "view_sent_bytes_total", "Bytes sent on view streams.")) {
  for (int lod = 0; lod <= VoxelForgeCore::kMaxLod; ++lod) {
    tileBuildSeconds.push_back(&seconds(registry, "tile_build_seconds",
                                        "Time to mesh and encode a tile.",
                                        {{"lod", std::to_string(lod)}}));
  }
}

std::string Metrics::text() const {
  return prometheus::TextSerializer().Serialize(registry.Collect());
}

}  // namespace voxelforge::server
