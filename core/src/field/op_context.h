// What an op may know while it is built: its stratum, and what the ops before it have laid down.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/floating_islands.h"
#include "VoxelForgeCore/material.h"
#include "field/op_spec.h"
#include "field/water_parts.h"
#include "math/shape.h"

namespace VoxelForgeCore {
struct WorldAssemblyManifest;
}

namespace VoxelForgeCore::detail {

class BiomeMap;
class HeightOp;
class Op;
class RoomLayout;
class ShaftLayout;
class ShapeOp;
class Surface;

/// The heights of a stratum, in voxels, as seen from inside the current frame.
struct Extent {
  double bottom;
  double top;
  /// The faces of the seals. Under an open sky, `innerTop` is `top`.
  double innerBottom;
  double innerTop;

  double at(double level) const { return mix(bottom, top, level); }
  /// A level is a share of the stratum's height or, if it is negative, a world height.
  double shareOf(double level) const {
    return level < 0 ? (level - bottom) / (top - bottom) : level;
  }
  /// For an error message: why a world height is not in the stratum, or nothing if it is.
  std::optional<std::string> describeOutside(double z) const;
  /// The heights at which something that reaches `margin` up and down clears both seals. If there
  /// is no room for it, the middle.
  double clearOfSeals(double level, double margin) const {
    const double spare = greater(innerTop - innerBottom - 2 * margin, 0);
    return (innerBottom + innerTop) / 2 + (level - 0.5) * spare;
  }
};

struct DistanceState {
  /// Distance sources open `sdf` and join their shapes into it. A carve or fill closes it.
  enum class Stage { none, open, closed };

  Stage stage = Stage::none;
  /// Counts the times that a source has started afresh.
  int generation = 0;
  /// The ops that, run in order on a new block, give the present `sdf`.
  std::vector<const Op*> producers;
  /// False where the producers only approximate `sdf`: inside a frame that they stand outside of,
  /// and after a mask has faded an older `sdf` into theirs.
  bool isReproduced = true;
};

/// Open space that the compiler guarantees: the spine, the entry bore and the passages.
struct Bore {
  std::vector<Shape> shapes;
  /// It opens nothing outside these heights, and so leaves other seals whole.
  double bottom;
  double top;
};

struct OpContext {
  /// From the world's seed and the stratum's index.
  std::uint64_t stratumSeed;
  float baseDensity;
  const Palette* palette;
  Extent extent;
  bool isFirstStratum;
  bool openSky;
  std::optional<double> waterZ;

  DistanceState distance;
  std::shared_ptr<RoomLayout> rooms;
  std::shared_ptr<const ShaftLayout> shafts;
  const ShapeOp* shaftConnectors = nullptr;
  std::shared_ptr<const Surface> surface;
  /// Inside a heightfield: the height ops that, run in order, give the present height.
  std::vector<const HeightOp*> heightProducers;
  std::shared_ptr<const BiomeMap> biomes;
  /// The world file's, or null.
  std::shared_ptr<const WorldAssemblyManifest> assembly;
  /// What the ops have placed. Routes are in world coordinates, and bear their op's id.
  std::vector<Route> routes;
  std::vector<FloatingIslandManifestV1> islandClusters;
  /// The areas of the placed height ops, by their folded ids.
  std::multimap<std::string, std::shared_ptr<const Outline>> places;
  /// The boxes of the stamps that add rock, which views refine as they do what players build.
  std::vector<BoxQ> prefabs;
  /// The corners of the last height map.
  std::optional<VoxelBox> mapCorners;
  /// Set while the stratum as a whole rests on a heightfield.
  std::shared_ptr<const Altitudes> altitudes;
  std::vector<River> rivers;
  /// Set by the compiler before it appends the structure.
  Bore spine;
  std::vector<Bore> passages;

  /// The displacement and the stretch of the frames around the op.
  double totalWarp = 0;
  double totalScale = 1;
  /// The stratum evaluates no block, and bounds no box, much wider than this.
  double widestBlockVoxels = 1024;
  /// Whether an op has shaped or painted rock by the water level.
  bool usesWater = false;

  /// The op's own random stream, which does not depend on its place in the list.
  std::uint64_t seedFor(const OpSpec& spec) const;

  /// For a distance source. True if it must start afresh; false if it joins an open `sdf`.
  bool openDistance();
  /// For a source that writes both the density and a closed `sdf` of its own.
  void laySurface(const OpSpec& spec);
  /// Refuses the op unless `sdf` is at that stage.
  void requireDistance(const OpSpec& spec, DistanceState::Stage stage) const;

  /// Refuses the op unless a world height lies in the stratum. `what` comes before the height.
  void requireInStratum(const OpSpec& spec, const std::string& what, double z) const;
  /// The `Extent::shareOf` a level. It refuses the op if that is outside the stratum.
  double shareOf(const OpSpec& spec, std::string_view name, double level) const;

  /// For an op that places features in cells this wide: limits how many cells a block can meet.
  void placesEvery(double spacingVoxels) {
    widestBlockVoxels = lesser(widestBlockVoxels, 4 * spacingVoxels);
  }
};

}  // namespace VoxelForgeCore::detail
