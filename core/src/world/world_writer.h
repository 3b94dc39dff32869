// What a World has and its views lack.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "world/revisions.h"

namespace VoxelForgeCore::detail {

struct WorldWriter {
  std::shared_ptr<Revisions> revisions;
  /// By sequence, for the transactions that touched a desired tile.
  std::map<std::uint64_t, std::vector<TileKey>> affected;
};

}  // namespace VoxelForgeCore::detail
