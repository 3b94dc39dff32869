#include "server/tiles/tile_cache.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "VoxelForgeCore/internal/tile_products.h"
#include "server/base/boxes.h"
#include "server/base/stopwatch.h"
#include "server/base/store_error.h"
#include "server/schedule/worker_pool.h"

namespace voxelforge::server {
namespace {

constexpr std::size_t kMaxRecentReaches = 1024;
/// Viewers of a tile that is being dug are a few edits apart at most.
constexpr std::size_t kMaxVersions = 4;
/// Enough for every forward step between that many versions.
constexpr std::size_t kMaxPatches = kMaxVersions * (kMaxVersions - 1) / 2;
/// The nodes and allocations behind one version, base or patch, roughly.
constexpr std::size_t kOverheadBytes = 384;

std::size_t bytesFor(const SharedTile& tile) {
  return tile ? tile->payload.size() + bytesOf(tile->products) : 0;
}

ProductKey meshKey(const core::TileKey& key) { return {{ProductKind::mesh}, key}; }

SharedTile asTile(std::shared_ptr<const void> mesh) {
  return std::static_pointer_cast<const EncodedTile>(std::move(mesh));
}

/// Whether a viewer has been sent the tile, or is about to be. Other threads may change the counts
/// meanwhile, but a wrong answer only keeps a base for longer or costs one whole tile.
bool mayBeBase(const SharedTile& tile) {
  return tile && tile->lease && (tile->lease.use_count() > 1 || tile.use_count() > 1);
}

SharedTile buildTile(const core::WorldView& view, const core::TileKey& key,
                     core::TileEncoding encoding, Monitor& monitor) {
  const Stopwatch stopwatch;
  std::string error;
  const core::TileSurface surface = view.generateSurface(key, {}, error).value();
  EncodedTile tile{.hash = surface.hash, .products = core::generateProducts(surface, view)};
  if (surface.hash != 0) {
    tile.payload = core::encodeTile(surface, encoding, view.snapshot().configuration().palette);
    if (encoding == core::TileEncoding::compact) {
      tile.lease = std::make_shared<const std::uint64_t>(surface.hash);
    }
  }
  if (surface.skipped) {
    monitor.count(Counted::tileSkipped);
  } else {
    monitor.count(surface.hash != 0 ? Counted::tileWithSurface : Counted::tileEmpty);
    monitor.noteTileBuild(key.lod, stopwatch.seconds());
  }
  return std::make_shared<const EncodedTile>(std::move(tile));
}

/// Null if the whole tile is no larger.
SharedTile buildPatch(const EncodedTile& base, const EncodedTile& tile) {
  std::string error;
  std::string patch = core::encodeTilePatch(base.payload, tile.payload, error).value();
  if (patch.size() >= tile.payload.size()) {
    return nullptr;
  }
  return std::make_shared<const EncodedTile>(EncodedTile{
      .hash = tile.hash, .payload = std::move(patch), .replacedBytes = tile.payload.size()});
}

/// The closed range of coordinates of the tiles at one LOD that read a sample in a box.
std::pair<core::Vec3i, core::Vec3i> tilesReaching(const core::VoxelBox& box, int lod) {
  const core::TileKey origin{.lod = lod};
  const core::VoxelBox reach = core::tileReach(origin);
  const int span = core::tileSpan(origin);
  core::Vec3i low;
  core::Vec3i high;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = static_cast<int>(std::ceil((box.low[axis] - reach.high[axis]) / span));
    high[axis] = static_cast<int>(std::floor((box.high[axis] - reach.low[axis]) / span));
  }
  return {low, high};
}

}  // namespace

TileCache::TileCache(std::size_t capacityBytes, std::uint64_t sequence, Monitor& monitor)
    : monitor_(monitor), slots_(capacityBytes), forgottenSequence_(sequence) {}

void TileCache::noteEdit(std::uint64_t sequence, std::span<const core::VoxelBox> reaches) {
  for (const core::VoxelBox& reach : reaches) {
    // The lock is taken for each box. No view holds this entry yet, so readers may safely run
    // between two boxes.
    const std::lock_guard lock(mutex_);
    for (const auto& [level, margin] : margins_) {
      endRuns(sequence, reach, level.first, level.second, margin);
    }
    recent_.push_back({sequence, reach});
    if (recent_.size() > kMaxRecentReaches) {
      forgottenSequence_ = recent_.front().sequence;
      recent_.pop_front();
    }
  }
}

SharedTile TileCache::find(std::uint64_t sequence, const core::TileKey& key,
                           core::TileEncoding encoding) {
  const std::lock_guard lock(mutex_);
  const Version* version = findVersion(sequence, meshKey(key), encoding);
  if (version == nullptr || !version->built.product) {
    return nullptr;
  }
  monitor_.count(Counted::tileCacheHit);
  return asTile(version->built.product);
}

