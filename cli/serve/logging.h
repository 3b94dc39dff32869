// The server's log, on stderr.
#pragma once

#include "cli/arguments/command.h"

namespace voxelforge::cli {

Options logOptions();

/// Sets up spdlog's default logger, and sends gRPC's own messages to it. Whatever a message holds,
/// it makes one line.
void startLogging(const Arguments& arguments);

}  // namespace voxelforge::cli
