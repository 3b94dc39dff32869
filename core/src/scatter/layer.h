// A scatter layer's rules, as far as they are the same in every stratum.
#pragma once

#include <bitset>

#include "VoxelForgeCore/scatter.h"
#include "field/op_spec.h"

namespace VoxelForgeCore::detail {

/// Rock that is built further than this from an anchor leaves its instance standing. It bounds the
/// tiles that an edit can change.
inline constexpr int kMaxClearanceVoxels = 16;

struct LayerRules {
  enum class Wetness { dry, under, any };

  /// Throws InputError.
  LayerRules(const OpSpec& spec, std::size_t layerIndex);

  /// The samples that a search of one tile takes, on average. It finds at most one instance for
  /// every two samples.
  double samplesPerTile(int lod) const;
  /// How many samples of air an instance needs over its anchor, under the edits.
  int clearanceOf(float scale) const;
  /// Whether an anchor may lie at a crossing.
  bool accepts(const EdgeCrossing& crossing) const;
  /// The instance at an anchor that nobody planted.
  Instance instanceAt(const Vec3d& anchor, const EdgeCrossing& crossing) const;

  /// The sample of an edge that lies in rock, and the sample so many steps out from that.
  Vec3i sampleFrom(const Vec3i& edge, int steps = 0) const {
    return {edge.x, edge.y, hangs ? edge.z + 1 - steps : edge.z + steps};
  }

  ScatterLayer description;
  std::uint8_t index;
  bool hangs;
  double perSquareVoxel;
  /// The side of the cells that each hold one candidate column.
  int cellVoxels;
  /// A column is searched for its surfaces at steps of this many voxels, a power of two.
  int strideVoxels;
  double minScale;
  double maxScale;
  float align;
  /// The range allowed for the surface normal's component along the direction of growth.
  float leastUpright;
  float mostUpright;
  std::bitset<256> materials;
  Wetness wetness;
};

}  // namespace VoxelForgeCore::detail
