// Catches a mistyped author, since names must match exactly.
#pragma once

#include <string>
#include <vector>

#include "cli/remote/server_connection.h"

namespace voxelforge::cli {

/// Says on stderr which of the names have no entry in the log, and gives the nearest that have. It
/// refuses none, because a name may be banned or given a plot before its first edit. It says
/// nothing if the server or the token does not allow the question.
void noteUnknownAuthors(const ServerConnection& server, const std::vector<std::string>& names);

}  // namespace voxelforge::cli