void TileCache::get(const core::WorldView& view, const core::TileKey& key,
                    core::TileEncoding encoding, Receiver receiver) {
  const core::VoxelBox reach =
      core::productReach(core::tileReach(key), core::productMarginVoxels(view.snapshot()));
  const auto build = [&] {
    const SharedTile tile = buildTile(view, key, encoding, monitor_);
    return Built{tile, bytesFor(tile)};
  };
  obtain(view.sequence(), meshKey(key), {.encoding = encoding, .reach = reach}, build,
         [receiver = std::move(receiver)](const absl::StatusOr<SharedProduct>& mesh) {
           mesh.ok() ? receiver(asTile(*mesh)) : receiver(mesh.status());
         });
}

TileCache::SharedProduct TileCache::await(std::uint64_t sequence, const ProductKey& key,
                                          const core::VoxelBox& reach,
                                          const std::function<Built()>& build) {
  const auto promise = std::make_shared<std::promise<absl::StatusOr<SharedProduct>>>();
  std::future<absl::StatusOr<SharedProduct>> future = promise->get_future();
  obtain(sequence, key, {.reach = reach}, build,
         [promise](const absl::StatusOr<SharedProduct>& product) { promise->set_value(product); });
  if (future.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    const StoreWait wait;  // Its builder may be waiting for the store.
    future.wait();
  }
  const absl::StatusOr<SharedProduct> product = future.get();
  throwIfFailed(product.status());
  return *product;
}

void TileCache::obtain(std::uint64_t sequence, const ProductKey& key, Version wanted,
                       const std::function<Built()>& build, ProductReceiver receiver) {
  std::unique_lock lock(mutex_);
  const Version* version = findVersion(sequence, key, wanted.encoding);
  if (key.type.kind == ProductKind::mesh) {
    monitor_.count(version != nullptr ? Counted::tileCacheHit : Counted::tileCacheMiss);
  }
  if (version != nullptr) {
    if (SharedProduct product = version->built.product) {
      lock.unlock();
      receiver(std::move(product));
    } else {
      version->build->receivers.push_back(std::move(receiver));
    }
    return;
  }
  const auto joinable = std::make_shared<Build>();
  joinable->receivers.push_back(std::move(receiver));
  wanted.build = joinable;
  addVersion(sequence, key, std::move(wanted));
  lock.unlock();

  Built built;
  const absl::StatusOr<SharedProduct> product =
      catchStoreError([&]() -> absl::StatusOr<SharedProduct> {
        built = build();
        return built.product;
      });

  lock.lock();
  finishVersion(key, *joinable, built);
  lock.unlock();
  for (const ProductReceiver& waiting : joinable->receivers) {
    waiting(product);
  }
}

SharedTile TileCache::patchOrWhole(const core::TileKey& key, std::uint64_t baseHash,
                                   const SharedTile& tile) {
  std::unique_lock lock(mutex_);
  const SharedTile base = findBase(meshKey(key), baseHash);
  if (!base) {
    monitor_.count(Counted::patchWithoutBase);
    return tile;
  }
  const std::shared_ptr<Patch> patch =
      findOrAddPatch(*slots_.peek(meshKey(key)), baseHash, tile->hash);
  lock.unlock();

  std::call_once(patch->isBuilt, [&] {
    SharedTile encoded = buildPatch(*base, *tile);
    const std::lock_guard finishing(mutex_);
    patch->encoded = std::move(encoded);
    updateCharge(meshKey(key));
  });
  return patch->encoded ? patch->encoded : tile;
}

TileCache::Version* TileCache::findVersion(std::uint64_t sequence, const ProductKey& key,
                                           core::TileEncoding encoding) {
  Slot* slot = slots_.find(key);
  if (slot == nullptr) {
    return nullptr;
  }
  for (Version& version : slot->versions) {
    if (version.encoding == encoding && version.first <= sequence && sequence <= version.last) {
      return &version;
    }
  }
  return nullptr;
}

