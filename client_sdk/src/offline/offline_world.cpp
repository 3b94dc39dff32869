#include "offline/offline_world.h"

#include <utility>

#include "offline/backend_transport.h"
#include "offline/world_loading.h"
#include "server/log/data_directory.h"
#include "server/log/memory_store.h"

namespace voxelforge::client {
namespace {

namespace fs = std::filesystem;
using namespace VoxelForgeCore;

/// A game keeps the tiles that it shows, so the cache serves only for walking back.
constexpr std::size_t kTileCacheBytes = std::size_t{32} << 20;

/// In the order in which they start.
struct OfflineWorld {
  server::Monitor silentMonitor;
  std::unique_ptr<server::DataDirectory> directory;
  std::unique_ptr<server::LogStore> store;
  std::unique_ptr<server::Backend> backend;
};

absl::Status openStore(OfflineWorld& world, const fs::path& saveDirectory,
                       const ResolvedWorldSnapshot& snapshot) {
  if (saveDirectory.empty()) {
    world.store = server::makeMemoryStore({server::randomWorldId(), snapshot.fingerprint()});
    return absl::OkStatus();
  }
  auto directory = server::DataDirectory::lock(saveDirectory);
  auto store = directory.ok() ? (*directory)->openStore(snapshot) : directory.status();
  if (!store.ok()) {
    return store.status();
  }
  world.directory = *std::move(directory);
  world.store = *std::move(store);
  return absl::OkStatus();
}

/// The pointer owns all that the backend needs.
absl::StatusOr<std::shared_ptr<server::Backend>> openWorld(const OfflineOptions& options,
                                                           int coreCount) try {
  const absl::StatusOr<ResolvedWorldSnapshot> snapshot = loadWorld(options);
  const auto world = std::make_shared<OfflineWorld>();
  if (const absl::Status status =
          snapshot.ok() ? openStore(*world, options.saveDirectory, *snapshot) : snapshot.status();
      !status.ok()) {
    return status;
  }
  auto backend = server::Backend::start(*world->store, *snapshot,
                                        {.coreCount = coreCount, .tileCacheBytes = kTileCacheBytes},
                                        world->silentMonitor);
  if (!backend.ok()) {
    return world->directory ? world->directory->located(backend.status()) : backend.status();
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
