// Enough of HLSL to run the plugin's shader includes as C++, one pixel at a time. HLSL functions
// are not inline, so only one file may include this.
#pragma once

#include <cmath>
#include <functional>
#include <glm/glm.hpp>

namespace voxelforge::test::hlsl {

// NOLINTBEGIN(readability-identifier-naming): these are HLSL's names.
using float2 = glm::vec2;
using float3 = glm::vec3;
using float4 = glm::vec4;
using glm::max;
using std::abs;
using std::cos;
using std::sqrt;

inline float frac(float value) { return glm::fract(value); }
inline float2 ddx(const float2& /*value*/) { return {}; }
inline float2 ddy(const float2& /*value*/) { return {}; }

struct SamplerState {};

struct Texture2DArray {
  float4 SampleGrad(SamplerState /*sampler*/, float3 at, float2 /*dx*/, float2 /*dy*/) const {
    return texel(at);
  }

  /// Takes u, v and the slice.
  std::function<float4(float3)> texel;
};
// NOLINTEND(readability-identifier-naming)

#define BRANCH
#define UNROLL
#include "unreal_client/VoxelForge/Shaders/VoxelForge.ush"
#include "unreal_client/VoxelForge/Shaders/VoxelForgeWater.ush"

}  // namespace voxelforge::test::hlsl
