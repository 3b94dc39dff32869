// The samples of a tile's lattice.
#pragma once

#include <vector>

#include "mesh/sites.h"
#include "sample/sampler.h"

namespace VoxelForgeCore::detail {

/// A lattice is worked on in bricks, each small enough to stay in the processor's cache, to have a
/// tight bound and to meet few features.
inline constexpr int kBrickSide = 12;
inline constexpr int kBricks = 3;

/// Knows the sign of every sample, but its density only at the ends of crossed edges and, at level
/// 0, at their neighbours; for those it has an apron of one sample. It borrows its arrays from the
/// sampler's arena.
class TileSamples {
 public:
  TileSamples(const TileKey& key, bool isBaked, Sampler& sampler);

  std::vector<std::uint64_t> solidRows() const;

  /// Into the arrays below.
  int indexOf(const Vec3i& sample) const {
    return sample.x + apron_ + side_ * (sample.y + apron_ + side_ * (sample.z + apron_));
  }
  std::span<const float> densities() const { return densities_; }
  /// Empty unless the tile is baked. Otherwise it is cheaper to sample materials at vertices alone.
  std::span<std::uint16_t> materials() const { return materials_; }

 private:
  /// The samples from `first` up to `end`, counted from the apron's corner.
  struct Part {
    Vec3i first;
    Vec3i end;

    std::uint64_t rowMask() const {
      return (std::uint64_t{1} << end.x) - (std::uint64_t{1} << first.x);
    }
  };

  Part grown(const Part& part, int margin) const;
  void sample(const Part& part, Sampler& sampler);
  void markSolid(const Part& part);
  /// For a brick proved to be of one sign: samples those of its rows that a crossing may read.
  void sampleBesideSurface(const Part& brick, bool isSolid, Sampler& sampler);

  template <typename From, typename To>
  void copyRows(std::span<From> values, const Part& part, std::span<To> tile) const;

  bool isBaked_;
  int apron_;
  int side_;
  Lattice lattice_;
  std::span<float> densities_;
  std::span<std::uint16_t> materials_;
  std::span<std::uint64_t> rows_;
};

}  // namespace VoxelForgeCore::detail
