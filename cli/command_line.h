#pragma once

#include <vector>

#include "cli/arguments/command.h"

namespace voxelforge::cli {

/// Runs the command that the arguments name, reports any error on stderr, and gives the exit code.
int runCommandLine(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace voxelforge::cli
