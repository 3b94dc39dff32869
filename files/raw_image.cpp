// Heightmaps with no header, as Unity, Unreal and terrain generators write them.
#include <absl/strings/str_cat.h>

#include <cmath>

#include "files/images.h"

namespace voxelforge::files {
namespace {

/// How much one of the two bytes of each number changes from pixel to pixel, in all.
std::uint64_t variationOfByte(std::string_view bytes, std::size_t which) {
  std::uint64_t sum = 0;
  for (std::size_t index = which + 2; index < bytes.size(); index += 2) {
    sum += std::abs(static_cast<std::uint8_t>(bytes[index]) -
                    static_cast<std::uint8_t>(bytes[index - 2]));
  }
  return sum;
}

}  // namespace

absl::StatusOr<HeightImage> decodeRawHeights(std::string_view bytes, int width) {
  const std::size_t count = bytes.size() / 2;
  const std::size_t side = width > 0 ? width : std::lround(std::sqrt(count));
  if (bytes.empty() || bytes.size() % 2 != 0 ||
      (width > 0 ? count % side != 0 : side * side != count)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "its ", bytes.size(), " bytes are not ",
        width > 0 ? absl::StrCat("whole rows of ", width) : "a square of",
        R"( 16-bit numbers: it is cut short, or needs its width, as in {"path": "a.r16", "width": 1025})"));
  }
  if (absl::Status status = checkImageSize(side, count / side); !status.ok()) {
    return status;
  }
  // If the file is big-endian, the byte read as high is noisy and the one read as low is smooth.
  constexpr std::uint64_t kNoisyStep = 16;
  if (const std::uint64_t high = variationOfByte(bytes, 1);
      high > kNoisyStep * count && high > 4 * variationOfByte(bytes, 0)) {
    return absl::InvalidArgumentError(
        "it seems to be big-endian: export it with little-endian (Windows) byte order");
  }
  HeightImage image{static_cast<int>(side), static_cast<int>(count / side),
                    std::vector<std::uint16_t>(count)};
  for (std::size_t index = 0; index < count; ++index) {
    image.pixels[index] =
        static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[2 * index]) |
                                   static_cast<std::uint8_t>(bytes[2 * index + 1]) << 8);
  }
  return image;
}

}  // namespace voxelforge::files
