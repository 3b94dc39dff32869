// Finds floors in a column, and tries a player on them. Landmarks, named spawn points and the
// search for spawns all use it.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "route/stance.h"

namespace VoxelForgeCore::detail {

/// For one thread at a time, if its function is.
class FloorScan {
 public:
  /// Gives a number for each position, which is negative in rock.
  using Sample = std::function<std::vector<float>(std::span<const Vec3d>)>;

  static constexpr double kStepVoxels = 2;
  /// The samples that `surfaceAbove` takes.
  static constexpr std::size_t kRefinementSteps = 32;

  explicit FloorScan(Sample sample);

  /// Of `steps` samples from `bottom` upward, those in rock with `airSteps` of air over them.
  std::vector<Vec3d> rockUnderAir(const Vec3d& bottom, std::size_t steps,
                                  std::size_t airSteps) const;
  /// The floor over a sample that `rockUnderAir` gave.
  Vec3d surfaceAbove(const Vec3d& rock) const;

  /// The centre of the default capsule when it stands on a floor.
  static Vec3d centreOver(const Vec3d& floor);
  /// Whether that capsule is clear of rock and supported. It costs `standingSamples()` samples.
  bool canStandOn(const Vec3d& floor) const;
  std::size_t standingSamples() const { return stance_.probeCount(); }

 private:
  std::vector<float> sampleUpward(const Vec3d& bottom, double step, std::size_t count) const;

  Sample sample_;
  Stance stance_{RouteConstraints{}};
};

/// The level direction of one column of a spiral. Each is a golden angle on from the last, which
/// spreads them evenly.
Vec3d spiralHeading(std::size_t index);

}  // namespace VoxelForgeCore::detail
