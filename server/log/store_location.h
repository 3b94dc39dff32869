// The kinds of lasting store, and the one place that tells them apart in order to copy them.
#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <variant>

#include "server/log/database.h"
#include "server/log/stored_world.h"

namespace voxelforge::server {

/// A data directory, or a schema in a database.
using StoreLocation = std::variant<std::filesystem::path, Database>;

/// How messages name it. The errors below start with this.
std::string describeStore(const StoreLocation& location);

/// Refuses a place that holds a world already.
absl::Status createStore(const StoreLocation& location, const StoredWorld& world,
                         const FillStore& fill);

/// Changes nothing, so servers may be using the store. NOT_FOUND if the place holds no world.
absl::StatusOr<StoreSource> readStore(const StoreLocation& location);

}  // namespace voxelforge::server
