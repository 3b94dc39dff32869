// Decodes the images that a world file may name. An error is INVALID_ARGUMENT, and gives the cause.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string_view>

#include "VoxelForgeCore/world_sources.h"

namespace voxelforge::files {

using VoxelForgeCore::ColorImage;
using VoxelForgeCore::HeightImage;

/// Refuses a size that no map may have.
absl::Status checkImageSize(std::uint64_t width, std::uint64_t height);

bool isPng(std::string_view bytes);
/// Of any colour type, if every pixel is grey and opaque. Gamma is ignored: heights are not light.
absl::StatusOr<HeightImage> decodePngHeights(std::string_view bytes);
absl::StatusOr<ColorImage> decodePngColors(std::string_view bytes);

bool isTiff(std::string_view bytes);
/// Of one band. Unsigned integers of 8 or 16 bits, and floats from 0 to 1, keep their scale. Other
/// numbers are stretched, so that the lowest is black and the highest white.
absl::StatusOr<HeightImage> decodeTiffHeights(std::string_view bytes);

/// Little-endian 16-bit numbers with no header. With a `width` of 0 the image is square.
absl::StatusOr<HeightImage> decodeRawHeights(std::string_view bytes, int width);

}  // namespace voxelforge::files
