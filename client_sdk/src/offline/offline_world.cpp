#include "offline/offline_world.h"

#include <utility>

#include "offline/backend_transport.h"
#include "offline/world_loading.h"
#include "server/log/data_directory.h"
#include "server/log/first_world.h"
#include "server/log/memory_store.h"

namespace voxelforge::client {
namespace {

namespace fs = std::filesystem;
using namespace VoxelForgeCore;

/// A game keeps the tiles that it shows, so the cache helps only when a player returns to a place.
constexpr std::size_t kTileCacheBytes = std::size_t{32} << 20;
constexpr std::size_t kHistoryCacheBytes = std::size_t{128} << 20;

/// The members are declared in the order in which they start.
struct OfflineWorld {
  server::Monitor silentMonitor;
  std::unique_ptr<server::DataDirectory> directory;
  std::unique_ptr<server::LogStore> store;
  std::unique_ptr<server::Backend> backend;
};

/// Gives the snapshot that the log starts from.
absl::StatusOr<ResolvedWorldSnapshot> openStore(OfflineWorld& world, const OfflineOptions& options,
                                                const ResolvedWorldSnapshot& file) {
  using server::DataDirectory;
  const fs::path& path = options.saveDirectory;
  if (path.empty()) {
    world.store = server::makeMemoryStore({server::randomWorldId(), file.fingerprint()});
    return file;
  }
  auto directory = DataDirectory::lock(path);
  if (!directory.ok()) {
    return directory.status();
  }
  absl::StatusOr<ResolvedWorldSnapshot> first = server::firstWorldOf(
      DataDirectory::readStore(path), DataDirectory::describe(path), file,
      options.reviseSave ? server::OtherTerrain::ignore : server::OtherTerrain::refuse);
  auto store = first.ok() ? (*directory)->openStore(*first) : first.status();
  if (!store.ok()) {
    return store.status();
  }
  world.directory = *std::move(directory);
  world.store = *std::move(store);
  return first;
}

/// The pointer owns all that the backend needs.
absl::StatusOr<std::shared_ptr<server::Backend>> openWorld(const OfflineOptions& options,
                                                           int coreCount) try {
  const absl::StatusOr<ResolvedWorldSnapshot> file = loadWorld(options);
  const auto world = std::make_shared<OfflineWorld>();
  const absl::StatusOr<ResolvedWorldSnapshot> first =
      file.ok() ? openStore(*world, options, *file) : file.status();
  if (!first.ok()) {
    return first.status();
  }
  auto backend = server::Backend::start(*world->store, *first,
                                        {.coreCount = coreCount,
                                         .tileCacheBytes = kTileCacheBytes,
                                         .historyCacheBytes = kHistoryCacheBytes},
                                        world->silentMonitor);
  const absl::Status status = backend.ok() && options.reviseSave
                                  ? (*backend)->revise(*file, "the game's world file has changed")
                                  : backend.status();
  if (!status.ok()) {
    return world->directory ? world->directory->located(status) : status;
  }
  world->backend = *std::move(backend);
  return std::shared_ptr<server::Backend>(world, world->backend.get());
} catch (const fs::filesystem_error& error) {
  return absl::UnavailableError(error.what());
}

}  // namespace

Connector offlineConnector(const ClientOptions& options) {
  return [offline = options.offline.value(), coreCount = options.meshThreads,
          backend = std::shared_ptr<server::Backend>()](
             const ConnectionOptions&) mutable -> absl::StatusOr<std::unique_ptr<Transport>> {
    if (!backend) {
      absl::StatusOr<std::shared_ptr<server::Backend>> opened = openWorld(offline, coreCount);
      if (!opened.ok()) {
        return opened.status();
      }
      backend = *std::move(opened);
    }
    return connectToBackend(backend);
  };
}

}  // namespace voxelforge::client
