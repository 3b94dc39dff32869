// Log entries as JSON lines.
#include <algorithm>
#include <array>
#include <limits>

#include <nlohmann/json.hpp>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "VoxelForgeCore/tile.h"
#include "edit/action.h"
#include "json/reader.h"

namespace VoxelForgeCore {
namespace {

using detail::addMember;
using detail::addWord;
using detail::findGiven;
using detail::JsonValue;
using detail::Names;

constexpr int kLineVersion = 1;

// In the order of the enumeration.
const Names kKinds = {"player", "automatic"};

/// The keys that hold an action, and their readers.
constexpr std::array<std::pair<std::string_view, Action (*)(const JsonValue&)>, 6> kActions = {{
    {"rollback", detail::readRollbackAction},
    {"claim", detail::readClaimAction},
    {"ban", detail::readBanAction},
    {"route", detail::readRouteAction},
    {"asset", detail::readAssetAction},
    {"revision", detail::readRevisionAction},
}};

EditRequest readRequest(const JsonValue& json, const Palette& palette, const BrushLimits& limits) {
  EditRequest request{.terms = detail::readTerms(json, palette)};
  if (const auto id = findGiven(json, "request_id")) {
    request.requestId = id->string(kMaxNameBytes);
  }
  if (const auto author = findGiven(json, "author")) {
    request.author = author->string(kMaxNameBytes);
  }
  if (const auto metadata = findGiven(json, "metadata")) {
    const bool structured = metadata->isObject() || metadata->isArray();
    request.metadata = structured ? metadata->dump() : metadata->string(kMaxMetadataBytes);
  }
  if (const auto kind = findGiven(json, "kind")) {
    request.kind = static_cast<EditKind>(kind->choice(kKinds));
  }
  for (const auto& [key, read] : kActions) {
    if (const auto action = findGiven(json, key)) {
      if (request.action) {
        action->fail(
            "an entry holds only one of brushes, rollback, claim, ban, route, asset and revision");
      }
      request.action = read(*action);
    }
  }
  if (!request.action || findGiven(json, "brushes")) {
    const bool hasDigest = findGiven(json, "digest").has_value();
    const JsonValue list = json.require("brushes");
    constexpr std::size_t kMostBrushes = kMaxBrushesPerTransaction + kMaxLoosePieces;
    const bool isTooLong = list.isArray() && list.size() > kMostBrushes;
    for (const JsonValue& brush :
         list.elements(request.action ? 0 : 1, isTooLong ? limits.brushCount : kMostBrushes)) {
      request.brushes.push_back(detail::readBrush(brush, palette, hasDigest));
    }
  }
  std::string error;
  std::optional<EditRequest> normalized = normalizeRequest(std::move(request), error, limits);
  if (!normalized) {
    json.fail(error);
  }
  return *std::move(normalized);
}

LogLine readLine(const JsonValue& json, const Palette& palette, const BrushLimits& limits) {
  // The version is checked first, since errors about a newer line's other keys would mislead.
  if (const auto version = findGiven(json, "schema_version")) {
    version->integer(kLineVersion, kLineVersion);
  }
  json.allowKeys(
      {"schema_version", "sequence", "time",     "request_id",  "author",    "kind",
       "metadata",       "brushes",  "rollback", "claim",       "ban",       "route",
       "asset",          "revision", "power",    "max_dug",     "max_added", "yields",
       "digest",         "chain",    "world_id", "fingerprint", "collapse",  "collapse_yields"});
  LogLine line{.request = readRequest(json, palette, limits)};
  if (const auto sequence = findGiven(json, "sequence")) {
    line.sequence = sequence->integer(1, std::numeric_limits<std::int64_t>::max());
  }
  if (const auto time = findGiven(json, "time")) {
    line.timeMicroseconds = detail::readTime(*time);
  }
  if (const auto yields = findGiven(json, "yields")) {
    line.yields = detail::readYields(*yields);
  }
  if (const auto yields = findGiven(json, "collapse_yields")) {
    line.collapseYields = detail::readYields(*yields);
  }
  if (const auto digest = findGiven(json, "digest")) {
    line.digest = digest->hash();
  }
  if (const auto chain = findGiven(json, "chain")) {
    line.chain = chain->hash();
  }
  if (findGiven(json, "world_id") || findGiven(json, "fingerprint")) {
    line.identity = {json.require("world_id").hash(), json.require("fingerprint").hash()};
  }
  return line;
}

std::string formatText(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// An object or list is printed as one only if reading it back gives the same bytes.
std::string formatMetadata(const std::string& metadata) {
  if (metadata.starts_with('{') || metadata.starts_with('[')) {
    std::string ignored;
    const std::optional<std::string> readBack = detail::reportErrors(ignored, [&] {
      const JsonValue asDeepAsInLine = JsonValue::parse("[" + metadata + "]", kMaxLogLineBytes);
      return asDeepAsInLine.elements(1, 1).front().dump();
    });
    if (readBack == metadata) {
      return metadata;
    }
  }
  return formatText(metadata);
}

void addRequest(std::string& object, const EditRequest& request, const Yields& yields,
                const Yields& collapseYields, bool hasDigest) {
  if (!request.requestId.empty()) {
    addMember(object, "request_id", formatText(request.requestId));
  }
  if (!request.author.empty()) {
    addMember(object, "author", formatText(request.author));
  }
  if (!request.action) {
    addWord(object, "kind", kKinds.at(static_cast<std::size_t>(request.kind)));
  }
  if (!request.metadata.empty()) {
    addMember(object, "metadata", formatMetadata(request.metadata));
  }
  if (request.action) {
    object += object.ends_with('{') ? "" : ",";
    object += std::visit([](const auto& one) { return detail::memberOf(one); }, *request.action);
  } else {
    addMember(object, "brushes", "[");
    for (const EditBrush& brush : request.brushes) {
      object += (object.ends_with('[') ? "" : ",") + detail::formatBrush(brush, hasDigest);
    }
    object += "]";
    detail::addTerms(object, request.terms);
  }
  if (!yields.empty()) {
    addMember(object, "yields", formatYields(yields));
  }
  if (!collapseYields.empty()) {
    addMember(object, "collapse_yields", formatYields(collapseYields));
  }
}

}  // namespace

std::optional<LogLine> parseLogLine(std::string_view line, std::string& error,
                                    const Palette& palette, const BrushLimits& limits) {
  return detail::reportErrors(
      error, [&] { return readLine(JsonValue::parse(line, kMaxLogLineBytes), palette, limits); });
}

std::string formatRequestLine(const EditRequest& request, const Yields& yields,
                              const Yields& collapseYields) {
  std::string object = "{";
  addRequest(object, request, yields, collapseYields, /*hasDigest=*/false);
  return object + "}";
}

std::string formatLogLine(const LogEntry& entry, const WorldIdentity& identity) {
  std::string object = "{";
  addMember(object, "sequence", std::to_string(entry.sequence));
  addWord(object, "time", formatTime(entry.timeMicroseconds));
  addRequest(object, entry.request, entry.yields, entry.collapseYields, /*hasDigest=*/true);
  addWord(object, "digest", formatHash(entry.digest));
  addWord(object, "chain", formatHash(entry.chain));
  if (entry.sequence == 1) {
    addWord(object, "world_id", formatHash(identity.worldId));
    addWord(object, "fingerprint", formatHash(identity.fingerprint));
  }
  return object + "}";
}

}  // namespace VoxelForgeCore
