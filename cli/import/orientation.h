#pragma once

#include <cstddef>
#include <vector>

#include "cli/import/model.h"

namespace voxelforge::cli {

/// Turns the triangles of each connected surface the same way, which is the way that most of its
/// area already faces. Returns how many edges have only one triangle, and so border a hole.
std::size_t orientConsistently(std::vector<ModelTriangle>& triangles);

}  // namespace voxelforge::cli
