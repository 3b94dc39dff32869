#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "VoxelForgeCore/snapshot.h"
#include "cli/arguments/command.h"

namespace voxelforge::cli {

/// `--seed N`.
Option seedOption();

/// Loads the world file that the option `name` gives, with `--seed` in place of its own seed.
/// `beforeReading` is told of that file, and of each that it names.
VoxelForgeCore::ResolvedWorldSnapshot loadWorld(
    const Arguments& arguments, const std::string& name = "--world",
    const std::function<void(const std::filesystem::path&)>& beforeReading = [](const auto&) {});

}  // namespace voxelforge::cli
