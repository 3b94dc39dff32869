// Kernels that summarise an array from an Arena. The array is not empty.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "math/range.h"

namespace VoxelForgeCore::detail {

Range rangeOf(std::span<const float> values);

/// The least and the greatest.
std::pair<std::int32_t, std::int32_t> extremesOf(std::span<const std::int32_t> values);

/// Cuts `values` into `rows.size()` equal rows of at most 48, and sets bit i of a row where its
/// value i is negative.
void packSigns(std::span<const float> values, std::span<std::uint64_t> rows);

}  // namespace VoxelForgeCore::detail
