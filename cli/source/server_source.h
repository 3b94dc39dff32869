#pragma once

#include <memory>

#include "cli/source/source.h"

namespace voxelforge::cli {

/// The source that `--server`, `--mode` and `--at` describe. Without `--at` it stays at the state
/// that the server had on connecting, however the world is edited meanwhile, if the token may read
/// the past.
std::unique_ptr<Source> openServerSource(const Arguments& arguments);

}  // namespace voxelforge::cli
