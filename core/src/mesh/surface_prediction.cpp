#include "VoxelForgeCore/internal/surface_prediction.h"

#include <algorithm>
#include <array>
#include <set>

#include "json/reader.h"
#include "math/lattice.h"
#include "math/voxel_box.h"
#include "mesh/surface_bytes.h"
#include "mesh/surface_compressor.h"
#include "mesh/surface_cutting.h"

namespace VoxelForgeCore {

using namespace detail;

std::vector<TileKey> tilesToPredict(const EditBrush& brush) {
  using enum EditBrush::Operation;
  constexpr std::size_t kMostTiles = 27;
  if (brush.operation != carve && brush.operation != addRock && brush.operation != flatten) {
    return {};
  }
  // A sample on a tile's face belongs to the tiles on both sides.
  std::string ignored;
  return tilesInBox(grownBox(brushReach(brush), kVoxelsPerQ), 0, kMostTiles, ignored)
      .value_or(std::vector<TileKey>());
}

PredictedSurfaces::PredictedSurfaces(Payloads payloads, const Palette& palette)
    : payloads_(std::move(payloads)), palette_(palette) {}

PredictedSurfaces::Outcome PredictedSurfaces::apply(const EditBrush& brush) {
  std::vector<Tile*> tiles;
  for (const TileKey& key : tilesToPredict(brush)) {
    tiles.push_back(find(key));
  }
  if (tiles.empty() || std::ranges::count(tiles, nullptr) > 0) {
    return Outcome::unknown;
  }
  const Brush applied(brush);
  std::erase_if(tiles, [&](const Tile* tile) {
    return !applied.reach().meets(latticeOf(tile->surface.key).box());
  });

  // The materials under the surface are not known, so they are assumed to be those that show on it.
  std::array<int, 256> seen{};
  const BoxQ near = applied.signReach().grown(kVoxelQ);
  for (const Tile* tile : tiles) {
    forEachCrossing(tile->surface, [&](const Vec3i& start, const EdgeCrossing& crossing) {
      seen[crossing.material] += near.meets(BoxQ::at(start * kVoxelQ)) ? 1 : 0;
    });
  }
  const auto resists = [&](const Material& material) {
    return seen[material.id] > 0 &&
           (!material.diggable || std::ranges::count(brush.spare, material.id) > 0);
  };
  if (canDig(brush) && std::ranges::any_of(palette_, resists)) {
    return Outcome::unknown;
  }
  const auto commonest = static_cast<std::uint8_t>(std::ranges::max_element(seen) - seen.begin());

  EditBrush unsparing = brush;
  unsparing.spare.clear();
  const Brush cutter(unsparing);
  bool hasChanged = false;
  for (Tile* tile : tiles) {
    hasChanged |= canDig(brush) && cutSurface(tile->surface, cutter, /*fills=*/false, commonest);
    hasChanged |=
        placesMaterial(brush) && cutSurface(tile->surface, cutter, /*fills=*/true, brush.material);
    tile->isChanged = true;
  }
  return hasChanged ? Outcome::changed : Outcome::unchanged;
}

std::vector<TileSurface> PredictedSurfaces::changedSurfaces() const {
  std::vector<TileSurface> surfaces;
  for (const auto& [key, tile] : tiles_) {
    if (tile.isChanged) {
      TileSurface& surface =
          surfaces.emplace_back(tile.surface.crossings.empty() ? TileSurface{key} : tile.surface);
      surface.hash = surface.crossings.empty() ? 0 : hashOfPacked(packSurface(surface), 0);
    }
  }
  return surfaces;
}

PredictedSurfaces::Tile* PredictedSurfaces::find(const TileKey& key) {
  if (const auto found = tiles_.find(key); found != tiles_.end()) {
    return &found->second;
  }
  std::optional<TileSurface> surface = decoded(key);
  if (surface && surface->crossings.empty()) {
    const std::optional<bool> solid = isSolid(key);
    surface->solidRows.assign(std::size_t{kSide} * kSide, solid.value_or(false) ? kRowMask : 0);
    surface = solid ? surface : std::nullopt;
  }
  return surface ? &tiles_.emplace(key, Tile{*std::move(surface)}).first->second : nullptr;
}

std::optional<TileSurface> PredictedSurfaces::decoded(const TileKey& key) const {
  const std::optional<std::string_view> bytes = payloads_(key);
  if (!bytes || bytes->empty()) {
    return bytes ? std::optional(TileSurface{key}) : std::nullopt;
  }
  std::string ignored;
  return reportErrors(ignored, [&] {
    return unpackSurface(SurfaceCompressor().decompress(readPayload(kWholeTile, *bytes)), key);
  });
}

/// Adjacent tiles with no surface have the same sign. So this searches through them for a tile that
/// has a surface, and reads the sign from the face that it shares with them.
std::optional<bool> PredictedSurfaces::isSolid(const TileKey& key) const {
  std::vector<TileKey> queue{key};
  std::set<TileKey> queued{key};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (int face = 0; face < 6; ++face) {
      const TileKey neighbour{queue[next].coordinate + alongAxis(face / 2, face % 2 * 2 - 1), 0};
      const std::optional<TileSurface> surface =
          queued.insert(neighbour).second ? decoded(neighbour) : std::nullopt;
      if (surface && !surface->crossings.empty()) {
        return detail::isSolid(surface->solidRows,
                               alongAxis(face / 2, face % 2 == 0 ? kTileCells : 0));
      }
      if (surface) {
        queue.push_back(neighbour);
      }
    }
  }
  return std::nullopt;
}

}  // namespace VoxelForgeCore
