// The flood works on whole columns of samples, each a set of bits, and tries the nearest first.
#include "tests/core/support/capsule_flood.h"

#include <bitset>
#include <queue>
#include <unordered_map>

#include "sample/sampler.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

constexpr int kHeight = 256;
constexpr int kPatch = 8;
constexpr int kReach = 640;
using Column = std::bitset<kHeight>;

class Flood {
 public:
  Flood(const Field& field, const Extent& extent)
      : sampler_(field, noEdits_, 0, {}, Workspace(true)),
        bottom_(static_cast<int>(extent.bottom)),
        height_(static_cast<int>(extent.top - extent.bottom)) {}

  bool connects(const Vec3i& from, const Vec3i& to) {
    std::priority_queue<std::pair<int, Vec3i>> open;
    const auto enter = [&](int x, int y, const Column& heights) {
      Cell& cell = cellAt(x, y);
      Column grown = heights & ~cell.reached;
      if (grown.none() || greater(std::abs(x), std::abs(y)) > kReach) {
        return;
      }
      const Column fits = fitsAt(x, y);
      grown &= fits;
      for (Column before; before != grown;) {
        before = std::exchange(grown, (grown | grown << 1 | grown >> 1) & fits);
      }
      if (grown.any()) {
        cell.reached |= grown;
        open.emplace(-std::abs(x - to.x) - std::abs(y - to.y), Vec3i{x, y, 0});
      }
    };
    enter(from.x, from.y, Column().set(from.z - bottom_));
    while (!open.empty() && !cellAt(to.x, to.y).reached.test(to.z - bottom_)) {
      const auto [x, y, z] = open.top().second;
      open.pop();
      for (const auto& [dx, dy] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
        enter(x + dx, y + dy, cellAt(x, y).reached);
      }
    }
    return cellAt(to.x, to.y).reached.test(to.z - bottom_);
  }

 private:
  struct Cell {
    Column air;
    Column reached;
  };

  Cell& cellAt(int x, int y) {
    const Vec3i corner{x & -kPatch, y & -kPatch, bottom_};
    const auto [patch, isNew] = patches_.try_emplace(corner.x * 4096 + corner.y);
    for (int z = 0; isNew && z < height_; z += 32) {
      const Arena::Scope scope(sampler_.arena());
      const Lattice lattice{(corner + Vec3i{0, 0, z}) * kVoxelQ, kVoxelQ, {kPatch, kPatch, 32}};
      const Block block = sampler_.sample(sampler_.pointsOf(lattice), kDensity);
      for (std::size_t i = 0; i < block.size(); ++i) {
        patch->second[i % (kPatch * kPatch)].air[z + i / (kPatch * kPatch)] = block.density[i] >= 0;
      }
    }
    return patch->second[x - corner.x + kPatch * (y - corner.y)];
  }

  Column fitsAt(int x, int y) {
    Column disc = ~Column();
    for (int dx = -2; dx <= 2; ++dx) {
      for (int dy = std::abs(dx) - 2; dy <= 2 - std::abs(dx); ++dy) {
        disc &= cellAt(x + dx, y + dy).air;
      }
    }
    Column fits = disc;
    for (int dz = 1; dz <= 4; ++dz) {
      fits &= disc << dz & disc >> dz;
    }
    return fits;
  }

  EditHistory noEdits_;
  Sampler sampler_;
  int bottom_;
  int height_;
  std::unordered_map<int, std::array<Cell, kPatch * kPatch>> patches_;
};

Vec3i nearestVoxel(const Vec3d& position) {
  return convert<int>(
      Vec3d{std::round(position.x), std::round(position.y), std::round(position.z)});
}

}  // namespace

bool canReach(const Field& field, std::size_t stratum, const Vec3d& from, const Vec3d& to) {
  return Flood(field, field.stratum(stratum).context.extent)
      .connects(nearestVoxel(from), nearestVoxel(to));
}

}  // namespace VoxelForgeCore::testing
