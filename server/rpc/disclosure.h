// What a caller may see of the world file. The seed and a preset are enough to compute the ore, so
// only the scope `snapshot` shows them.
#pragma once

#include "VoxelForgeCore/world.h"
#include "server/access/caller.h"
#include "server/log/store.h"
#include "voxelforge/v1/world.pb.h"

namespace voxelforge::server {

v1::WorldConfiguration configurationFor(const Caller& caller, const core::WorldView& view);

/// The entry itself, or a copy with its packed data withheld, which has the same hashes.
SharedEntry entryFor(const Caller& caller, const SharedEntry& entry);

}  // namespace voxelforge::server
