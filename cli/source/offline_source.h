#pragma once

#include <memory>

#include "cli/source/source.h"

namespace voxelforge::cli {

/// A source that computes everything from `view`, under `--threads` and `--reference`. Its
/// routes are the world file's.
std::unique_ptr<Source> sourceFromView(VoxelForgeCore::WorldView view, const Arguments& arguments);

/// The source that `--world`, `--seed`, `--edits` and `--at` describe.
std::unique_ptr<Source> openOfflineSource(const Arguments& arguments);

}  // namespace voxelforge::cli
