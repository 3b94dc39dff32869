#include "server/log/store_location.h"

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

absl::StatusOr<OpenStore> openStore(const StoreLocation& location,
                                    const core::ResolvedWorldSnapshot& first) {
  const auto* database = std::get_if<Database>(&location);
  absl::StatusOr<std::unique_ptr<DataDirectory>> directory =
      database ? std::unique_ptr<DataDirectory>()
               : DataDirectory::lock(std::get<std::filesystem::path>(location));
  if (!directory.ok()) {
    return directory.status();
  }
  absl::StatusOr<std::unique_ptr<LogStore>> store =
      database ? openPostgresStore(*database, first, randomWorldId())
               : (*directory)->openStore(first);
  if (!store.ok()) {
    return store.status();
  }
  return OpenStore{*std::move(directory), *std::move(store)};
}

absl::StatusOr<StoreSource> readStore(const StoreLocation& location) {
  if (const auto* database = std::get_if<Database>(&location)) {
    return readPostgresStore(*database);
  }
  return DataDirectory::readStore(std::get<std::filesystem::path>(location));
}

}  // namespace voxelforge::server
