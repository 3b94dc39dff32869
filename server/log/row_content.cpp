#include "server/log/row_content.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "VoxelForgeCore/internal/brush_bytes.h"

namespace voxelforge::server {
namespace {

using core::NumberReader;
using core::writeNumber;
using core::writeText;
using core::writeVoxels;

/// The number after the yields in a row's content says what kind of entry it is.
constexpr std::int32_t kFirstBrushesEntry = 1;
constexpr std::int32_t kAddRouteEntry = 2;
constexpr std::int32_t kRemoveRouteEntry = 3;
constexpr std::int32_t kRollbackEntry = 4;
constexpr std::int32_t kAddClaimEntry = 5;
constexpr std::int32_t kRemoveClaimEntry = 6;
constexpr std::int32_t kAddBanEntry = 7;
constexpr std::int32_t kRemoveBanEntry = 8;
/// Brushes that state their versions.
constexpr std::int32_t kBrushesEntry = 9;
/// The same, each with its details.
constexpr std::int32_t kDetailedBrushesEntry = 10;
constexpr std::int32_t kAddAssetEntry = 11;
constexpr std::int32_t kReviseEntry = 12;
/// This marker is not a kind of entry. The yields of a collapse follow it, and then the kind.
constexpr std::int32_t kCollapseYieldsPrefix = 13;

constexpr std::array kConstraintFields = {
    &core::RouteConstraints::capsuleRadiusQ, &core::RouteConstraints::capsuleHeightQ,
    &core::RouteConstraints::maxGradeQ, &core::RouteConstraints::supportDepthQ,
    &core::RouteConstraints::sweepSpacingQ};

void writeBrushes(std::string& bytes, const core::EditRequest& request) {
  const bool isDetailed = std::ranges::any_of(request.brushes, core::hasDetails);
  writeNumber(bytes, isDetailed ? kDetailedBrushesEntry : kBrushesEntry);
  writeNumber(bytes, static_cast<int>(request.kind));
  for (const core::EditBrush& brush : request.brushes) {
    writeNumber(bytes, brush.version);
    core::writeBrush(bytes, brush, isDetailed);
  }
}

void writeAction(std::string& bytes, const core::AddAsset& action) {
  writeNumber(bytes, kAddAssetEntry);
  writeText(bytes, std::string(action.asset.bytes()));
}

void writeAction(std::string& bytes, const core::Revise& action) {
  writeNumber(bytes, kReviseEntry);
  writeNumber(bytes, action.worldFile);
  writeNumber(bytes, action.fingerprint);
  writeText(bytes, action.reason);
}

void writeAction(std::string& bytes, const core::AddRoute& action) {
  const core::Route& route = action.route;
  writeNumber(bytes, kAddRouteEntry);
  writeText(bytes, route.id);
  writeVoxels(bytes, {route.corridorRadiusVoxels});
  for (const auto field : kConstraintFields) {
    writeNumber(bytes, route.constraints.*field);
  }
  for (const core::Vec3d& waypoint : route.waypoints) {
    writeVoxels(bytes, {waypoint.x, waypoint.y, waypoint.z});
  }
}

void writeAction(std::string& bytes, const core::RemoveRoute& action) {
  writeNumber(bytes, kRemoveRouteEntry);
  writeText(bytes, action.id);
}

void writeAction(std::string& bytes, const core::Rollback& action) {
  writeNumber(bytes, kRollbackEntry);
  writeText(bytes, action.reason);
  std::uint64_t previous = 0;
  for (const auto& [first, last] : action.entries) {
    writeNumber(bytes, first - previous);
    writeNumber(bytes, last - first);
    previous = last;
  }
}

void writeAction(std::string& bytes, const core::AddClaim& action) {
  const auto& [low, high] = action.claim.box;
  writeNumber(bytes, kAddClaimEntry);
  writeText(bytes, action.claim.id);
  writeVoxels(bytes, {low.x, low.y, low.z, high.x, high.y, high.z});
  for (const std::string& author : action.claim.authors) {
    writeText(bytes, author);
  }
}

void writeAction(std::string& bytes, const core::RemoveClaim& action) {
  writeNumber(bytes, kRemoveClaimEntry);
  writeText(bytes, action.id);
}

void writeAction(std::string& bytes, const core::AddBan& action) {
  writeNumber(bytes, kAddBanEntry);
  writeText(bytes, action.ban.author);
  writeText(bytes, action.ban.reason);
  if (action.ban.untilMicroseconds) {
    writeNumber(bytes, *action.ban.untilMicroseconds);
  }
}

void writeAction(std::string& bytes, const core::RemoveBan& action) {
  writeNumber(bytes, kRemoveBanEntry);
  writeText(bytes, action.author);
}

void writeYields(std::string& bytes, const core::Yields& yields) {
  writeNumber(bytes, yields.size());
  for (const core::Yield& yield : yields) {
    writeNumber(bytes, yield.material);
    writeNumber(bytes, yield.dug);
    writeNumber(bytes, yield.added);
  }
}

void readBrushes(NumberReader& reader, std::int32_t kind, core::EditRequest& request) {
  request.kind = reader.choice(core::EditKind::automatic);
  while (!reader.atEnd()) {
    const std::uint8_t version = kind == kFirstBrushesEntry ? 1 : reader.number<std::uint8_t>();
    request.brushes.push_back(core::readBrush(reader, version, kind == kDetailedBrushesEntry));
  }
}

core::Route readRoute(NumberReader& reader) {
  core::Route route{.id = reader.text(), .corridorRadiusVoxels = reader.voxels()};
  for (const auto field : kConstraintFields) {
    route.constraints.*field = reader.number();
  }
  while (!reader.atEnd()) {
    route.waypoints.push_back(reader.vector());
  }
  return route;
}

core::Rollback readRollback(NumberReader& reader) {
  core::Rollback rollback{.reason = reader.text()};
  for (std::uint64_t last = 0; !reader.atEnd();) {
    const std::uint64_t first = last + reader.number<std::uint64_t>();
    last = first + reader.number<std::uint64_t>();
    rollback.entries.push_back({first, last});
  }
  return rollback;
}

core::Claim readClaim(NumberReader& reader) {
  core::Claim claim{reader.text(), {reader.vector(), reader.vector()}};
  while (!reader.atEnd()) {
    claim.authors.push_back(reader.text());
  }
  return claim;
}

core::Ban readBan(NumberReader& reader) {
  core::Ban ban{.author = reader.text(), .reason = reader.text()};
  if (!reader.atEnd()) {
    ban.untilMicroseconds = reader.number<std::int64_t>();
  }
  return ban;
}

core::Yields readYields(NumberReader& reader) {
  core::Yields yields;
  for (int count = reader.number(); count > 0 && !reader.atEnd(); --count) {
    yields.push_back({reader.number<std::uint8_t>(), reader.number<std::int64_t>(),
                      reader.number<std::int64_t>()});
  }
  return yields;
}

}  // namespace

std::string encodeContent(const core::LogEntry& entry) {
  const core::EditRequest& request = entry.request;
  std::string bytes;
  writeYields(bytes, entry.yields);
  if (!entry.collapseYields.empty()) {
    writeNumber(bytes, kCollapseYieldsPrefix);
    writeYields(bytes, entry.collapseYields);
  }
  if (request.action) {
    std::visit([&](const auto& action) { writeAction(bytes, action); }, *request.action);
  } else {
    writeBrushes(bytes, request);
  }
  return bytes;
}

bool decodeContent(std::string_view bytes, core::LogEntry& entry) {
  core::EditRequest& request = entry.request;
  NumberReader reader(bytes);
  entry.yields = readYields(reader);
  std::int32_t kind = reader.number();
  if (kind == kCollapseYieldsPrefix) {
    entry.collapseYields = readYields(reader);
    kind = reader.number();
  }
  switch (kind) {
    case kFirstBrushesEntry:
    case kBrushesEntry:
    case kDetailedBrushesEntry:
      readBrushes(reader, kind, request);
      break;
    case kAddAssetEntry:
      request.action = core::AddAsset{decodeAsset(reader.text())};
      break;
    case kReviseEntry:
      request.action = core::Revise{reader.number<std::uint64_t>(), reader.number<std::uint64_t>(),
                                    reader.text()};
      break;
    case kAddRouteEntry:
      request.action = core::AddRoute{readRoute(reader)};
      break;
    case kRemoveRouteEntry:
      request.action = core::RemoveRoute{reader.text()};
      break;
    case kRollbackEntry:
      request.action = readRollback(reader);
      break;
    case kAddClaimEntry:
      request.action = core::AddClaim{readClaim(reader)};
      break;
    case kRemoveClaimEntry:
      request.action = core::RemoveClaim{reader.text()};
      break;
    case kAddBanEntry:
      request.action = core::AddBan{readBan(reader)};
      break;
    case kRemoveBanEntry:
      request.action = core::RemoveBan{reader.text()};
      break;
    default:
      return false;
  }
  return reader.atEnd() && !reader.failed();
}

core::Asset decodeAsset(std::string bytes) {
  std::string ignored;
  const std::optional<core::Asset> asset = core::Asset::fromBytes(std::move(bytes), ignored);
  // The hash of packed data is only stated in its header, so its content must be checked.
  return asset && (asset->stamp() || asset->unpack(ignored)) ? *asset : core::Asset();
}

}  // namespace voxelforge::server
