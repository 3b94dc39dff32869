// A brick that is proved to be of one sign is not sampled, unless the surface turns out to pass
// right beside it.
#include "mesh/tile_samples.h"

#include <algorithm>

namespace VoxelForgeCore::detail {

TileSamples::TileSamples(const TileKey& key, bool isBaked, Sampler& sampler)
    : isBaked_(isBaked),
      apron_(apronOf(key)),
      side_(kSide + 2 * apron_),
      lattice_(latticeWithApron(key)),
      densities_(sampler.arena().array<float>(static_cast<std::size_t>(side_) * side_ * side_)),
      materials_(sampler.arena().array<std::uint16_t>(isBaked ? densities_.size() : 0)),
      rows_(sampler.arena().filled(static_cast<std::size_t>(side_) * side_, std::uint64_t{0})) {
  std::array<BoxClassification, kBricks * kBricks * kBricks> verdicts{};
  const auto brickAt = [this](int index) {
    const Vec3i first =
        Vec3i{index / (kBricks * kBricks), index / kBricks % kBricks, index % kBricks} * kBrickSide;
    return grown({first, first + Vec3i{1, 1, 1} * kBrickSide}, 0);
  };
  for (int index = 0; index < std::ssize(verdicts); ++index) {
    const Part brick = brickAt(index);
    verdicts[index] =
        sampler.culling() && !isBaked
            ? sampler.classify(lattice_.part(brick.first, brick.end).box(), lattice_.stepQ)
            : BoxClassification::mixed;
    if (verdicts[index] == BoxClassification::mixed) {
      sample(brick, sampler);
    } else if (verdicts[index] == BoxClassification::allSolid) {
      markSolid(brick);
    }
  }
  for (int index = 0; index < std::ssize(verdicts); ++index) {
    if (verdicts[index] != BoxClassification::mixed) {
      sampleBesideSurface(brickAt(index), verdicts[index] == BoxClassification::allSolid, sampler);
    }
  }
}

std::vector<std::uint64_t> TileSamples::solidRows() const {
  std::vector<std::uint64_t> rows(static_cast<std::size_t>(kSide) * kSide);
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kSide; ++y) {
      rows[y + kSide * z] = rows_[y + apron_ + side_ * (z + apron_)] >> apron_ & kRowMask;
    }
  }
  return rows;
}

TileSamples::Part TileSamples::grown(const Part& part, int margin) const {
  Part result;
  for (int axis = 0; axis < 3; ++axis) {
    result.first[axis] = greater(part.first[axis] - margin, 0);
    result.end[axis] = lesser(part.end[axis] + margin, side_);
  }
  return result;
}

template <typename From, typename To>
void TileSamples::copyRows(std::span<From> values, const Part& part, std::span<To> tile) const {
  const int width = part.end.x - part.first.x;
  const From* row = values.data();
  for (int z = part.first.z; !values.empty() && z < part.end.z; ++z) {
    To* to = &tile[part.first.x + side_ * (part.first.y + side_ * z)];
    for (int y = part.first.y; y < part.end.y; ++y, row += width, to += side_) {
      // A row has 9 to 12 samples. Copies of a fixed size cost less than a call to memmove.
      std::array<From, kBrickSide> staged;
      std::memcpy(staged.data(), row, 8 * sizeof(From));
      std::memcpy(&staged[8], row + width - 4, 4 * sizeof(From));
      for (int x = 0; x < 8; ++x) {
        to[x] = static_cast<To>(staged[x]);
      }
      for (int x = 0; x < 4; ++x) {
        to[width - 4 + x] = static_cast<To>(staged[8 + x]);
      }
    }
  }
}

void TileSamples::sample(const Part& part, Sampler& sampler) {
  const Arena::Scope scope(sampler.arena());
  const Lattice lattice = lattice_.part(part.first, part.end);
  const Block block =
      isBaked_ ? sampler.sampleBaked(lattice) : sampler.sample(sampler.pointsOf(lattice), kDensity);
  copyRows(block.density, part, densities_);
  // Sampling also gives materials if a brush spares any, but only a baked tile stores them.
  if (isBaked_) {
    copyRows(block.material, part, materials_);
  }

  const auto signs = sampler.arena().array<std::uint64_t>(block.size() / lattice.counts.x);
  packSigns(block.density, signs);
  const std::uint64_t* next = signs.data();
  const auto [first, end] = part;
  for (int z = first.z; z < end.z; ++z) {
    for (int y = first.y; y < end.y; ++y) {
      rows_[y + side_ * z] |= *next++ << first.x;
    }
  }
}

void TileSamples::markSolid(const Part& part) {
  const std::uint64_t mask = part.rowMask();
  for (int z = part.first.z; z < part.end.z; ++z) {
    for (int y = part.first.y; y < part.end.y; ++y) {
      rows_[y + side_ * z] |= mask;
    }
  }
}

void TileSamples::sampleBesideSurface(const Part& brick, bool isSolid, Sampler& sampler) {
  const int margin = 1 + apron_;
  const Part near = grown(brick, margin);
  const std::uint64_t mask = near.rowMask();
  const std::uint64_t own = isSolid ? mask : 0;
  // The bounds in y and z of the nearby rows with a sample whose sign differs from the brick's.
  Part other{near.end, near.first};
  for (int z = near.first.z; z < near.end.z; ++z) {
    for (int y = near.first.y; y < near.end.y; ++y) {
      if ((rows_[y + side_ * z] & mask) != own) {
        other.first = {0, lesser(other.first.y, y), lesser(other.first.z, z)};
        other.end = {0, greater(other.end.y, y + 1), z + 1};
      }
    }
  }
  if (other.first.z >= other.end.z) {
    return;
  }
  Part part = brick;
  for (const int axis : {1, 2}) {
    part.first[axis] = greater(brick.first[axis], other.first[axis] - margin);
    part.end[axis] = lesser(brick.end[axis], other.end[axis] + margin);
  }
  sample(part, sampler);
}

}  // namespace VoxelForgeCore::detail
