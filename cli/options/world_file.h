#pragma once

#include <string>

#include "VoxelForgeCore/snapshot.h"
#include "cli/arguments/command.h"

namespace voxelforge::cli {

/// `--seed N`.
Option seedOption();

/// Loads the world file that the option `name` gives, with `--seed` in place of its own seed.
VoxelForgeCore::ResolvedWorldSnapshot loadWorld(const Arguments& arguments,
                                                const std::string& name = "--world");

}  // namespace voxelforge::cli
