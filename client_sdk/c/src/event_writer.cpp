#include "event_writer.h"

#include <optional>
#include <string>
#include <utility>

#include "product_writer.h"
#include "values.h"

namespace voxelforge::c {
namespace {

using namespace VoxelForgeCore;

// The numbers of the C API are fixed, so each is spelled out and none is cast.

VfEditOutcome writeOutcome(client::EditOutcome outcome) {
  switch (outcome) {
    case client::EditOutcome::accepted:
      return VF_EDIT_ACCEPTED;
    case client::EditOutcome::refused:
      return VF_EDIT_REFUSED;
    case client::EditOutcome::unknown:
      break;
  }
  return VF_EDIT_UNKNOWN;
}

VfConnectionState writeState(client::ConnectionState state) {
  switch (state) {
    case client::ConnectionState::connected:
      return VF_CONNECTION_CONNECTED;
    case client::ConnectionState::reconnecting:
      return VF_CONNECTION_RECONNECTING;
    case client::ConnectionState::needsToken:
      return VF_CONNECTION_NEEDS_TOKEN;
    case client::ConnectionState::failed:
      break;
  }
  return VF_CONNECTION_FAILED;
}

VfSample writeSample(const client::PointSample& sample) {
  return {
      .density = sample.density, .material = sample.material, .isUnderwater = sample.isUnderwater};
}

VfRouteFault writeFault(RouteFault fault) {
  switch (fault) {
    case RouteFault::tooSteep:
      return VF_ROUTE_TOO_STEEP;
    case RouteFault::unsupported:
      return VF_ROUTE_UNSUPPORTED;
    case RouteFault::blocked:
      break;
  }
  return VF_ROUTE_BLOCKED;
}

VfPathOutcome writeOutcome(PathOutcome outcome) {
  switch (outcome) {
    case PathOutcome::found:
      return VF_PATH_FOUND;
    case PathOutcome::outOfBudget:
      return VF_PATH_OUT_OF_BUDGET;
    case PathOutcome::startInRock:
      return VF_PATH_START_IN_ROCK;
    case PathOutcome::startOffFloor:
      return VF_PATH_START_OFF_FLOOR;
    case PathOutcome::endInRock:
      return VF_PATH_END_IN_ROCK;
    case PathOutcome::endOffFloor:
      return VF_PATH_END_OFF_FLOOR;
    case PathOutcome::unreachable:
      break;
  }
  return VF_PATH_UNREACHABLE;
}

double fromFixedPoint(std::int32_t valueQ) { return valueQ / 256.0; }

/// Visits one event.
class EventWriter {
  /// A list of pointers to what `write` makes of each item. The return type is deduced, so this
  /// must be defined before its callers.
  template <typename Items>
  auto writeEach(const Items& items) {
    return memory_.keepEach(items, [&](const auto& item) { return write(item); });
  }

 public:
  EventWriter(TileWriter& tiles, EventMemory& memory) : tiles_(tiles), memory_(memory) {}

  VfEvent operator()(const client::Joined& event) {
    return {.kind = VF_EVENT_JOINED, .as = {.joined = write(event.world)}};
  }

  VfEvent operator()(const client::Revised& event) {
    return {.kind = VF_EVENT_REVISED, .as = {.revised = write(event.world)}};
  }

  VfEvent operator()(const client::TileGroup& event) {
    return {.kind = VF_EVENT_TILE_GROUP, .as = {.tileGroup = tiles_.write(event, memory_)}};
  }

  VfEvent operator()(const client::ViewComplete& event) {
    const VfViewComplete written{event.viewNumber, event.sequence, event.predictedEdits};
    return {.kind = VF_EVENT_VIEW_COMPLETE, .as = {.viewComplete = memory_.keep(written)}};
  }

  VfEvent operator()(const client::ViewRefused& event) {
    const VfViewRefused written{event.viewNumber, writeReason(event.reason)};
    return {.kind = VF_EVENT_VIEW_REFUSED, .as = {.viewRefused = memory_.keep(written)}};
  }

  VfEvent operator()(const client::TilesReady& event) {
    const VfTilesReady written{event.waitNumber, event.sequence};
    return {.kind = VF_EVENT_TILES_READY, .as = {.tilesReady = memory_.keep(written)}};
  }

  VfEvent operator()(const client::EditFinished& event) {
    const VfEditFinished written{
        .requestId = write(event.requestId),
        .reason = writeReason(event.reason),
        .sequence = event.sequence,
        .yields = memory_.keepEach(event.yields, writeYield),
        .yieldCount = countOf(event.yields),
        .outcome = writeOutcome(event.outcome),
        .collapseYields = memory_.keepEach(event.collapseYields, writeYield),
        .collapseYieldCount = countOf(event.collapseYields)};
    return {.kind = VF_EVENT_EDIT_FINISHED, .as = {.editFinished = memory_.keep(written)}};
  }

