// The archetypes, as data.
#pragma once

#include <span>
#include <string_view>

namespace VoxelForgeCore::detail {

struct Preset {
  std::string_view name;
  std::string_view summary;
  /// A JSON list of ops. It names materials by the built-in palette.
  std::string_view ops;
  /// As a share of the stratum's height; negative for a dry one.
  double waterLevel = -1;
};

std::span<const Preset> presets();

}  // namespace VoxelForgeCore::detail
