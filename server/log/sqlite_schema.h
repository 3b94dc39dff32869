// The tables of a SQLite store, and the world that they belong to.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>

#include "VoxelForgeCore/snapshot.h"
#include "server/log/sqlite.h"
#include "server/log/store.h"

namespace voxelforge::server {

/// Readies a connection for durable writes, and gives the identity of the world in its file. An
/// empty file becomes the world `newWorldId`. One that is not a store, is from a newer release or
/// was made from other terrain is refused, and left as it is.
absl::StatusOr<core::WorldIdentity> prepareSchema(sqlite::Connection& connection,
                                                  const core::ResolvedWorldSnapshot& snapshot,
                                                  std::uint64_t newWorldId);

}  // namespace voxelforge::server
