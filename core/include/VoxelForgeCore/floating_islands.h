// A finite cluster of floating islands joined by walkways: its recipe, plan, field and audits.
// docs/assembly.md has the ranges.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/plan.h"
#include "VoxelForgeCore/route.h"

namespace VoxelForgeCore {

namespace detail {
class IslandModel;
}

/// All that decides a cluster.
struct FloatingIslandRecipeV1 {
  /// 1: one plain root. 2: lobed roots, oblique bands and arches. 3: as 2, with no lower seal.
  std::int32_t geometryVersion = 3;
  std::int64_t seed{};

  /// The heights of its stratum, and the thickness of the seals there.
  std::int32_t bottomSubvoxels = -256 * 256;
  std::int32_t topSubvoxels = 0;
  std::int32_t boundarySealSubvoxels = 4 * 256;
  /// The first island's top, above the bottom, and how far the others' may differ.
  std::int32_t deckHeightSubvoxels = 152 * 256;
  std::int32_t heightVariationSubvoxels = 24 * 256;

  /// In the primary chain.
  std::int32_t islandCount = 4;
  /// The chance of each of two side islands.
  std::int32_t islandDensityQ16 = 49152;
  std::int32_t spacingSubvoxels = 116 * 256;
  std::int32_t minRadiusSubvoxels = 24 * 256;
  std::int32_t maxRadiusSubvoxels = 38 * 256;
  /// An island's depth over its diameter.
  std::int32_t rootDepthQ16 = 53248;
  /// The share of the radius that is level.
  std::int32_t topFlatteningQ16 = 45056;
  /// From bowl-shaped roots at 0 to spikes at 1.
  std::int32_t taperQ16 = 36864;
  std::int32_t contourWarpSubvoxels = 10 * 256;
  std::int32_t roughnessSubvoxels = 2 * 256;
  std::int32_t blendSubvoxels = 2 * 256;

  std::int32_t connectorWidthSubvoxels = 9 * 256;
  std::int32_t connectorThicknessSubvoxels = 3 * 256;
  /// How much deeper a connector is at its ends.
  std::int32_t connectorArchSubvoxels = 9 * 256;
  std::int32_t corridorRadiusSubvoxels = 8 * 256;
  RouteConstraints routeConstraints;

  friend bool operator==(const FloatingIslandRecipeV1&, const FloatingIslandRecipeV1&) = default;
};

struct FloatingIslandV1 {
  std::int32_t id{};
  /// In subvoxels: its centre, its level top, the tip of its root, and its radius.
  std::int32_t x{};
  std::int32_t y{};
  std::int32_t topZ{};
  std::int32_t bottomZ{};
  std::int32_t radius{};
  /// It changes no density outside this.
  SubvoxelBox bounds;

  friend bool operator==(const FloatingIslandV1&, const FloatingIslandV1&) = default;
};

/// A walkway between two islands.
struct FloatingIslandConnectorV1 {
  std::int32_t id{};
  /// The ids of the islands that it joins.
  std::int32_t from{};
  std::int32_t to{};
  /// Tells a mesher that keeps sharp edges to do so here. The field ignores it.
  bool sharp = true;
  SubvoxelBox bounds;

  friend bool operator==(const FloatingIslandConnectorV1&,
                         const FloatingIslandConnectorV1&) = default;
};

/// A plain value. Errors give the JSON path and the cause.
struct FloatingIslandManifestV1 {
  FloatingIslandRecipeV1 recipe;
  std::vector<FloatingIslandV1> islands;
  std::vector<FloatingIslandConnectorV1> connectors;
  /// Along the primary chain.
  std::vector<RoutePoint> route;
  std::uint64_t hash{};

  /// Gives only a valid manifest.
  static std::optional<FloatingIslandManifestV1> FromJson(std::string_view json,
                                                          std::string& error);
  /// Checks every range, relation and bound, and the hash.
  bool validate(std::string& error) const;
  /// Recomputes the hash, after a change.
  void rehash();
  /// Writes the values and hashes as they are, valid or not.
  std::string toJson() const;

  friend bool operator==(const FloatingIslandManifestV1&,
                         const FloatingIslandManifestV1&) = default;
};

/// The chain starts at x = y = 0, and no island's centre has a lower x. It runs no audit.
std::optional<FloatingIslandManifestV1> PlanFloatingIslandCluster(
    const FloatingIslandRecipeV1& recipe, std::string& error);
/// The same for a hand-written recipe. Given a manifest, it renews the bounds and the hash.
std::optional<FloatingIslandManifestV1> PlanFloatingIslandCluster(std::string_view json,
                                                                  std::string& error);

inline constexpr std::int32_t kIslandDensityLimitSubvoxels = 4 * 256;

/// Immutable, cheap to copy, and safe to share between threads. Positions are in subvoxels.
class FloatingIslandFieldV1 {
 public:
  /// The manifest must be valid.
  explicit FloatingIslandFieldV1(const FloatingIslandManifestV1& manifest);

  /// The field's own copy, which lasts as long as any copy of the field.
  const FloatingIslandManifestV1& manifest() const;

  /// Negative is solid. It saturates at kIslandDensityLimitSubvoxels.
  std::int32_t densitySubvoxels(std::int32_t x, std::int32_t y, std::int32_t z) const;
  /// For a closed box: all air, or unknown where it meets a feature's bounds or nears a seal.
  DensityInterval interval(std::int32_t minX, std::int32_t minY, std::int32_t minZ,
                           std::int32_t maxX, std::int32_t maxY, std::int32_t maxZ) const;

 private:
  friend class detail::IslandModel;

  std::shared_ptr<const detail::IslandModel> model_;
};

/// Samples random boxes, and the void just outside each island's and connector's bounds. The
/// control is a copy with the islands' bounds shrunk.
BoundsAudit AuditFloatingIslandBounds(const FloatingIslandFieldV1& field, std::uint64_t seed = 0);

/// Each island's (topZ - bottomZ) / (2 radius) must reach the minimum, and the field must really
/// hold that root. The control is a thin pad: 0.30, or half the minimum if that is less.
ThicknessAudit AuditFloatingIslandThickness(const FloatingIslandFieldV1& field,
                                            double minimumDepthToDiameter);

/// Sweeps the manifest's route through its own field.
RouteAudit AuditFloatingIslandRoute(const FloatingIslandFieldV1& field);

}  // namespace VoxelForgeCore
