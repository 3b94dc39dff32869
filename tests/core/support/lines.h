// Requests from lines of a log.
#pragma once

#include <string>

#include "VoxelForgeCore/edit_log.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {

inline EditRequest parseRequest(const std::string& line, const Palette& palette = {}) {
  std::string error;
  return orThrow(parseLogLine(line, error, palette), error).request;
}

/// Why the line is refused, or "accepted".
inline std::string requestRefusal(const std::string& line, const Palette& palette = {}) {
  std::string error;
  return parseLogLine(line, error, palette) ? "accepted" : error;
}

}  // namespace VoxelForgeCore::testing
