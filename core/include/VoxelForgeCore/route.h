// Walking routes, and the sweep that proves a player can follow one. docs/routes.md has the rules.
// Every function here is pure, and gives the same answer on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit.h"
#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

class WorldView;

// For one route.
inline constexpr std::size_t kMaxRouteIdBytes = 160;
inline constexpr std::size_t kMaxRouteWaypoints = 1024;
inline constexpr int kMaxRouteLengthVoxels = 8192;
inline constexpr int kMaxCorridorRadiusVoxels = 64;

// For all of a world's routes together. They bound the work of auditing them.
inline constexpr std::size_t kMaxWorldRoutes = 256;
inline constexpr std::size_t kMaxWorldWaypoints = 16'384;
inline constexpr int kMaxWorldRouteVoxels = 32'768;

/// The player that a route must carry. The defaults are a capsule of 0.34 m by 1.76 m.
struct RouteConstraints {
  std::int32_t capsuleRadiusQ = 348;
  /// From tip to tip.
  std::int32_t capsuleHeightQ = 1802;
  /// In 1/256 degree.
  std::int32_t maxGradeQ = 15 * 256;
  /// How far below the capsule each of its five feet may find rock.
  std::int32_t supportDepthQ = 512;
  /// The longest step of the sweep: half a voxel at most.
  std::int32_t sweepSpacingQ = 128;

  friend bool operator==(const RouteConstraints&, const RouteConstraints&) = default;
};

/// A line that a player must be able to walk.
struct Route {
  /// Printable ASCII.
  std::string id;
  /// Centres of the capsule, in voxels, joined by straight lines. About 4.5 above the floor.
  std::vector<Vec3d> waypoints;
  /// Automatic edits must stay this far from the line.
  double corridorRadiusVoxels = 8;
  RouteConstraints constraints;

  friend bool operator==(const Route&, const Route&) = default;
};

/// The route with its lengths rounded to 1/256 voxel, or an error that names the field at fault, as
/// in `waypoints[2]`. The functions below expect such routes, and quantised brushes.
std::optional<Route> normalizeRoute(Route route, std::string& error);

enum class RouteFault {
  /// The segment passes `maxGradeQ`.
  tooSteep,
  /// The capsule meets rock.
  blocked,
  /// One of its feet finds no rock.
  unsupported,
};

struct RouteFailure {
  RouteFault fault{};
  /// It lies between this waypoint and the next.
  std::size_t segment{};
  /// The capsule's centre there.
  Vec3d position;

  friend bool operator==(const RouteFailure&, const RouteFailure&) = default;
};

/// The outcome of a sweep.
struct RouteAudit {
  std::string routeId;
  /// The first along the route.
  std::optional<RouteFailure> failure;

  bool passed() const { return !failure; }
  friend bool operator==(const RouteAudit&, const RouteAudit&) = default;
};

using SharedRoute = std::shared_ptr<const Route>;

/// A route with its state in some view of the world.
struct AuditedRoute {
  /// Never null.
  SharedRoute route;
  RouteAudit audit;
};

/// One line that gives the route and, for a failure, the place and the reason.
std::string describeAudit(const RouteAudit& audit);

/// Must give one density for each position, in their order. Only the signs are used.
using DensityFunction = std::function<std::vector<float>(std::span<const Vec3d>)>;

/// Sweeps the capsule along the route, and stops at the first failure.
RouteAudit auditRoute(const Route& route, const DensityFunction& densities);
RouteAudit auditRoute(const Route& route, const WorldView& view);

/// A point of the route's line where a brush, with its falloff, enters the protected corridor.
std::optional<Vec3d> findCorridorEntry(std::span<const EditBrush> brushes, const Route& route);

}  // namespace VoxelForgeCore
