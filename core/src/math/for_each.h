// The loop that ops write their per-sample arithmetic in.
#pragma once

#include <cstddef>

namespace VoxelForgeCore::detail {

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define VOXELFORGE_WIDE_LOOPS 1
#endif

#if defined(__clang__)
#define VOXELFORGE_INDEPENDENT_ITERATIONS
#elif defined(__GNUC__)
#define VOXELFORGE_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define VOXELFORGE_INDEPENDENT_ITERATIONS __pragma(loop(ivdep))
#endif

/// The width of the vectors that Highway has chosen, in floats.
std::size_t vectorLanes();

#ifdef VOXELFORGE_WIDE_LOOPS
template <typename Body>
[[gnu::target("avx2"), gnu::flatten]] void forEachAvx2(std::size_t count, Body body) {
  VOXELFORGE_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < count; ++i) {
    body(i);
  }
}

template <typename Body>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten]] void forEachAvx512(
    std::size_t count, Body body) {
  VOXELFORGE_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < count; ++i) {
    body(i);
  }
}
#endif

/// Calls `body(i)` for each index below `count`; no call may depend on another. The compiler
/// vectorises the loop when the body has no branches and captures by value. Vector width cannot
/// change a result, since every operation rounds as IEEE 754 says and none is fused.
template <typename Body>
void forEach(std::size_t count, Body body) {
#ifdef VOXELFORGE_WIDE_LOOPS
  if (const std::size_t lanes = count >= 8 ? vectorLanes() : 0; lanes >= 8) {
    return lanes >= 16 ? forEachAvx512(count, body) : forEachAvx2(count, body);
  }
#endif
  VOXELFORGE_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < count; ++i) {
    body(i);
  }
}

}  // namespace VoxelForgeCore::detail
