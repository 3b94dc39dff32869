#include "edit/bakes.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace VoxelForgeCore::detail {

Bakes::Bakes() : lattices_(std::size_t{48} << 20), surfaces_(std::size_t{32} << 20) {}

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
    // Each place is taken a quarter as often as the one before it.
    place = lesser<std::size_t>(std::countr_zero(bakedCount++) / 2, place - 1);
  }
  versions[place] = bake;
}

std::size_t Bakes::SurfaceSlot::bytes() const {
  return baked ? std::span(baked->surface.solidRows).size_bytes() +
                     std::span(baked->surface.crossings).size_bytes() +
                     std::span(baked->extraReaches).size_bytes()
               : 0;
}

Bakes::Versions Bakes::find(const Lattice& lattice) { return lattices_.find(lattice).versions; }

void Bakes::keep(const Lattice& lattice, const std::shared_ptr<const Bake>& bake) {
  lattices_.update(lattice, [&](Slot& slot) { slot.keep(bake); });
}

std::shared_ptr<const BakedSurface> Bakes::find(const TileKey& key) {
  return surfaces_.find(key).baked;
}

void Bakes::keep(std::shared_ptr<const BakedSurface> baked) {
  const TileKey key = baked->surface.key;
  surfaces_.update(key, [&](SurfaceSlot& slot) {
    if (!slot.baked || slot.baked->sequence <= baked->sequence) {
      slot.baked = std::move(baked);
    }
  });
}

}  // namespace VoxelForgeCore::detail
