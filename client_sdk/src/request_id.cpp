#include <absl/random/random.h>

#include "voxelforge/client/connection.h"

namespace voxelforge::client {

std::string newRequestId() {
  absl::BitGen random;
  return VoxelForgeCore::formatHash(random()) + VoxelForgeCore::formatHash(random());
}

}  // namespace voxelforge::client
