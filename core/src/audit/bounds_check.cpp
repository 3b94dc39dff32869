#include "audit/bounds_check.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr int kCorners = 8;
constexpr int kSamplesPerBox = 24;

bool escapes(std::int32_t densityQ, const DensityInterval& interval) {
  return interval.known && (densityQ < interval.lowQ || densityQ > interval.highQ);
}

Vec3i cornerOf(const BoxQ& box, int corner) {
  return {(corner & 1) != 0 ? box.high.x : box.low.x, (corner & 2) != 0 ? box.high.y : box.low.y,
          (corner & 4) != 0 ? box.high.z : box.low.z};
}

}  // namespace

Vec3i randomPointIn(const BoxQ& box, Random& random) {
  const Vec3i size = box.size();
  return box.low +
         Vec3i{random.below(size.x + 1), random.below(size.y + 1), random.below(size.z + 1)};
}

BoxQ randomBoxAround(const Vec3i& centreQ, Random& random) {
  const int reachQ = 64 << random.below(8);
  return BoxQ::at(centreQ).grown(
      {random.below(reachQ), random.below(reachQ), random.below(reachQ)});
}

BoundsAudit checkBounds(const std::vector<BoxQ>& boxes, const BoundsClaims& claims,
                        Random& random) {
  BoundsAudit audit;
  for (const BoxQ& box : boxes) {
    const DensityInterval interval = claims.interval(box);
    const DensityInterval control = claims.control(box);
    if (!interval.known && !control.known) {
      continue;
    }
    audit.boxes += interval.known ? 1 : 0;
    audit.samples += interval.known ? kSamplesPerBox : 0;
    for (int sample = 0; sample < kSamplesPerBox; ++sample) {
      const Vec3i positionQ =
          sample < kCorners ? cornerOf(box, sample) : randomPointIn(box, random);
      const std::int32_t densityQ = claims.density(positionQ);
      audit.controlRejected = audit.controlRejected || escapes(densityQ, control);
      if (!audit.escapeQ && escapes(densityQ, interval)) {
        audit.escapeQ = positionQ;
      }
    }
  }
  return audit;
}

}  // namespace VoxelForgeCore::detail
