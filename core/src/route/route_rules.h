// What makes a route valid, wherever it comes from.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "VoxelForgeCore/route.h"

namespace VoxelForgeCore::detail {

struct ConstraintRule {
  std::string_view name;
  std::int32_t RouteConstraints::* field;
  std::int32_t lowestQ;
  std::int32_t highestQ;
};

/// In the order in which manifests hash them.
inline constexpr std::array<ConstraintRule, 5> kConstraintRules{{
    {"capsule_radius", &RouteConstraints::capsuleRadiusQ, 64, 3 * 256},
    {"capsule_height", &RouteConstraints::capsuleHeightQ, 128, 16 * 256},
    {"max_grade", &RouteConstraints::maxGradeQ, 256, 45 * 256},
    {"support_depth", &RouteConstraints::supportDepthQ, 64, 4 * 256},
    {"sweep_spacing", &RouteConstraints::sweepSpacingQ, 64, 128},
}};

/// The keys under which a document holds the parts of a route, for messages.
struct RoutePaths {
  std::string waypoints = "waypoints";
  std::string corridorRadius = "corridor_radius";
  std::string constraints = "constraints";
};

/// Throws InputError.
void checkRouteId(const std::string& id, const std::string& path);

/// To a tenth of a voxel, as in `96,0,-99.5`.
std::string describePosition(const Vec3d& position);

/// Checks all but the id. Throws InputError.
void checkRoute(const Route& route, const RoutePaths& paths);

}  // namespace VoxelForgeCore::detail
