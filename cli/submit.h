#pragma once

#include <functional>
#include <string>

#include "VoxelForgeCore/edit_log.h"
#include "cli/command.h"

namespace voxelforge::cli {

/// Submits the entries of an edit file, or of stdin for `-`, to `--server`: in order, as they
/// arrive, and without waiting for answers. Prints a JSON line for each, in the same order, and
/// goes on after one that is malformed or refused. Gives kExitSuccess only if all were accepted.
///
/// `beforeEach` may change or delay an entry, or refuse it by throwing Failure. It runs on another
/// thread, which outlives the call if the server goes away, so it must own what it captures.
int submitFile(const Arguments& arguments, const std::string& path,
               std::function<void(VoxelForgeCore::LogLine&)> beforeEach = {});

}  // namespace voxelforge::cli
