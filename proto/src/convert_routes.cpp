// Conversions for routes and spawns.
#include <algorithm>
#include <array>
#include <cmath>

#include "voxelforge/proto/convert.h"

namespace voxelforge::proto {

namespace core = VoxelForgeCore;

namespace {

/// In the order of the core's enumeration.
constexpr std::array kFaults = {v1::ROUTE_FAULT_TOO_STEEP, v1::ROUTE_FAULT_BLOCKED,
                                v1::ROUTE_FAULT_UNSUPPORTED};

double fromQ(std::int32_t valueQ) { return static_cast<double>(valueQ) / core::kSubvoxelsPerVoxel; }

/// A value that does not fit, or is not a number, stays out of every constraint's range.
void readQ(bool isGiven, double value, std::int32_t& valueQ) {
  constexpr double kLargest = 1e6;
  if (isGiven) {
    const double bounded = std::isnan(value) ? 0 : std::clamp(value, -kLargest, kLargest);
    valueQ = static_cast<std::int32_t>(std::floor(bounded * core::kSubvoxelsPerVoxel + 0.5));
  }
}

core::RouteConstraints readConstraints(const v1::RouteConstraints& message) {
  core::RouteConstraints constraints;
  readQ(message.has_capsule_radius(), message.capsule_radius(), constraints.capsuleRadiusQ);
  readQ(message.has_capsule_height(), message.capsule_height(), constraints.capsuleHeightQ);
  readQ(message.has_max_grade(), message.max_grade(), constraints.maxGradeQ);
  readQ(message.has_support_depth(), message.support_depth(), constraints.supportDepthQ);
  readQ(message.has_sweep_spacing(), message.sweep_spacing(), constraints.sweepSpacingQ);
  return constraints;
}

}  // namespace

v1::Route toProto(const core::Route& route) {
  v1::Route message;
  message.set_id(route.id);
  for (const core::Vec3d& waypoint : route.waypoints) {
    *message.add_waypoints() = toProto(waypoint);
  }
  message.set_corridor_radius(route.corridorRadiusVoxels);
  v1::RouteConstraints& constraints = *message.mutable_constraints();
  constraints.set_capsule_radius(fromQ(route.constraints.capsuleRadiusQ));
  constraints.set_capsule_height(fromQ(route.constraints.capsuleHeightQ));
  constraints.set_max_grade(fromQ(route.constraints.maxGradeQ));
  constraints.set_support_depth(fromQ(route.constraints.supportDepthQ));
  constraints.set_sweep_spacing(fromQ(route.constraints.sweepSpacingQ));
  return message;
}

core::Route fromProto(const v1::Route& message) {
  core::Route route{.id = message.id(), .constraints = readConstraints(message.constraints())};
  for (const v1::Vec3& waypoint : message.waypoints()) {
    route.waypoints.push_back(fromProto(waypoint));
  }
  if (message.has_corridor_radius()) {
    route.corridorRadiusVoxels = message.corridor_radius();
  }
  return route;
}

v1::AuditedRoute toProto(const core::AuditedRoute& audited) {
  v1::AuditedRoute message;
  *message.mutable_route() = toProto(*audited.route);
  if (const std::optional<core::RouteFailure>& failure = audited.audit.failure) {
    v1::RouteFailure& written = *message.mutable_failure();
    written.set_fault(kFaults.at(static_cast<std::size_t>(failure->fault)));
    written.set_segment(static_cast<std::uint32_t>(failure->segment));
    *written.mutable_position() = toProto(failure->position);
  }
  message.set_report(core::describeAudit(audited.audit));
  return message;
}

core::AuditedRoute fromProto(const v1::AuditedRoute& message) {
  core::AuditedRoute audited{std::make_shared<const core::Route>(fromProto(message.route())),
                             {message.route().id()}};
  if (message.has_failure()) {
    const v1::RouteFailure& failure = message.failure();
    const auto* const known = std::ranges::find(kFaults, failure.fault());
    const core::RouteFault fault = known == kFaults.end()
                                       ? core::RouteFault::blocked
                                       : static_cast<core::RouteFault>(known - kFaults.begin());
    audited.audit.failure = {fault, failure.segment(), fromProto(failure.position())};
  }
  return audited;
}

v1::QuerySpawnsRequest toProto(const core::SpawnQuery& query) {
  v1::QuerySpawnsRequest message;
  if (query.around) {
    *message.mutable_around() = toProto(*query.around);
  }
  if (query.stratum) {
    message.set_stratum(
        static_cast<std::uint32_t>(std::min<std::size_t>(*query.stratum, UINT32_MAX)));
  }
  message.set_count(query.count);
  message.set_radius(query.radiusVoxels);
  message.set_separation(query.separationVoxels);
  message.set_dry_only(query.dryOnly);
  return message;
}

core::SpawnQuery fromProto(const v1::QuerySpawnsRequest& message) {
  core::SpawnQuery query{.dryOnly = message.dry_only()};
  if (message.has_around()) {
    query.around = fromProto(message.around());
  }
  if (message.has_stratum()) {
    query.stratum = message.stratum();
  }
  query.count = message.has_count() ? message.count() : query.count;
  query.radiusVoxels = message.has_radius() ? message.radius() : query.radiusVoxels;
  query.separationVoxels = message.has_separation() ? message.separation() : query.separationVoxels;
  return query;
}

v1::Spawn toProto(const core::Spawn& spawn) {
  v1::Spawn message;
  *message.mutable_centre() = toProto(spawn.centre);
  *message.mutable_floor() = toProto(spawn.floor);
  message.set_underwater(spawn.underwater);
  return message;
}

core::Spawn fromProto(const v1::Spawn& message) {
  return {fromProto(message.centre()), fromProto(message.floor()), message.underwater()};
}

}  // namespace voxelforge::proto
