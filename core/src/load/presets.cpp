#include "load/presets.h"

#include <array>

namespace VoxelForgeCore::detail {
namespace {

// The pits and chimneys stand outside the warp, so they are upright, yet they join the same sdf.
constexpr std::string_view kTunnelNetwork = R"([
  {"op": "vertical_scale", "ops": [
    {"op": "constant_rock", "material": "limestone"},
    {"op": "warp", "ops": [{"op": "room_graph", "probability": 0.45, "height_ratio": 0.5}]},
    {"op": "pits", "probability": 0.15},
    {"op": "chimneys", "probability": 0.3},
    {"op": "sdf_carve", "blend": 4},
    {"op": "roughness", "space": "density", "frequency": 0.07},
    {"op": "cave_terrace", "pool_weight": 1, "hardness": 0.7},
    {"op": "cave_layer_lines", "spacing": 7, "depth": 0.5},
    {"op": "cave_ribbing", "pool_weight": 0.5, "spacing": 5, "depth": 0.9},
    {"op": "cave_shelf", "strength": 0.4},
    {"op": "cave_wall_cliff", "pool_weight": 0.5},
    {"op": "scallop", "pool_weight": 1},
    {"op": "arches", "pool_weight": 1, "probability": 0.5, "slots": 2},
    {"op": "room_columns", "probability": 0.4},
    {"op": "domes", "probability": 0.3},
    {"op": "pinches", "pool_weight": 0.5, "probability": 0.3},
    {"op": "floor_bias"},
    {"op": "worms", "threshold": 0.16, "strength": 15, "vertical_ratio": 1.5},
    {"op": "material_layer", "material": "gravel", "repeat": 21, "thickness": 4, "waviness": 10},
    {"op": "material_vein", "id": "iron", "material": "iron_ore"},
    {"op": "material_vein", "id": "gold", "material": "gold_ore", "radius": 1.5, "abundance": 0.25, "top": 0.5},
    {"op": "material_slope", "material": "clay", "max_angle": 28}
  ]}
])";

constexpr std::string_view kFlatPlain = R"([
  {"op": "slab_void", "swell": 14},
  {"op": "grid_columns", "probability": 0.14, "fillet": 10},
  {"op": "material_layer", "material": "gravel", "repeat": 17, "thickness": 6},
  {"op": "material_vein", "material": "coal_ore"},
  {"op": "material_slope", "material": "sand", "max_angle": 40},
  {"op": "mask", "frequency": 0.014, "ops": [
    {"op": "material_layer", "id": "moss", "material": "moss", "depth": 3, "top": 0.4}
  ]}
])";

constexpr std::string_view kCrystalChamber = R"([
  {"op": "constant_rock", "material": "basalt"},
  {"op": "slab_void", "ceiling": 0.55, "ceiling_roughness": 20, "ceiling_frequency": 0.06,
   "formations": "pointed", "floor_roughness": 7, "floor_frequency": 0.025, "swell": 20},
  {"op": "grid_columns"},
  {"op": "material_layer", "material": "slate", "repeat": 19, "thickness": 8},
  {"op": "material_vein", "material": "crystal", "abundance": 0.6, "radius": 3},
  {"op": "crystals"}
])";

constexpr std::string_view kMaze = R"([
  {"op": "constant_rock", "material": "sandstone"},
  {"op": "lattice_corridors", "jitter": 0.25},
  {"op": "roughness", "frequency": 0.12},
  {"op": "sdf_carve"},
  {"op": "material_layer", "material": "clay", "repeat": 11, "thickness": 3},
  {"op": "material_slope", "material": "sand", "max_angle": 30},
  {"op": "material_vein", "material": "copper_ore", "abundance": 0.3}
])";

