// The options that choose entries of a log.
#pragma once

#include "VoxelForgeCore/edit_filter.h"
#include "cli/arguments/command.h"

namespace voxelforge::cli {

Options filterOptions();
/// Equal to the default filter if none of the options was given.
VoxelForgeCore::EditFilter readFilter(const Arguments& arguments);

}  // namespace voxelforge::cli
