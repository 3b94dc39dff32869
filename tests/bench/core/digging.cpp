#include "tests/bench/core/digging.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <stdexcept>

#include "tests/support/temp_dir.h"

namespace voxelforge::bench {
namespace {

core::EditBrush carveAt(const core::Vec3d& centre) {
  const core::EditBrush brush{.a = centre, .radius = 3};
  std::string error;
  return core::quantizeBrushes({&brush, 1}, error).value().front();
}

core::Vec3d anywhereIn(const core::VoxelBox& box, std::mt19937& random) {
  core::Vec3d place;
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] = std::uniform_real_distribution(box.low[axis], box.high[axis])(random);
  }
  return place;
}

struct Drill {
  void advance(const core::VoxelBox& box, std::mt19937& random) {
    const core::Vec3d swerve = anywhereIn(cubeAround({}, 0.15), random);
    const double length = std::hypot(heading.x, heading.y, heading.z);
    for (int axis = 0; axis < 3; ++axis) {
      heading[axis] /= length;
      const double next = place[axis] + heading[axis];
      heading[axis] *= next < box.low[axis] || next > box.high[axis] ? -1 : 1;
      place[axis] += heading[axis];
      heading[axis] += swerve[axis];
    }
  }

  core::Vec3d place;
  core::Vec3d heading{1, 0, 0};
};

}  // namespace

core::ResolvedWorldSnapshot loadDemoWorld() {
  std::string error;
  const auto snapshot =
      core::ResolvedWorldSnapshot::FromJson(test::readFile(kDemoWorldFile), error);
  return snapshot ? *snapshot : throw std::runtime_error(error);
}

core::VoxelBox cubeAround(const core::Vec3d& centre, double reach) {
  return {{centre.x - reach, centre.y - reach, centre.z - reach},
          {centre.x + reach, centre.y + reach, centre.z + reach}};
}

core::VoxelBox boxOf(const core::TileKey& key) {
  const core::Vec3i origin = core::tileOrigin(key);
  const double half = core::tileSpan(key) / 2.0;
  return cubeAround({origin.x + half, origin.y + half, origin.z + half}, half);
}

std::vector<core::EditBrush> scatteredDigs(int count, const core::VoxelBox& box) {
  std::mt19937 random(count);
  std::vector<core::EditBrush> digs(count);
  std::ranges::generate(digs, [&] { return carveAt(anywhereIn(box, random)); });
  return digs;
}

std::vector<core::EditBrush> drilledDigs(int count, const core::VoxelBox& box) {
  std::mt19937 random(count);
  std::array<Drill, 4> drills;
  std::ranges::generate(drills, [&] { return Drill{anywhereIn(box, random)}; });
  std::vector<core::EditBrush> digs;
  while (std::ssize(digs) < count) {
    Drill& drill = drills[digs.size() % drills.size()];
    drill.advance(box, random);
    digs.push_back(carveAt(drill.place));
  }
  return digs;
}

std::vector<core::EditBrush> churningDigs(int count, const core::VoxelBox& box) {
  std::vector<core::EditBrush> digs = scatteredDigs(count, box);
  for (std::size_t index = 2; index < digs.size(); index += 3) {
    digs[index].operation = core::EditBrush::Operation::addRock;
  }
  return digs;
}

std::vector<core::VoxelBox> regionsElsewhere() {
  std::vector<core::VoxelBox> regions;
  for (const auto& [x, y] : {std::pair(6000.0, 0.0), {0, 6000}, {-6000, 0}, {0, -6000}}) {
    regions.push_back({{x - 3000, y - 3000, -2000}, {x + 3000, y + 3000, -100}});
  }
  return regions;
}

std::vector<core::EditBrush> digsElsewhere(int count) {
  std::vector<core::EditBrush> digs;
  digs.reserve(count + 3);
  for (const core::VoxelBox& box : regionsElsewhere()) {
    const auto makeDigs = box.low.x == -box.high.x ? scatteredDigs : drilledDigs;
    std::ranges::copy(makeDigs((count + 3) / 4, box), std::back_inserter(digs));
  }
  digs.resize(count);
  return digs;
}

void dig(core::World& world, const core::EditBrush& brush) {
  if (std::string error; !world.applyEditTransaction({world.sequence() + 1, {brush}}, {}, error)) {
    throw std::runtime_error(error);
  }
}

core::World demoWorldWith(std::span<const core::EditBrush> digs) {
  core::World world(loadDemoWorld());
  for (const core::EditBrush& brush : digs) {
    dig(world, brush);
  }
  return world;
}

double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace voxelforge::bench
