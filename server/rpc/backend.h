#pragma once

#include "server/access/gate.h"
#include "server/audience.h"
#include "server/authority/sequencer.h"
#include "server/authority/timeline.h"
#include "server/metrics.h"
#include "server/tiles/tile_cache.h"
#include "server/work/worker_pool.h"

namespace voxelforge::server {

/// The parts that the services translate for. They must outlive the services.
struct Backend {
  Timeline& timeline;
  Sequencer& sequencer;
  TileCache& cache;
  WorkerPool& pool;
  Metrics& metrics;
  Gate& gate;
  Audience& audience;
};

}  // namespace voxelforge::server
