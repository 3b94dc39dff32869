#pragma once

#include <memory>

#include "server/log/store.h"

namespace voxelforge::server {

/// An empty log that lasts as long as the object.
std::unique_ptr<LogStore> makeMemoryStore(const core::WorldIdentity& identity);

}  // namespace voxelforge::server
