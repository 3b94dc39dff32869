#include "math/spline.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr double kSplineStepVoxels = 8;
/// Between two given points.
constexpr int kMostSplineSteps = 32;

/// The change for each voxel along the straight line between two points.
PathPoint slopeBetween(const PathPoint& from, const PathPoint& to) {
  const double perVoxel = 1 / length(to.position - from.position);
  return {(to.position - from.position) * perVoxel, (to.radius - from.radius) * perVoxel};
}

/// The harmonic mean, which keeps a Hermite spline monotonic (Fritsch and Butland).
double monotonicSlope(double before, double after) {
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

PathPoint tangentAt(std::span<const PathPoint> points, std::size_t index) {
  const std::size_t into = greater<std::size_t>(index, 1);
  const std::size_t onto = lesser(index + 1, points.size() - 1);
  const PathPoint before = slopeBetween(points[into - 1], points[into]);
  const PathPoint after = slopeBetween(points[onto - 1], points[onto]);
  PathPoint tangent{(before.position + after.position) * 0.5,
                    monotonicSlope(before.radius, after.radius)};
  tangent.position.z = monotonicSlope(before.position.z, after.position.z);
  return tangent;
}

template <typename T>
T hermite(const T& from, const T& to, const T& leaving, const T& arriving, double share) {
  const double rest = 1 - share;
  return from + (to - from) * smoothStep(share) +
         (leaving * rest - arriving * share) * (share * rest);
}

}  // namespace

std::vector<PathPoint> sampleSpline(std::span<const PathPoint> points) {
  std::vector<PathPoint> samples;
  for (std::size_t index = 0; index + 1 < points.size(); ++index) {
    const PathPoint& from = points[index];
    const PathPoint& to = points[index + 1];
    const PathPoint leaving = tangentAt(points, index);
    const PathPoint arriving = tangentAt(points, index + 1);
    const double chord = length(to.position - from.position);
    const int steps =
        lesser(static_cast<int>(std::ceil(chord / kSplineStepVoxels)), kMostSplineSteps);
    for (int step = 0; step < steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      samples.push_back({hermite(from.position, to.position, leaving.position * chord,
                                 arriving.position * chord, share),
                         hermite(from.radius, to.radius, leaving.radius * chord,
                                 arriving.radius * chord, share)});
    }
  }
  samples.push_back(points.back());
  return samples;
}

}  // namespace VoxelForgeCore::detail
