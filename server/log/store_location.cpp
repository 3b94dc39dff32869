#include "server/log/store_location.h"

#include "server/log/data_directory.h"
#include "server/log/postgres_store.h"

namespace voxelforge::server {

std::string describeStore(const StoreLocation& location) {
  if (const auto* database = std::get_if<Database>(&location)) {
    return database->describe();
  }
  return DataDirectory::describe(std::get<std::filesystem::path>(location));
}

absl::Status createStore(const StoreLocation& location, const StoredWorld& world,
                         const FillStore& fill) {
  if (const auto* database = std::get_if<Database>(&location)) {
    return createPostgresStore(*database, world, fill);
  }
  const auto directory = DataDirectory::lock(std::get<std::filesystem::path>(location));
  return directory.ok() ? (*directory)->createStore(world, fill) : directory.status();
}

absl::StatusOr<StoreSource> readStore(const StoreLocation& location) {
  if (const auto* database = std::get_if<Database>(&location)) {
    return readPostgresStore(*database);
  }
  return DataDirectory::readStore(std::get<std::filesystem::path>(location));
}

}  // namespace voxelforge::server
