// Sine and cosine from plain arithmetic, since libm's differ between platforms.
#pragma once

#include <cstdint>

#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// `std::floor` for magnitudes under 2^31, in a form that every target vectorises.
constexpr float roundDown(float value) {
  const auto truncated = static_cast<float>(static_cast<std::int32_t>(value));
  return truncated - (truncated > value ? 1.0f : 0.0f);
}

/// The sine of an angle in turns, to within 4e-6.
constexpr float sineOfTurns(float turns) {
  const float centred = turns - roundDown(turns + 0.5f);
  const float folded = greater(lesser(centred, 0.5f - centred), -0.5f - centred);
  const float angle = folded * 6.2831853f;
  const float square = angle * angle;
  const float tail = 1.0f / 120 + square * (-1.0f / 5040 + square * (1.0f / 362880));
  return clampTo(angle * (1 + square * (-1.0f / 6 + square * tail)), -1, 1);
}

constexpr float cosineOfTurns(float turns) { return sineOfTurns(turns + 0.25f); }

/// The level unit vector at an angle in turns from the x axis.
constexpr Vec3d headingOfTurns(double turns) {
  return {cosineOfTurns(static_cast<float>(turns)), sineOfTurns(static_cast<float>(turns)), 0};
}

}  // namespace VoxelForgeCore::detail
