#pragma once

#include <cstddef>
#include <vector>

namespace voxelforge::test {

/// How many of a seeded sweep's `all` rounds to run. The release build runs every one. A sanitizer
/// makes each ten times slower, and needs only enough of them to reach the code.
constexpr int rounds(int all) {
#ifdef VOXELFORGE_SANITIZED
  return (all + 7) / 8;
#else
  return all;
#endif
}

/// As many of a sweep's cases as `rounds` allows, spread over them all.
template <typename Case>
std::vector<Case> someOf(const std::vector<Case>& all) {
  const auto count = static_cast<std::size_t>(rounds(static_cast<int>(all.size())));
  std::vector<Case> some;
  for (std::size_t index = 0; index < count; ++index) {
    // The offset keeps the steps from following one row of a grid.
    const std::size_t step = all.size() / count;
    some.push_back(all[index * step + index % step]);
  }
  return some;
}

}  // namespace voxelforge::test