void TileCache::addVersion(std::uint64_t sequence, const ProductKey& key, Version version) {
  const bool isRecent = sequence >= forgottenSequence_;
  version.first = isRecent ? forgottenSequence_ : sequence;
  version.last = isRecent ? kUnended : sequence;
  for (auto edit = recent_.rbegin(); isRecent && edit != recent_.rend(); ++edit) {
    if (!meets(edit->box, version.reach)) {
      continue;
    }
    if (edit->sequence <= sequence) {
      version.first = edit->sequence;
      break;
    }
    version.last = edit->sequence - 1;
  }

  const core::VoxelBox usual = core::tileReach(key.tile);
  double& margin = margins_[{key.type, key.tile.lod}];
  for (int axis = 0; axis < 3; ++axis) {
    margin = std::max({margin, usual.low[axis] - version.reach.low[axis],
                       version.reach.high[axis] - usual.high[axis]});
  }

  Slot& slot = slots_.findOrAdd(key);
  if (slot.versions.size() == kMaxVersions) {
    // Drop the version whose run ends earliest, so that reads of the past never evict the current
    // one.
    const auto dropped = std::ranges::min_element(slot.versions, {}, &Version::last);
    if (key.type.kind == ProductKind::mesh) {
      // Keep the tile as a base for patches. A coarse tile is seldom sent, so a viewer's copy may
      // be many versions old.
      slot.bases.push_back(asTile(std::move(dropped->built.product)));
    }
    slot.versions.erase(dropped);
    std::erase_if(slot.bases, std::not_fn(mayBeBase));
  }
  slot.versions.push_back(std::move(version));
  updateCharge(key);
}

void TileCache::finishVersion(const ProductKey& key, const Build& build, const Built& built) {
  Slot* slot = slots_.peek(key);
  if (slot == nullptr) {
    return;  // Evicted while it was being built.
  }
  for (Version& version : slot->versions) {
    if (version.build.get() == &build) {
      version.built = built;
      version.build = nullptr;
    }
  }
  std::erase_if(slot->versions,
                [](const Version& one) { return !one.built.product && !one.build; });
  updateCharge(key);
}

SharedTile TileCache::findBase(const ProductKey& key, std::uint64_t hash) {
  const Slot* slot = slots_.peek(key);
  if (slot == nullptr) {
    return nullptr;
  }
  const auto isBase = [hash](const SharedTile& tile) {
    return tile && tile->lease && tile->hash == hash;
  };
  for (const Version& version : slot->versions) {
    if (SharedTile tile = asTile(version.built.product); isBase(tile)) {
      return tile;
    }
  }
  const std::vector<SharedTile>& bases = slot->bases;
  const auto found = std::ranges::find_if(bases, isBase);
  return found != bases.end() ? *found : nullptr;
}

std::shared_ptr<TileCache::Patch> TileCache::findOrAddPatch(Slot& slot, std::uint64_t baseHash,
                                                            std::uint64_t hash) {
  for (const std::shared_ptr<Patch>& patch : slot.patches) {
    if (patch->baseHash == baseHash && patch->hash == hash) {
      monitor_.count(Counted::patchShared);
      return patch;
    }
  }
  monitor_.count(Counted::patchBuilt);
  if (slot.patches.size() == kMaxPatches) {
    slot.patches.erase(slot.patches.begin());
  }
  auto patch = std::make_shared<Patch>();
  patch->baseHash = baseHash;
  patch->hash = hash;
  slot.patches.push_back(patch);
  return patch;
}

/// Walks the keys in the brush's reach in their sorted order, and jumps over those outside it. That
/// is cheap both for a small brush in a large cache and for a large brush in a small one.
void TileCache::endRuns(std::uint64_t sequence, const core::VoxelBox& reach, ProductType type,
                        int lod, double margin) {
  const auto [low, high] = tilesReaching(grown(reach, margin), lod);
  const ProductKey lastKey{type, {high, lod}};
  auto* entry = slots_.peekLowerBound({type, {low, lod}});
  while (entry != nullptr && entry->key <= lastKey) {
    const auto [x, y, z] = entry->key.tile.coordinate;
    core::Vec3i next{x, y, z + 1};
    if (y < low.y || y > high.y) {
      next = {y < low.y ? x : x + 1, low.y, low.z};
    } else if (z < low.z || z > high.z) {
      next = {x, z < low.z ? y : y + 1, low.z};
    } else {
      for (Version& version : entry->value.versions) {
        if (version.last == kUnended && meets(reach, version.reach)) {
          version.last = sequence - 1;
        }
      }
    }
    entry = slots_.peekLowerBound({type, {next, lod}});
  }
}

/// Counts the bytes of a key again, if it is still cached. That may evict the key itself.
void TileCache::updateCharge(const ProductKey& key) {
  const Slot* slot = slots_.peek(key);
  if (slot == nullptr) {
    return;
  }
  std::size_t bytes = 0;
  for (const Version& version : slot->versions) {
    bytes += kOverheadBytes + version.built.bytes;
  }
  for (const SharedTile& base : slot->bases) {
    bytes += kOverheadBytes + bytesFor(base);
  }
  for (const std::shared_ptr<Patch>& patch : slot->patches) {
    bytes += kOverheadBytes + bytesFor(patch->encoded);
  }
  slots_.setCharge(key, bytes);
  monitor_.noteTileCacheSize(slots_.totalCharge());
}

}  // namespace voxelforge::server
