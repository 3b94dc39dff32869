#include "world/presets.h"

#include <array>

namespace VoxelForgeCore::detail {
namespace {

constexpr std::string_view kFlatPlain = R"([
  {"op": "slab_void"},
  {"op": "grid_columns"}
])";

constexpr std::string_view kCrystalChamber = R"([
  {"op": "slab_void", "ceiling": 0.55, "ceiling_roughness": 20, "ceiling_frequency": 0.06, "formations": "pointed"},
  {"op": "grid_columns"}
])";

constexpr std::string_view kMaze = R"([
  {"op": "constant_rock", "material": "sandstone"},
  {"op": "lattice_corridors"},
  {"op": "roughness", "frequency": 0.12},
  {"op": "sdf_carve"}
])";

constexpr std::array kPresets{
    Preset{"flat_plain", "A wide, low cavern on scattered pillars.", kFlatPlain},
    Preset{"crystal_chamber", "A cavern hung with points and grown with crystals.",
           kCrystalChamber},
    Preset{"maze", "Corridors on several levels.", kMaze},
};

}  // namespace

std::span<const Preset> presets() { return kPresets; }

}  // namespace VoxelForgeCore::detail
