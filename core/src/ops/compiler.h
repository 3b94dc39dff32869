// Turns a world's strata into a Field.
#pragma once

#include <cstdint>
#include <span>

#include "field/field.h"
#include "ops/stratum_spec.h"

namespace VoxelForgeCore::detail {

/// Each stratum runs the author's ops, then the spine, the seal, the passages and the disturbances.
/// Throws InputError if the ops do not fit together. The palette must outlive the field.
Field compileField(std::span<const StratumSpec> strata, std::int64_t seed, float baseDensity,
                   const Palette& palette);

}  // namespace VoxelForgeCore::detail
