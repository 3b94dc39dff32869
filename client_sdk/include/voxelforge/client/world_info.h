// What a server says about itself and its world.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/snapshot.h"

namespace voxelforge::client {

struct WorldInfo {
  /// The newest version that both sides know.
  std::uint32_t protocolVersion{};
  /// All of the server's, such as "tile.compact".
  std::vector<std::string> features;
  /// The server's release, for people to read.
  std::string serverVersion;
  VoxelForgeCore::WorldIdentity identity;
  /// The end of the log when the server was asked.
  VoxelForgeCore::LogCursor head;
  VoxelForgeCore::WorldConfiguration configuration;
};

}  // namespace voxelforge::client
