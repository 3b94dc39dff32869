// The limits that follow from an agent's settings on the terrain's lattice.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "VoxelForgeCore/agent.h"

namespace voxelforge::server {

/// Lengths are in voxels.
struct Gait : VoxelForgeCore::Agent {
  /// Kept clear all round the capsule, since the surface bulges between its vertices.
  static constexpr double kSkin = 0.15;
  /// A ledge of exactly `maxStep`, or a slope of exactly `maxSlope`, passes however it was rounded.
  static constexpr double kHeightTolerance = 0.05;
  static constexpr double kDegreesTolerance = 1;

  explicit Gait(const Agent& agent)
      : Agent(agent),
        maxGrade(std::tan((maxSlope + kDegreesTolerance) * std::numbers::pi / 180)),
        maxClimb(std::max(maxStep, maxGrade) + kHeightTolerance),
        maxLift(std::max(maxStep, (radius + kSkin) * (std::hypot(1, maxGrade) - 1) +
                                      maxGrade * std::numbers::sqrt2 / 2) +
                kHeightTolerance) {}

  /// How much lower the ground may be, this far from where the agent stands.
  double maxDrop(double distance) const {
    return maxClimb + maxGrade * std::max(distance - 1, 0.0);
  }

  /// The rise over the run.
  double maxGrade;
  /// The greatest difference in height between the floors of two adjacent columns.
  double maxClimb;
  /// The greatest height of the capsule's tip above the floor under it, when the capsule rests on a
  /// step or a slope.
  double maxLift;
};

}  // namespace voxelforge::server