  VfEvent operator()(const client::QueryFinished& event) {
    const std::string_view stamp = event.stamp.bytes();
    const VfQueryFinished written{
        .queryNumber = event.queryNumber,
        .reason = writeReason(event.status),
        .sequence = event.sequence,
        .hit = event.hit ? write(*event.hit) : nullptr,
        .spawns = writeEach(event.spawns),
        .spawnCount = countOf(event.spawns),
        .samples = memory_.keepEach(event.samples, writeSample),
        .sampleCount = countOf(event.samples),
        .yields = memory_.keepEach(event.yields, writeYield),
        .tiles = writeEach(event.tiles),
        .yieldCount = countOf(event.yields),
        .tileCount = countOf(event.tiles),
        .stamp = memory_.keepArray(std::vector<std::uint8_t>(stamp.begin(), stamp.end())),
        .stampSize = stamp.size(),
        .anchor = writeVector(event.anchor),
        .path = event.path ? write(*event.path) : nullptr,
        .collapseYields = memory_.keepEach(event.collapseYields, writeYield),
        .collapseYieldCount = countOf(event.collapseYields)};
    return {.kind = VF_EVENT_QUERY_FINISHED, .as = {.queryFinished = memory_.keep(written)}};
  }

  VfEvent operator()(const client::PathChanged& event) {
    const VfPathChanged written{.watchNumber = event.watchNumber,
                                .reason = writeReason(event.status),
                                .path = event.status.ok() ? write(event.path) : nullptr,
                                .broke = event.broke};
    return {.kind = VF_EVENT_PATH_CHANGED, .as = {.pathChanged = memory_.keep(written)}};
  }

  VfEvent operator()(const client::RoutesChanged& event) {
    const client::RouteReport& report = event.report;
    const VfRoutes written{report.sequence, writeEach(report.routes), countOf(report.routes)};
    return {.kind = VF_EVENT_ROUTES_CHANGED, .as = {.routesChanged = memory_.keep(written)}};
  }

  VfEvent operator()(const client::ConnectionChanged& event) {
    const VfConnectionChanged written{writeReason(event.reason), writeState(event.state)};
    return {.kind = VF_EVENT_CONNECTION_CHANGED,
            .as = {.connectionChanged = memory_.keep(written)}};
  }

  VfEvent operator()(const client::TokenAccepted& event) {
    return {.kind = VF_EVENT_TOKEN_ACCEPTED, .as = {.tokenAccepted = write(event.access)}};
  }

  VfEvent operator()(const client::TokenExpiring& event) {
    const VfTokenExpiring written{event.timeLeft.count()};
    return {.kind = VF_EVENT_TOKEN_EXPIRING, .as = {.tokenExpiring = memory_.keep(written)}};
  }

  VfEvent operator()(const client::Reset& event) {
    tiles_.forgetTiles();
    return {.kind = VF_EVENT_RESET, .as = {.reset = memory_.keep(writeReason(event.reason))}};
  }

  VfEvent operator()(const client::FellBackToStreaming& event) {
    return {.kind = VF_EVENT_FELL_BACK_TO_STREAMING,
            .as = {.fellBackToStreaming = memory_.keep(writeReason(event.reason))}};
  }

 private:
  VfReason writeReason(const absl::Status& status) {
    return {write(std::string(status.message())), static_cast<VfStatus>(status.code())};
  }

  const char* write(const std::string& text) { return memory_.keepText(text); }

  const VfMaterial* write(const Material& material) {
    return memory_.keep(VfMaterial{.name = write(material.name),
                                   .id = material.id,
                                   .color = {material.color.r, material.color.g, material.color.b},
                                   .isDiggable = material.diggable,
                                   .isPlaceable = material.placeable,
                                   .hardness = material.hardness,
                                   .kilogramsPerCubicMetre = material.kilogramsPerCubicMetre});
  }

  const VfStratum* write(const StratumInfo& stratum) {
    return memory_.keep(VfStratum{.name = write(stratum.name),
                                  .archetype = write(stratum.archetype),
                                  .landmark = writeVector(stratum.landmark),
                                  .waterZ = stratum.waterZ.value_or(0),
                                  .topZ = stratum.topZ,
                                  .bottomZ = stratum.bottomZ,
                                  .hasOpenSky = stratum.openSky,
                                  .hasWater = stratum.waterZ.has_value()});
  }

  const VfSpawnPoint* write(const SpawnPoint& spawn) {
    return memory_.keep(VfSpawnPoint{write(spawn.name), writeVector(spawn.floor), spawn.yaw});
  }

