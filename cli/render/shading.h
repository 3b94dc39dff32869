#pragma once

#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/snapshot.h"
#include "cli/render/camera.h"
#include "cli/render/image.h"
#include "cli/source/display.h"

namespace voxelforge::cli {

/// Lights, air and water. The defaults are those of a cave.
struct Atmosphere {
  /// A light at the camera, and how far it carries.
  Light lamp{1.15f, 1.03f, 0.86f};
  double lampReachVoxels = 55;
  /// Ambient light on surfaces that face up, and down.
  Light fromAbove{0.24f, 0.28f, 0.38f};
  Light fromBelow{0.2f, 0.19f, 0.2f};
  /// A light from one direction.
  Light sun{0.75f, 0.75f, 0.78f};
  Vector towardSun{0.48, -0.36, 0.8};
  /// Where the sun casts shadows.
  std::optional<VoxelForgeCore::VoxelBox> shadowRegion;
  /// What is seen level with the camera and straight up. The first is also the colour of fog.
  Light horizon{0.035f, 0.05f, 0.08f};
  Light zenith{0.035f, 0.05f, 0.08f};
  /// Fog hides 63% of what lies this far away.
  double fogVoxels = 420;
};

struct Scene {
  /// A tile of the rock has its material weights, or else is drawn in its vertices' colours.
  DisplayedArea tiles;
  std::span<const VoxelForgeCore::Material> palette;
  /// Says which places are under water. Without it, only what lies behind a water surface counts as
  /// under water.
  std::optional<VoxelForgeCore::ResolvedWorldSnapshot> world;
  Atmosphere atmosphere;
  /// Only what lies in this box is drawn, and the lower parts are dimmed.
  std::optional<VoxelForgeCore::VoxelBox> cutAway;
};

/// The scene as the camera sees it, with four samples for each pixel.
Image shade(const Scene& scene, const Camera& camera, int threads);

}  // namespace voxelforge::cli
