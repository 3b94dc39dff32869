#include "math/displacement.h"

#include "math/hash.h"

namespace VoxelForgeCore::detail {

Displacement::Displacement(std::uint64_t seed, double strengthVoxels, double frequency, int octaves,
                           bool planar)
    : strengthQ_(static_cast<float>(strengthVoxels * kVoxelQ)) {
  for (int axis = 0; strengthQ_ > 0 && axis < (planar ? 2 : 3); ++axis) {
    noises_.emplace_back(hashWords(seed, axis),
                         NoiseSettings{frequency, octaves, NoiseType::fbm, planar ? 0.0 : 1.0});
  }
}

Points Displacement::apply(const Points& points, Arena& arena) const {
  if (noises_.empty()) {
    return points;
  }
  Axes moved{points.x, points.y, points.z};
  for (std::size_t axis = 0; axis < noises_.size(); ++axis) {
    const bool planar = noises_.size() == 2;
    const std::span<const float> noise =
        noises_[axis].sample(planar ? points.columns() : points, arena);
    const auto after = arena.array<std::int32_t>(points.size());
    const auto move = [=, before = moved[axis], strength = strengthQ_](std::size_t i,
                                                                       std::size_t sample) {
      after[i] = before[i] + static_cast<std::int32_t>(noise[sample] * strength);
    };
    if (planar) {
      forEachInColumns(points, move);
    } else {
      forEach(points.size(), [move](std::size_t i) { move(i, i); });
    }
    moved[axis] = after;
  }
  return Points::scattered(moved);
}

BoxQ Displacement::bound(const BoxQ& box) const {
  BoxQ moved = box;
  for (int axis = 0; axis < static_cast<int>(noises_.size()); ++axis) {
    const Range shift = noises_[axis].bound(box) * strengthQ_;
    moved.low[axis] += static_cast<std::int32_t>(shift.low) - 1;
    moved.high[axis] += static_cast<std::int32_t>(shift.high) + 1;
  }
  return moved;
}

Vec3d Displacement::invert(const Vec3d& target) const {
  Vec3d guess = target;
  for (int round = 0; round < 24; ++round) {
    Arena arena;
    const Vec3d moved = toVoxels(apply(Points::single(toQ(guess), arena), arena).box.low);
    guess = guess + (target - moved) * 0.5;
  }
  return guess;
}

}  // namespace VoxelForgeCore::detail