  const VfAgent* write(const Agent& agent) {
    return memory_.keep(VfAgent{write(agent.name), agent.radius, agent.height, agent.maxSlope,
                                agent.maxStep, agent.maxWaterDepth});
  }

  const VfScatterLayer* write(const ScatterLayer& layer) { return writeLayer(layer, memory_); }

  const VfPath* write(const Path& path) {
    const std::string routeLine =
        path.route ? formatRequestLine({.action = AddRoute{*path.route}}) : "";
    return memory_.keep(VfPath{.sequence = path.sequence,
                               .waypoints = memory_.keepEach(path.waypoints, writeVector),
                               .waypointCount = countOf(path.waypoints),
                               .outcome = writeOutcome(path.outcome),
                               .routeLine = write(routeLine)});
  }

  const VfPreviewTile* write(const TileMesh& mesh) { return writePreviewTile(mesh, memory_); }

  const VfLimit* write(const std::pair<const std::string, double>& limit) {
    return memory_.keep(VfLimit{write(limit.first), limit.second});
  }

  const VfAccess* write(const client::Access& access) {
    return memory_.keep(
        VfAccess{.author = write(access.author),
                 .scopes = writeEach(access.scopes),
                 .limits = writeEach(access.limits),
                 .scopeCount = countOf(access.scopes),
                 .limitCount = countOf(access.limits),
                 .expiryMicroseconds = access.expiryMicroseconds.value_or(0),
                 .timeLeftMilliseconds = access.timeLeft ? access.timeLeft->count() : 0,
                 .area = access.area ? memory_.keep(VfBox{writeVector(access.area->low),
                                                          writeVector(access.area->high)})
                                     : nullptr,
                 .maxPower = access.maxPower ? memory_.keep(*access.maxPower) : nullptr});
  }

  const VfWorld* write(const client::WorldInfo& world) {
    const WorldConfiguration& configuration = world.configuration;
    return memory_.keep(
        VfWorld{.name = write(configuration.name),
                .serverVersion = write(world.serverVersion),
                .access = write(world.access),
                .id = world.identity.worldId,
                .fingerprint = world.fingerprint,
                .seed = configuration.seed,
                .sequence = world.head.sequence,
                .materials = writeEach(configuration.palette),
                .strata = writeEach(configuration.strata),
                .features = writeEach(world.features),
                .materialCount = countOf(configuration.palette),
                .stratumCount = countOf(configuration.strata),
                .featureCount = countOf(world.features),
                .protocolVersion = world.protocolVersion,
                .lodCount = static_cast<std::uint32_t>(configuration.streaming.lodCount),
                .radius = static_cast<std::uint32_t>(configuration.streaming.radius),
                .spawnPoints = writeEach(configuration.spawns),
                .spawnPointCount = countOf(configuration.spawns),
                .revisedAt = world.revisedAt,
                .agents = writeEach(configuration.agents),
                .scatterLayers = writeEach(configuration.scatter),
                .agentCount = countOf(configuration.agents),
                .scatterLayerCount = countOf(configuration.scatter)});
  }

  const VfRayHit* write(const client::RayHit& hit) {
    return memory_.keep(VfRayHit{.position = writeVector(hit.position),
                                 .normal = writeVector(hit.normal),
                                 .distanceVoxels = hit.distanceVoxels,
                                 .material = hit.material});
  }

  const VfSpawn* write(const Spawn& spawn) {
    return memory_.keep(
        VfSpawn{writeVector(spawn.centre), writeVector(spawn.floor), spawn.underwater});
  }

  const VfRoute* write(const AuditedRoute& audited) {
    const Route& route = *audited.route;
    VfRoute written{.id = write(route.id),
                    .waypoints = memory_.keepEach(route.waypoints, writeVector),
                    .corridorRadiusVoxels = route.corridorRadiusVoxels,
                    .capsuleRadiusVoxels = fromFixedPoint(route.constraints.capsuleRadiusQ),
                    .capsuleHeightVoxels = fromFixedPoint(route.constraints.capsuleHeightQ),
                    .maxGradeDegrees = fromFixedPoint(route.constraints.maxGradeQ),
                    .waypointCount = countOf(route.waypoints)};
    if (const std::optional<RouteFailure>& failure = audited.audit.failure) {
      written.fault = writeFault(failure->fault);
      written.faultPosition = writeVector(failure->position);
      written.faultSegment = static_cast<std::uint32_t>(failure->segment);
    }
    return memory_.keep(written);
  }

  TileWriter& tiles_;
  EventMemory& memory_;
};

}  // namespace

VfEvent writeEvent(const client::Event& event, TileWriter& tiles, EventMemory& memory) {
  return std::visit(EventWriter(tiles, memory), event);
}

}  // namespace voxelforge::c
