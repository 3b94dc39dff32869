#include "edit/bakes.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace VoxelForgeCore::detail {
namespace {

std::size_t surfaceBytes(const BakedSurface& baked) {
  return std::span(baked.surface.solidRows).size_bytes() +
         std::span(baked.surface.crossings).size_bytes() +
         std::span(baked.extraReaches).size_bytes();
}

}  // namespace

Bakes::Bakes(std::size_t capacityBytes)
    : lattices_(capacityBytes / 5 * 3), surfaces_(capacityBytes / 5 * 2) {}

std::size_t Bakes::bytes() {
  const std::lock_guard lock(mutex_);
  return lattices_.totalCharge() + surfaces_.totalCharge();
}

std::size_t Bakes::Slot::bytes() const {
  std::size_t total = 0;
  for (const std::shared_ptr<const Bake>& bake : versions) {
    if (bake) {
      const auto& [density, material, guard, digLimit] = *bake->samples;
      total += (density.size() + guard.size() + digLimit.size()) * sizeof(float) +
               material.size() * sizeof(std::uint16_t);
    }
  }
  return total;
}

void Bakes::Slot::keep(const std::shared_ptr<const Bake>& bake) {
  const auto isNewer = [&](const auto& version) {
    return version && version->sequence > bake->sequence;
  };
  if (std::ranges::any_of(versions, isNewer)) {
    return;
  }
  const auto isSame = [&](const auto& version) {
    return version && version->samples == bake->samples;
  };
  std::size_t place = std::ranges::find_if(versions, isSame) - versions.begin();
  if (place == versions.size()) {
    // Each version is replaced about a quarter as often as the one before it, so their ages differ.
    place = lesser<std::size_t>(std::countr_zero(bakedCount++) / 2, place - 1);
  }
  versions[place] = bake;
}

Bakes::Versions Bakes::find(std::uint64_t fingerprint, const Lattice& lattice) {
  const std::lock_guard lock(mutex_);
  const Slot* slot = lattices_.find({fingerprint, lattice});
  return slot != nullptr ? slot->versions : Versions();
}

void Bakes::keep(std::uint64_t fingerprint, const Lattice& lattice,
                 const std::shared_ptr<const Bake>& bake) {
  std::unique_lock lock(mutex_);
  Slot& slot = lattices_.findOrAdd({fingerprint, lattice});
  const Versions previous = slot.versions;
  slot.keep(bake);
  const auto evicted = lattices_.setCharge({fingerprint, lattice}, slot.bytes());
  lock.unlock();  // The replaced and evicted bakes are freed after this.
}

std::shared_ptr<const BakedSurface> Bakes::find(std::uint64_t fingerprint, const TileKey& key) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const BakedSurface>* baked = surfaces_.find({fingerprint, key});
  return baked != nullptr ? *baked : nullptr;
}

void Bakes::keep(std::uint64_t fingerprint, std::shared_ptr<const BakedSurface> baked) {
  const TileKey key = baked->surface.key;
  std::unique_lock lock(mutex_);
  std::shared_ptr<const BakedSurface>& kept = surfaces_.findOrAdd({fingerprint, key});
  if (!kept || kept->sequence <= baked->sequence) {
    kept.swap(baked);
  }
  const auto evicted = surfaces_.setCharge({fingerprint, key}, surfaceBytes(*kept));
  lock.unlock();  // The replaced and evicted surfaces are freed after this.
}

}  // namespace VoxelForgeCore::detail
