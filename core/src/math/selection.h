// Picks some of a block's samples, so that costly work is done for them alone.
#pragma once

#include <cstdint>

#include "math/arena.h"

namespace VoxelForgeCore::detail {

/// The indices below `count` that `isWanted`, in order.
template <typename IsWanted>
std::span<const std::uint32_t> indicesWhere(std::size_t count, Arena& arena, IsWanted isWanted) {
  const auto indices = arena.array<std::uint32_t>(count);
  std::size_t found = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    indices[found] = i;
    found += isWanted(i) ? 1 : 0;
  }
  return indices.first(found);
}

template <typename T>
std::span<std::remove_const_t<T>> picked(std::span<T> values,
                                         std::span<const std::uint32_t> indices, Arena& arena) {
  const auto result = arena.array<std::remove_const_t<T>>(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    result[i] = values[indices[i]];
  }
  return result;
}

}  // namespace VoxelForgeCore::detail
