// What a server counts. docs/server.md describes each metric.
#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <string>
#include <vector>

namespace voxelforge::server {

/// Thread-safe. It must outlive the parts that are given it.
struct Metrics {
  Metrics();

  /// Every metric, in Prometheus's text format.
  std::string text() const;

  prometheus::Registry registry;

  prometheus::Counter& editsAccepted;
  prometheus::Counter& editsDuplicate;
  prometheus::Counter& editsRefused;
  prometheus::Counter& editsFailed;
  prometheus::Histogram& commitSeconds;
  prometheus::Gauge& headSequence;
  prometheus::Gauge& walkableRoutes;
  prometheus::Gauge& brokenRoutes;

  prometheus::Counter& tileCacheHits;
  prometheus::Counter& tileCacheMisses;
  prometheus::Gauge& tileCacheBytes;
  /// By LOD.
  std::vector<prometheus::Histogram*> tileBuildSeconds;

  prometheus::Gauge& viewStreams;
  prometheus::Gauge& watchStreams;
  prometheus::Gauge& submitStreams;
  prometheus::Gauge& routeStreams;
  prometheus::Counter& viewSentBytes;
};

}  // namespace voxelforge::server
