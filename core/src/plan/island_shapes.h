// The shapes of islands and connectors. Each formula serves a sample (float) and a bound (Range).
// Offsets are in voxels from a shape's `originQ`, and noise runs from -1 to 1.
#pragma once

#include <array>

#include "VoxelForgeCore/floating_islands.h"
#include "math/range.h"

namespace VoxelForgeCore::detail {

/// The geometry version that brought lobed roots, oblique bands and arches.
inline constexpr std::int32_t kRootedGeometry = 2;
/// The geometry version that dropped the lower seal.
inline constexpr std::int32_t kOpenBelowGeometry = 3;

inline constexpr float kIslandDensityLimit = kIslandDensityLimitSubvoxels * kVoxelsPerQ;
/// Undersides are steep, so a height under one is scaled by this to approach a distance.
inline constexpr float kUndersideScale = 0.5f;

/// A shape whose density is over this changes no bit, even through blending.
inline float shapeReach(const FloatingIslandRecipeV1& recipe) {
  return kIslandDensityLimit + floatVoxels(recipe.blendSubvoxels);
}

/// How far from an island's centre its rock can reach, and its connectors stay level.
double rimDistance(const FloatingIslandRecipeV1& recipe, const FloatingIslandV1& island);

/// The part of a shape that does not depend on z.
template <typename T>
struct ShapeColumn {
  /// Negative inside the outline.
  T side;
  /// Heights of the upper and lower faces.
  T top;
  T bottom;
};

/// Roughness moves the sides and the underside. The top stays smooth to walk on.
template <typename T>
T shapeDensity(const ShapeColumn<T>& column, const T& z, const T& roughness) {
  constexpr float kRimRounding = 1.5f;
  const T body = greater(column.side, (column.bottom - z) * kUndersideScale) + roughness;
  return smoothGreater(body, z - column.top, kRimRounding);
}

class IslandShape {
 public:
  IslandShape(const FloatingIslandRecipeV1& recipe, const FloatingIslandV1& island);

  /// The middle of its top.
  Vec3i originQ;
  /// Outside this its density is over `shapeReach`.
  BoxQ bounds;
  float roughness;

  template <typename T>
  ShapeColumn<T> column(const T& x, const T& y, const T& contourNoise) const {
    // The warp fades toward the middle, so that the root's tip stays where the manifest says.
    const T plain = root(squared(x) + squared(y));
    const T warped = plain - contourNoise * lesser(plain * (1 / radius_), 1) * warp_;
    T depth = depthOf(skirt_, warped);
    for (const Lobe& lobe : lobes_) {
      depth = greater(depth, depthOf(lobe, root(squared(x - lobe.x) + squared(y - lobe.y))));
    }
    const T shoulder = clampTo((warped - levelRadius_) * (1 / (radius_ - levelRadius_)), 0, 1);
    return {warped - radius_, -(squared(shoulder) * droop_), -(depth + crust_)};
  }

 private:
  /// A hanging cone of rock.
  struct Lobe {
    float x = 0;
    float y = 0;
    float radius = 1;
    float depth = 0;
    float taper = 0;
  };

  template <typename T>
  static T depthOf(const Lobe& lobe, const T& distance) {
    const T inward = clampTo(1 - distance * (1 / lobe.radius), 0, 1);
    return ((1 - squared(1 - inward)) * (1 - lobe.taper) + squared(inward) * lobe.taper) *
           lobe.depth;
  }

  float radius_;
  float levelRadius_;
  float warp_;
  float droop_;
  float crust_;
  /// Follows the warped outline.
  Lobe skirt_;
  /// The main root, and those around it. Geometry 1 leaves them without depth.
  std::array<Lobe, 7> lobes_;
};

/// A deck from one island's centre to another's: level over both, and a ramp between their rims.
class ConnectorShape {
 public:
  ConnectorShape(const FloatingIslandRecipeV1& recipe, const FloatingIslandV1& from,
                 const FloatingIslandV1& to);

  Vec3i originQ;
  BoxQ bounds;
  float roughness;

  /// The deck's surface at the foot and at the head of the ramp, in voxels.
  std::array<Vec3d, 2> rampEnds() const;

  template <typename T>
  ShapeColumn<T> column(const T& x, const T& y, const T& /*contourNoise*/) const {
    const T along = x * heading_.x + y * heading_.y;
    const T across = y * heading_.x - x * heading_.y;
    const T ramp = clampTo((along - rampStart_) * (1 / rampLength_), 0, 1);
    const T deck = ramp * rise_;
    return {greater(magnitude(across) - halfWidth_, greater(-along, along - length_)), deck,
            deck - squared(ramp * 2 - 1.0f) * arch_ - thickness_};
  }

 private:
  Vec3f heading_;
  float length_;
  float rampStart_;
  float rampLength_;
  float rise_;
  float halfWidth_;
  float thickness_;
  float arch_;
};

}  // namespace VoxelForgeCore::detail
