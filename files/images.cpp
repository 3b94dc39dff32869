#include "files/images.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace voxelforge::files {

absl::Status checkImageSize(std::uint64_t width, std::uint64_t height) {
  if (std::min(width, height) >= 2 && std::max(width, height) <= VoxelForgeCore::kMaxMapSide) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("it is ", width, " x ", height,
                                                 " pixels, and a map has from 2 to ",
                                                 VoxelForgeCore::kMaxMapSide, " a side"));
}

}  // namespace voxelforge::files
