// The field of one stratum of an assembly manifest, and its audits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/assembly.h"

namespace VoxelForgeCore {

namespace detail {
class HeightfieldModel;
}

/// The field at one point, and the column that the point is in.
struct HeightfieldSample {
  /// The z of the ground and of the cap's underside. With no cap, that is the stratum's top.
  std::int32_t groundQ{};
  std::int32_t capQ{};
  /// The two biomes that weigh most here. They are the same away from borders.
  std::int32_t biomeId{};
  std::int32_t neighborBiomeId{};
  /// The neighbour's share, from 0 to 32768.
  std::int32_t blendQ16{};
  /// Negative is solid. It saturates at kHeightfieldDensityLimitQ, as it does outside the stratum.
  std::int32_t densityQ{};
  std::optional<std::int32_t> waterSurfaceQ;
  /// How far below the water's surface the point is, if it is not solid; else 0.
  std::int32_t waterFillQ{};
};

inline constexpr std::int32_t kHeightfieldDensityLimitQ = 32 * 256;

/// What a field block promises to whoever composes it.
struct FieldContract {
  /// Channels, by name. `reserved` ones are declared for other blocks.
  std::vector<std::string_view> reads;
  std::vector<std::string_view> writes;
  std::vector<std::string_view> reserved;
  /// The detail envelope: the most that noise moves a surface, and the finest thing that it makes.
  std::int32_t maxDisplacementQ{};
  std::int32_t minFeatureSizeQ{};
  /// Outside this box the block has no influence.
  SubvoxelBox influence;
};

/// Immutable, cheap to copy, and safe to share between threads. Positions are world positions.
class Heightfield2D {
 public:
  /// The manifest must be valid, and have that stratum.
  explicit Heightfield2D(const WorldAssemblyManifest& manifest, std::size_t stratum = 0);

  /// The field's own copy, which lasts as long as any copy of the field.
  const WorldAssemblyManifest& manifest() const;
  const AssemblyStratum& stratum() const;
  FieldContract contract() const;

  /// A position outside the world is moved to its edge.
  HeightfieldSample point(std::int32_t xQ, std::int32_t yQ, std::int32_t zQ) const;
  /// For a closed box. Unknown if it is empty, leaves the world, or meets an overhang's box.
  DensityInterval interval(std::int32_t minXQ, std::int32_t minYQ, std::int32_t minZQ,
                           std::int32_t maxXQ, std::int32_t maxYQ, std::int32_t maxZQ) const;

 private:
  friend class detail::HeightfieldModel;

  std::shared_ptr<const detail::HeightfieldModel> model_;
};

/// Samples random boxes, and boxes at biome borders, cliffs, caps, overhangs and negative
/// coordinates. The control is a range that is false on one side.
BoundsAudit AuditHeightfieldBounds(const Heightfield2D& field, std::uint64_t seed = 0);

/// Measures each overhang where the field without overhangs is air; it must be two voxels thick.
/// The control is the taper of evaluators 2 and 3, which therefore fail.
ThicknessAudit AuditHeightfieldShelfThickness(const Heightfield2D& field);

/// Sweeps the stratum's route through its own field, or through a world that holds it. A stratum
/// with no route passes.
RouteAudit AuditHeightfieldRoute(const Heightfield2D& field);
RouteAudit AuditHeightfieldRoute(const Heightfield2D& field, const WorldView& composed);

}  // namespace VoxelForgeCore
