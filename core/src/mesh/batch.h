// A few vertices' values, laid out for vector arithmetic and small enough for the stack.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {

inline constexpr std::size_t kBatchSize = 128;

template <typename T>
using Batch = std::array<T, kBatchSize>;

struct VectorBatch {
  Batch<float> x;
  Batch<float> y;
  Batch<float> z;

  Vec3f operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }

  void set(std::size_t i, const Vec3f& vector) {
    x[i] = vector.x;
    y[i] = vector.y;
    z[i] = vector.z;
  }
};

/// Calls `visit(first, batch)` for each run of at most kBatchSize values.
template <typename T, typename Visit>
void forEachBatch(std::span<T> values, Visit visit) {
  for (std::size_t first = 0; first < values.size(); first += kBatchSize) {
    visit(first, values.subspan(first, lesser(values.size() - first, kBatchSize)));
  }
}

}  // namespace VoxelForgeCore::detail
