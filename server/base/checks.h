// Checks on what clients send. Each gives INVALID_ARGUMENT with the field's name and its range.
#pragma once

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

#include <cstdint>
#include <span>
#include <type_traits>

#include "VoxelForgeCore/geometry.h"

namespace voxelforge::server {

/// Refuses NaN too.
template <typename Number>
absl::Status checkRange(absl::string_view field, Number value, std::type_identity_t<Number> lowest,
                        std::type_identity_t<Number> highest) {
  if (value >= lowest && value <= highest) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(field, ": must be from ", lowest, " to ", highest, ", not ", value));
}

/// For a limit that is a setting.
template <typename Number>
absl::Status checkLimit(absl::string_view field, Number value, std::int64_t limit) {
  if (static_cast<double>(value) <= static_cast<double>(limit)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(field, ": this server's limit is ", limit, ", and this is ", value));
}

inline absl::Status checkPosition(absl::string_view field, const VoxelForgeCore::Vec3d& position) {
  if (VoxelForgeCore::isInWorld(position)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(field, ": each coordinate must be a number within ",
                   VoxelForgeCore::kCoordinateLimitVoxels, " voxels of zero"));
}

inline absl::Status checkBox(absl::string_view field, const VoxelForgeCore::VoxelBox& box) {
  absl::Status status = checkPosition(absl::StrCat(field, ".low"), box.low);
  status.Update(checkPosition(absl::StrCat(field, ".high"), box.high));
  if (box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z) {
    status.Update(absl::InvalidArgumentError(absl::StrCat(field, ": low must not be above high")));
  }
  return status;
}

inline absl::Status checkPositions(absl::string_view field,
                                   std::span<const VoxelForgeCore::Vec3d> positions) {
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (!VoxelForgeCore::isInWorld(positions[index])) {
      return checkPosition(absl::StrCat(field, "[", index, "]"), positions[index]);
    }
  }
  return absl::OkStatus();
}

}  // namespace voxelforge::server
