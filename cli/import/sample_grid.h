#pragma once

#include <cstddef>
#include <glm/vec3.hpp>

namespace voxelforge::cli {

/// Samples at the whole coordinates from 0 up to `counts`, in order with x fastest.
struct SampleGrid {
  std::size_t size() const { return static_cast<std::size_t>(counts.x) * counts.y * counts.z; }
  std::size_t indexOf(const glm::ivec3& sample) const {
    return sample.x + counts.x * (sample.y + static_cast<std::size_t>(counts.y) * sample.z);
  }
  glm::ivec3 sampleAt(std::size_t index) const {
    return {index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y};
  }

  glm::ivec3 counts;
};

}  // namespace voxelforge::cli