constexpr std::string_view kSurfaceWorld = R"([
  {"op": "heightfield", "ops": [
    {"op": "structural_height", "base": 0.25, "elevation_range": 130, "continent_frequency": 0.003,
     "mountain_frequency": 0.003, "detail": 1.5, "warp_frequency": 0.005},
    {"op": "biomes", "cell_size": 420, "warp_strength": 130, "warp_frequency": 0.003,
     "relief_frequency": 0.0012, "moisture_frequency": 0.0014, "ops": [
      {"op": "biome", "id": "meadow", "relief": 0.25, "moisture": 0.6, "ops": [
        {"op": "height_stretch", "id": "lowlands", "factor": 0.8, "pivot": 0.27, "lift": -4}
      ]},
      {"op": "biome", "id": "highlands", "relief": 0.8, "moisture": 0.6, "ops": [
        {"op": "height_stretch", "id": "peaks", "factor": 2.1, "pivot": 0.27, "lift": 10},
        {"op": "height_slope_cliff"}
      ]},
      {"op": "biome", "id": "badlands", "relief": 0.5, "moisture": 0.1, "ops": [
        {"op": "height_stretch", "id": "mesas", "factor": 1.6, "pivot": 0.27, "lift": 6},
        {"op": "height_terrace", "hardness": 0.8, "strength": 1},
        {"op": "height_layer_lines"}
      ]}
    ]},
    {"op": "height_beach", "width": 3}
  ]},
  {"op": "terrain_overhang", "min_slope": 0.55, "height": 14},
  {"op": "material_slope", "id": "turf", "material": "grass", "max_angle": 42},
  {"op": "material_biome", "material": "sandstone", "biome": "badlands", "depth": 24},
  {"op": "mask", "by": "biome", "biome": "badlands", "ops": [
    {"op": "material_layer", "id": "beds", "material": "clay", "repeat": 9, "thickness": 3, "depth": 24}
  ]},
  {"op": "material_layer", "id": "shore", "material": "sand", "top": 0.274, "depth": 4, "waviness": 1},
  {"op": "material_slope", "id": "snow", "material": "snow", "max_angle": 50, "bottom": 0.6, "waviness": 20},
  {"op": "material_vein", "material": "coal_ore", "top": 0.22},
  {"op": "sky_cap", "swell": 14, "ridges": 20, "warp_strength": 24, "ridge_frequency": 0.012}
])";

constexpr std::string_view kVerticalShafts = R"([
  {"op": "constant_rock", "material": "slate"},
  {"op": "shaft_columns", "min_radius": 10, "max_radius": 17},
  {"op": "roughness", "id": "bulges", "strength": 5, "frequency": 0.022, "octaves": 1},
  {"op": "shaft_connectors", "radius": 7, "blend": 8},
  {"op": "roughness", "frequency": 0.11, "noise": "mixed", "vertical_ratio": 0.4},
  {"op": "sdf_carve"},
  {"op": "shaft_ledges", "twist": 0.3},
  {"op": "cave_layer_lines", "spacing": 9, "depth": 0.6},
  {"op": "material_layer", "material": "basalt", "repeat": 19, "thickness": 6},
  {"op": "material_vein", "material": "copper_ore"}
])";

constexpr std::string_view kFloatingIslands = R"([
  {"op": "constant_void"},
  {"op": "warp", "level": true, "strength": 12.6, "frequency": 0.025, "octaves": 3, "ops": [
    {"op": "island_blobs", "root_depth": 1.3}
  ]},
  {"op": "roughness", "strength": 3, "frequency": 0.08, "octaves": 4},
  {"op": "sdf_fill", "blend": 3},
  {"op": "material_layer", "material": "gravel", "repeat": 13, "thickness": 5},
  {"op": "material_vein", "material": "gold_ore", "abundance": 0.3, "radius": 2},
  {"op": "material_slope", "id": "earth", "material": "soil", "max_angle": 112, "depth": 5},
  {"op": "material_slope", "id": "turf", "material": "grass", "max_angle": 55}
])";

constexpr std::array kPresets{
    Preset{"tunnel_network", "Rooms joined by winding tunnels.", kTunnelNetwork},
    Preset{"underwater", "The same caves, flooded.", kTunnelNetwork, 0.9},
    Preset{"flat_plain", "A wide, low cavern on scattered pillars.", kFlatPlain},
    Preset{"crystal_chamber", "A cavern hung with points and grown with crystals.",
           kCrystalChamber},
    Preset{"maze", "Corridors on several levels.", kMaze},
    Preset{"surface_world", "Meadows, highlands and badlands around lakes.", kSurfaceWorld, 0.27},
    Preset{"vertical_shafts", "Deep shafts with ledges, joined by level tunnels.", kVerticalShafts},
    Preset{"floating_islands", "Islands with roots, adrift in open air.", kFloatingIslands},
};

}  // namespace

std::span<const Preset> presets() { return kPresets; }

}  // namespace VoxelForgeCore::detail
