// The distance to each kind of Shape, over a block of points.
#include "math/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/shape_kernels.cpp"
#include <hwy/foreach_target.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace VoxelForgeCore::detail::HWY_NAMESPACE {

struct CapsuleDistance {
  explicit CapsuleDistance(const Shape& capsule)
      : shape(capsule),
        perSquaredLength(capsule.size == Vec3f{} ? 0 : 1 / dot(capsule.size, capsule.size)) {}

  HWY_INLINE Floats operator()(Floats x, Floats y, Floats z) const {
    const Floats projected =
        x * splat(shape.size.x) + y * splat(shape.size.y) + z * splat(shape.size.z);
    const Floats along =
        lesserOf(greaterOf(projected * splat(perSquaredLength), splat(0)), splat(1));
    return hn::Sqrt(squaredLength(x - along * splat(shape.size.x), y - along * splat(shape.size.y),
                                  z - along * splat(shape.size.z))) -
           mixOf(splat(shape.radius), splat(shape.endRadius), along);
  }

  Shape shape;
  float perSquaredLength;
};

/// How far the scaled length is from 1, divided by that length's gradient.
struct EllipsoidDistance {
  HWY_INLINE Floats operator()(Floats x, Floats y, Floats z) const {
    const Vec3f inverse{1 / shape.size.x, 1 / shape.size.y, 1 / shape.size.z};
    const Floats u = (x * splat(shape.heading.x) + y * splat(shape.heading.y)) * splat(inverse.x);
    const Floats v = (y * splat(shape.heading.x) - x * splat(shape.heading.y)) * splat(inverse.y);
    // The nudge is far below a position's resolution, and keeps the very centre from being 0 / 0.
    const Floats w = (hn::Abs(z) + splat(1e-5f)) * splat(inverse.z);
    const Floats level = squaredLength(u, v, w);
    const Floats slope =
        squaredLength(u * splat(inverse.x), v * splat(inverse.y), w * splat(inverse.z));
    return (level - hn::Sqrt(level)) / hn::Sqrt(slope);
  }

  Shape shape;
};

struct RoundedBoxDistance {
  HWY_INLINE Floats operator()(Floats x, Floats y, Floats z) const {
    const Floats zero = splat(0);
    const Floats u = hn::Abs(x * splat(shape.heading.x) + y * splat(shape.heading.y)) -
                     splat(shape.size.x - shape.radius);
    const Floats v = hn::Abs(y * splat(shape.heading.x) - x * splat(shape.heading.y)) -
                     splat(shape.size.y - shape.radius);
    const Floats w = hn::Abs(z) - splat(shape.size.z - shape.radius);
    return hn::Sqrt(squaredLength(greaterOf(u, zero), greaterOf(v, zero), greaterOf(w, zero))) +
           lesserOf(greaterOf(u, greaterOf(v, w)), zero) - splat(shape.radius);
  }

  Shape shape;
};

HWY_INLINE Floats offsetsFrom(std::int32_t originQ, const std::int32_t* coordinates) {
  return hn::ConvertTo(kFloats, load(coordinates) - hn::Set(kInts, originQ)) * splat(kVoxelsPerQ);
}

template <typename Distance>
void joinWith(const Distance distanceTo, const Points& points, float blend, const Runs* runs,
              std::span<float> distances) {
  const Vec3i origin = distanceTo.shape.originQ;
  const Floats rounding = splat(blend > 0 ? 1 / (6 * blend * blend) : 0);
  const std::int32_t* const x = points.x.data();
  const std::int32_t* const y = points.y.data();
  const std::int32_t* const z = points.z.data();
  const std::size_t count = runs != nullptr ? runs->size() * kMaxLanes : distances.size();
  for (std::size_t done = 0; done < count; done += laneCount()) {
    const std::size_t i = runs != nullptr ? (*runs)[done / kMaxLanes] + done % kMaxLanes : done;
    const Floats before = load(distances.data() + i);
    const Floats own = distanceTo(offsetsFrom(origin.x, x + i), offsetsFrom(origin.y, y + i),
                                  offsetsFrom(origin.z, z + i));
    const Floats overlap = greaterOf(splat(blend) - hn::Abs(before - own), splat(0));
    store(lesserOf(before, own) - overlap * overlap * overlap * rounding, distances.data() + i);
  }
}

/// Null `runs` means all.
void joinShape(const Shape& shape, const Points& points, float blend, const Runs* runs,
               std::span<float> distances) {
  switch (shape.kind) {
    case Shape::Kind::capsule:
      return joinWith(CapsuleDistance(shape), points, blend, runs, distances);
    case Shape::Kind::ellipsoid:
      return joinWith(EllipsoidDistance{shape}, points, blend, runs, distances);
    case Shape::Kind::roundedBox:
      return joinWith(RoundedBoxDistance{shape}, points, blend, runs, distances);
  }
}

}  // namespace VoxelForgeCore::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace VoxelForgeCore::detail {

HWY_EXPORT(joinShape);

void Shape::joinInto(std::span<float> distances, const Points& points, float blend) const {
  HWY_DYNAMIC_DISPATCH(joinShape)(*this, points, blend, nullptr, distances);
}

void Shape::joinInto(std::span<float> distances, const Points& points, float blend,
                     Runs runs) const {
  HWY_DYNAMIC_DISPATCH(joinShape)(*this, points, blend, &runs, distances);
}

}  // namespace VoxelForgeCore::detail
#endif
