// Plays a log into a live world.
#pragma once

#include "cli/arguments/command.h"

namespace voxelforge::cli {

/// Does `replay --server`, and gives the exit code.
int playIntoServer(const Arguments& arguments);

}  // namespace voxelforge::cli
