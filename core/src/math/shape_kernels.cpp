// The distance to each kind of Shape, over a block of points.
#include "math/shape.h"

#include <array>

#include "math/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/shape_kernels.cpp"
#include <hwy/foreach_target.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace VoxelForgeCore::detail::HWY_NAMESPACE {

/// What a distance is finished from, once only its square roots are left to take.
struct Terms {
  Floats first;
  Floats second;
};

struct CapsuleDistance {
  explicit CapsuleDistance(const Shape& capsule)
      : shape(capsule),
        perSquaredLength(capsule.size == Vec3f{} ? 0 : 1 / dot(capsule.size, capsule.size)) {}

  HWY_INLINE Terms termsAt(Floats x, Floats y, Floats z) const {
    const Floats projected =
        x * splat(shape.size.x) + y * splat(shape.size.y) + z * splat(shape.size.z);
    const Floats along =
        lesserOf(greaterOf(projected * splat(perSquaredLength), splat(0)), splat(1));
    return {squaredLength(x - along * splat(shape.size.x), y - along * splat(shape.size.y),
                          z - along * splat(shape.size.z)),
            mixOf(splat(shape.radius), splat(shape.endRadius), along)};
  }

  static HWY_INLINE Floats finish(Floats square, Floats radius) {
    return hn::Sqrt(square) - radius;
  }

  Shape shape;
  float perSquaredLength;
};

/// How far the scaled length is from 1, divided by that length's gradient.
struct EllipsoidDistance {
  HWY_INLINE Terms termsAt(Floats x, Floats y, Floats z) const {
    const Vec3f inverse{1 / shape.size.x, 1 / shape.size.y, 1 / shape.size.z};
    const Floats u = (x * splat(shape.heading.x) + y * splat(shape.heading.y)) * splat(inverse.x);
    const Floats v = (y * splat(shape.heading.x) - x * splat(shape.heading.y)) * splat(inverse.y);
    // The nudge is far below a position's resolution, and keeps the very centre from being 0 / 0.
    const Floats w = (hn::Abs(z) + splat(1e-5f)) * splat(inverse.z);
    return {squaredLength(u, v, w),
            squaredLength(u * splat(inverse.x), v * splat(inverse.y), w * splat(inverse.z))};
  }

  static HWY_INLINE Floats finish(Floats level, Floats slope) {
    return (level - hn::Sqrt(level)) / hn::Sqrt(slope);
  }

  Shape shape;
};

struct RoundedBoxDistance {
  HWY_INLINE Terms termsAt(Floats x, Floats y, Floats z) const {
    const Floats zero = splat(0);
    const Floats u = hn::Abs(x * splat(shape.heading.x) + y * splat(shape.heading.y)) -
                     splat(shape.size.x - shape.radius);
    const Floats v = hn::Abs(y * splat(shape.heading.x) - x * splat(shape.heading.y)) -
                     splat(shape.size.y - shape.radius);
    const Floats w = hn::Abs(z) - splat(shape.size.z - shape.radius);
    return {squaredLength(greaterOf(u, zero), greaterOf(v, zero), greaterOf(w, zero)),
            lesserOf(greaterOf(u, greaterOf(v, w)), zero)};
  }

  HWY_INLINE Floats finish(Floats outsideSquared, Floats inside) const {
    return hn::Sqrt(outsideSquared) + inside - splat(shape.radius);
  }

  Shape shape;
};

HWY_INLINE Floats offsetsFrom(std::int32_t originQ, const std::int32_t* coordinates) {
  return hn::ConvertTo(kFloats, load(coordinates) - hn::Set(kInts, originQ)) * splat(kVoxelsPerQ);
}

/// The work is split into three short loops, whose iterations the processor can overlap. One loop
/// would be a single long chain of results, each waiting for the last.
template <typename Distance>
void joinWith(const Distance distance, const Points& points, float blend, const Runs* runs,
              std::span<float> distances) {
  constexpr std::size_t kBatchSize = 256;
  const Vec3i origin = distance.shape.originQ;
  const Floats rounding = splat(blend > 0 ? 1 / (6 * blend * blend) : 0);
  const std::int32_t* const x = points.x.data();
  const std::int32_t* const y = points.y.data();
  const std::int32_t* const z = points.z.data();
  const std::int32_t* const starts = runs != nullptr ? runs->data() : nullptr;
  const std::size_t count = runs != nullptr ? runs->size() * kMaxLanes : distances.size();
  HWY_ALIGN std::array<float, kBatchSize> first;
  HWY_ALIGN std::array<float, kBatchSize> second;
  for (std::size_t done = 0; done < count; done += kBatchSize) {
    const std::size_t size = lesser(count - done, kBatchSize);
    const auto pointOf = [=](std::size_t i) {
      return starts != nullptr ? starts[(done + i) / kMaxLanes] + i % kMaxLanes : done + i;
    };
    for (std::size_t i = 0; i < size; i += laneCount()) {
      const std::size_t point = pointOf(i);
      const Terms terms =
          distance.termsAt(offsetsFrom(origin.x, x + point), offsetsFrom(origin.y, y + point),
                           offsetsFrom(origin.z, z + point));
      store(terms.first, &first[i]);
      store(terms.second, &second[i]);
    }
    for (std::size_t i = 0; i < size; i += laneCount()) {
      store(distance.finish(load(&first[i]), load(&second[i])), &first[i]);
    }
    for (std::size_t i = 0; i < size; i += laneCount()) {
      float* const joined = distances.data() + pointOf(i);
      const Floats before = load(joined);
      const Floats own = load(&first[i]);
      const Floats overlap = greaterOf(splat(blend) - hn::Abs(before - own), splat(0));
      store(lesserOf(before, own) - overlap * overlap * overlap * rounding, joined);
    }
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
