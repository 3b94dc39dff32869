// The shapes of an assembly's features. Each formula serves a sample (float) and a bound (Range).
// Heights are in voxels above the stratum's bottom.
#pragma once

#include "math/range.h"
#include "math/trigonometry.h"
#include "plan/assembly_manifest.h"

namespace VoxelForgeCore::detail {

/// Immutable.
class PlacedFeature {
 public:
  PlacedFeature(const AssemblyFeature& feature, const AssemblyStratum& stratum, bool evenShelves)
      : type(feature.type),
        box(clippedBox(feature, stratum)),
        centreQ(box.centre()),
        halfWidth_(offsetVoxels(centreQ.x, box.low.x)),
        halfLength_(offsetVoxels(centreQ.y, box.low.y)),
        low_(offsetVoxels(box.low.z, stratum.bottomQ)),
        high_(offsetVoxels(box.high.z, stratum.bottomQ)),
        feather_(floatVoxels(feature.featherQ)),
        uphill_(convert<float>(headingOfTurns(feature.headingQ / (360.0 * 256)))),
        evenShelves_(evenShelves) {}

  AssemblyFeature::Type type;
  BoxQ box;
  /// The `x` and `y` below are offsets from this.
  Vec3i centreQ;

  bool coversColumnsOf(const BoxQ& other) const {
    return box.meets(
        {{other.low.x, other.low.y, box.low.z}, {other.high.x, other.high.y, box.low.z}});
  }

  /// From 0 at a cliff's foot to 1 on its plateau. `ragged` is noise from -1 to 1.
  template <typename T>
  T cliffShare(const T& x, const T& y, const T& ragged) const {
    const float faceWidth = greater((high_ - low_) / 3, 2);
    const T uphill = x * uphill_.x + y * uphill_.y + ragged * faceWidth;
    return smoothStep(uphill * (1 / faceWidth) + 0.5f) * fade(x, y, ragged);
  }

  /// How far a cliff lifts ground that lies on its plateau.
  template <typename T>
  T cliffRise(const T& ground, const T& limit) const {
    return lesser(greater(high_ - ground, 0), limit);
  }

  /// A cap, drawn down to the bottom of the box.
  template <typename T>
  T loweredCap(const T& cap, const T& x, const T& y, const T& ragged) const {
    return mix(cap, lesser(cap, low_), fade(x, y, ragged));
  }

  /// An overhang's density. It is never less than the distance, along one axis, to its box.
  template <typename T>
  T shelf(const T& x, const T& y, const T& z) const {
    const float halfThickness = (high_ - low_) / 2;
    const T fromMiddle = magnitude(z - (low_ + halfThickness));
    const T outline = footprint(x, y);
    if (evenShelves_) {
      return greater(outline, fromMiddle - halfThickness);
    }
    return greater(outline, fromMiddle - smoothStep(outline * (-1 / feather_)) * halfThickness);
  }

 private:
  /// Signed distance to the box's outline, with its corners rounded by the feather.
  template <typename T>
  T footprint(const T& x, const T& y) const {
    const T pastX = magnitude(x) - (halfWidth_ - feather_);
    const T pastY = magnitude(y) - (halfLength_ - feather_);
    return root(squared(greater(pastX, 0)) + squared(greater(pastY, 0))) +
           lesser(greater(pastX, pastY), 0) - feather_;
  }

  /// Exactly 0 outside the box, and about 1 a feather inside it.
  template <typename T>
  T fade(const T& x, const T& y, const T& ragged) const {
    return smoothStep(footprint(x, y) * (-1 / feather_) - (ragged + 1.0f) * 0.3f);
  }

  float halfWidth_;
  float halfLength_;
  float low_;
  float high_;
  float feather_;
  Vec3f uphill_;
  bool evenShelves_;
};

}  // namespace VoxelForgeCore::detail
