#pragma once

namespace voxelforge::bench {

/// The CPU seconds that this machine needs, right now, for a fixed scalar job: ten octaves of
/// gradient noise on 35 x 35 x 35 points. It is the median of 25 tries. A time divided by it can be
/// compared across machines and loads.
double measureYardstickSeconds();

}  // namespace voxelforge::bench
