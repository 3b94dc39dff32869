// Noise, distances, trigonometry and hashes.
#include <gtest/gtest.h>

#include <numbers>

#include "math/noise.h"
#include "math/reduce.h"
#include "math/shape.h"
#include "math/trigonometry.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

constexpr NoiseType kNoiseTypes[] = {NoiseType::fbm, NoiseType::ridged, NoiseType::mixed,
                                     NoiseType::cellular};

/// Unevenly spaced, by up to `stepVoxels`.
Points randomGrid(Random& random, const Vec3d& corner, double stepVoxels, Arena& arena) {
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto coordinates = arena.array<std::int32_t>(1 + random.below(axis == 0 ? 20 : 7));
    std::int32_t next = toQ(corner[axis]);
    std::ranges::generate(coordinates, [&] { return next += 1 + random.below(toQ(stepVoxels)); });
    axes[axis] = coordinates;
  }
  return Points::onGrid(axes, arena);
}

TEST(Noise, GridsEqualScatteredPointsAndStayInTheirBounds) {
  Random random(1);
  int tightBounds = 0;
  for (int round = 0; round < 1200; ++round) {
    const NoiseType type = kNoiseTypes[round % 4];
    const Noise noise(round,
                      {std::exp2(random.between(-13, -1)), 1 + random.below(6), type,
                       round % 5 == 0 && type != NoiseType::cellular ? 0 : random.between(0.1, 3)});
    Arena arena;
    const Vec3d corner = randomNear(random, {}, round % 3 == 0 ? 3.99e6 : 50);
    const Points grid = randomGrid(random, corner, std::exp2(random.between(-4, 8)), arena);
    const std::span<const float> values = noise.sample(grid, arena);
    ASSERT_TRUE(std::ranges::equal(
        values, noise.sample(Points::scattered({grid.x, grid.y, grid.z}), arena)))
        << round;
    ASSERT_EQ(values.back(), noise.at(grid.box.high));
    const Range bound = noise.bound(grid.box);
    for (const float value : values) {
      ASSERT_TRUE(bound.contains(value) && std::abs(value) <= 1.000001f) << round << ": " << value;
    }
    tightBounds += bound.high - bound.low < 0.5f ? 1 : 0;
  }
  EXPECT_GT(tightBounds, 100);
}

TEST(Noise, BoundOfASmallBoxIsNearlyExact) {
  Random random(3);
  for (int round = 0; round < 2000; ++round) {
    const Noise noise(round, {0.015, 1, NoiseType::fbm, round % 4 == 0 ? 0.0 : 1.0});
    Arena arena;
    const Vec3i cornerQ = toQ(randomNear(random, {}, 1e4));
    const Points grid = Points::onGrid(evenAxes(cornerQ, kVoxelQ, {12, 12, 12}, arena), arena);
    const Range exact = rangeOf(noise.sample(grid, arena));
    const Range bound = noise.bound(grid.box);
    ASSERT_TRUE(bound.contains(exact.low) && bound.contains(exact.high)) << round;
    ASSERT_LT(greater(exact.low - bound.low, bound.high - exact.high), 0.02f) << round;
  }
}

TEST(Noise, IsAsVariedAndAsSmoothFarOutAsAtTheOrigin) {
  for (const NoiseType type : kNoiseTypes) {
    for (const double start : {-100.0, 3'999'000.0}) {
      const Noise noise(start < 0 ? 0 : UINT64_MAX, {0.1, 1, type});
      Range seen = Range::of(noise.at(toQ({start, start, -start})));
      int still = 0;
      for (int step = 0; step < 3000; ++step) {
        const Vec3i here = toQ({start + 0.3 * step, start + 0.07 * step, -start - 0.11 * step});
        const float change = noise.at(here + Vec3i{1, 0, 0}) - noise.at(here);
        ASSERT_LT(std::abs(change), 0.01f);
        still += change == 0 ? 1 : 0;
        seen = seen.joined(Range::of(noise.at(here)));
      }
      EXPECT_GT(seen.high - seen.low, 1);
      EXPECT_LT(still, 60);
    }
  }
}

TEST(Shapes, StayInTheirBoundsAndAreFarOutsideTheirReach) {
  Random random(2);
  for (int round = 0; round < 3000; ++round) {
    const Vec3d centre = randomNear(random, {}, round % 2 == 0 ? 3.9e6 : 9);
    const double scale = std::exp2(random.between(0, 10));
    const Vec3d size = randomNear(random, Vec3d{1, 1, 1} * scale, 0.9 * scale);
    const Vec3d heading = headingOfTurns(random.unit());
    const Shape shape = round % 3 == 0
                            ? Shape::capsule(centre, centre + size, size.x / 4, size.y / 4)
                        : round % 3 == 1 ? Shape::ellipsoid(centre, size, heading)
                                         : Shape::roundedBox(centre, size, scale / 10, heading);
    Arena arena;
    const Vec3d corner = randomNear(random, centre, 2 * scale);
    const Points grid = randomGrid(random, corner, scale * random.between(0.005, 0.2), arena);
    const std::span<const float> distances = shape.distances(grid, arena);
    const Range bound = shape.bound(grid.box);
    const BoxQ reach = shape.reach(3);
    for (std::size_t i = 0; i < grid.size(); ++i) {
      ASSERT_TRUE(bound.contains(distances[i])) << round;
      ASSERT_TRUE(distances[i] > 3 || reach.meets(BoxQ::at({grid.x[i], grid.y[i], grid.z[i]})))
          << round;
    }
  }
}

TEST(Trigonometry, IsCloseToTheLibrarys) {
  for (int step = -20'000; step <= 20'000; ++step) {
    const float turns = static_cast<float>(step) / 8192;
    ASSERT_NEAR(sineOfTurns(turns), std::sin(2 * std::numbers::pi * turns), 4e-6) << turns;
    ASSERT_NEAR(cosineOfTurns(turns), std::cos(2 * std::numbers::pi * turns), 4e-6) << turns;
  }
}

TEST(Hashes, MatchThePublishedValues) {
  EXPECT_EQ(scramble(0x9e3779b97f4a7c15), 0xe220a8397b1dcdaf) << "SplitMix64's first draw from 0";
  EXPECT_EQ(hashBytes(""), 0x2d06800538d394c2U) << "XXH3 of nothing";
}

}  // namespace
}  // namespace VoxelForgeCore::testing
