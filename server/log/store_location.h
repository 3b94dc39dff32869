// The kinds of lasting store, and the one place that tells them apart.
#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>
#include <variant>

#include "server/log/data_directory.h"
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

struct OpenStore {
  /// Holds the lock on a data directory.
  std::unique_ptr<DataDirectory> directory;
  std::unique_ptr<LogStore> store;
};

/// Opens a store as a server does, given the snapshot that its log starts from.
absl::StatusOr<OpenStore> openStore(const StoreLocation& location,
                                    const core::ResolvedWorldSnapshot& first);

/// Changes nothing, so servers may be using the store. NOT_FOUND if the place holds no world.
absl::StatusOr<StoreSource> readStore(const StoreLocation& location);

}  // namespace voxelforge::server
