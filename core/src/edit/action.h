// Each kind of action's rules, digest and JSON.
#pragma once

#include <cstdint>
#include <string>

#include "VoxelForgeCore/edit_log.h"
#include "json/reader.h"

namespace VoxelForgeCore::detail {

/// Many JSON writers spell an absent field as null.
inline std::optional<JsonValue> findGiven(const JsonValue& json, std::string_view key) {
  const std::optional<JsonValue> value = json.find(key);
  return value && !value->isNull() ? value : std::nullopt;
}

/// Throws InputError.
Action normalizeAction(Action action);

std::uint64_t actionDigest(std::uint64_t sequence, const Action& action);

/// Reads the value of a line's `route`. The result is not yet normalised.
Action readRouteAction(const JsonValue& json);

/// The action as a member of a line, as in `"route":{"remove":"mine"}`.
std::string formatAction(const Action& action);

}  // namespace VoxelForgeCore::detail
