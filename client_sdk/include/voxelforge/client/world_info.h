// What a server says about itself and its world.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/snapshot.h"

namespace voxelforge::client {

/// What the server lets the caller do. docs/access.md lists the scopes and the limits.
struct Access {
  bool allows(std::string_view scope) const {
    return std::ranges::find(scopes, scope) != scopes.end();
  }

  /// Those of `limits` that concern brushes.
  VoxelForgeCore::BrushLimits brushLimits() const {
    VoxelForgeCore::BrushLimits own;
    if (limits.contains("max-brushes") && limits.contains("max-brush-extent")) {
      own = {static_cast<std::size_t>(limits.at("max-brushes")), limits.at("max-brush-extent")};
    }
    return own;
  }

  VoxelForgeCore::MiningRights miningRights() const { return {maxPower, allows("any_material")}; }

  /// From the token. Empty on a server that asks for none.
  std::string author;
  std::vector<std::string> scopes;
  /// When the token expires, since the Unix epoch; and how long that was after the server answered.
  std::optional<std::int64_t> expiryMicroseconds;
  std::optional<std::chrono::milliseconds> timeLeft;
  /// By the name of their setting.
  std::map<std::string, double> limits;
  /// The closed box in which the token may edit, query and put viewpoints. By default, anywhere.
  std::optional<VoxelForgeCore::VoxelBox> area;
  /// The most power that its edits have.
  std::optional<double> maxPower;
};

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
  Access access;
  /// The last entry that changed the world file, which is a revision or a rollback; 0 if none has.
  std::uint64_t revisedAt{};
  /// Of the world file that is in force. The identity keeps the first.
  std::uint64_t fingerprint{};
};

/// The parts of a WorldInfo that a revision changes.
struct RevisedWorld {
  std::uint64_t revisedAt{};
  std::uint64_t fingerprint{};
  VoxelForgeCore::WorldConfiguration configuration;
};

}  // namespace voxelforge::client
