#include "edit/thin_rock.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "VoxelForgeCore/clipmap.h"
#include "edit/solid.h"

namespace VoxelForgeCore::detail {
namespace {

/// No view could afford to split more tiles than this for one brush.
constexpr std::size_t kMostTilesPerBrush = 512;
/// The assumed thickness of a prefab's walls.
constexpr double kPrefabWallVoxels = 2;

/// What the shape measures along its own axes, from the least up. A round one counts as the square
/// inside it, since that is what is sure to hold a sample.
std::array<double, 3> sidesOf(const EditBrush& brush) {
  const double width = brush.radius * std::numbers::sqrt2;
  std::array sides{2 * brush.b.x, 2 * brush.b.y, 2 * brush.b.z};
  if (brush.shape == EditBrush::Shape::sphere) {
    sides = {width, width, width};
  } else if (hasAxis(brush.shape)) {
    const double caps = brush.shape == EditBrush::Shape::capsule ? width : 0;
    sides = {width, width, length(brush.b - brush.a) + caps};
  }
  std::ranges::sort(sides);
  if (brush.operation == EditBrush::Operation::paste) {
    sides[0] = lesser(sides[0], kPrefabWallVoxels);
  }
  return sides;
}

}  // namespace

BoxQ tilesMeeting(const VoxelBox& box, int lod) {
  return {tileAt(box.low, lod).coordinate, tileAt(box.high, lod).coordinate};
}

std::vector<ThinTile> thinTilesOf(const EditBrush& brush) {
  if (brush.operation != EditBrush::Operation::addRock &&
      brush.operation != EditBrush::Operation::paste) {
    return {};
  }
  const std::array sides = sidesOf(brush);
  const int lod = std::bit_width(static_cast<std::uint32_t>(greater(sides[0], 1)));
  if (!placesMaterial(brush) || lod > kMaxLod) {
    return {};
  }
  std::string ignored;
  std::vector<TileKey> keys = tilesInBox(brushBounds(brush), lod, kMostTilesPerBrush, ignored)
                                  .value_or(std::vector<TileKey>());
  if (keys.size() > 1) {
    std::erase_if(keys, [&](const TileKey& key) { return !brushMeets(brush, tileReach(key)); });
  }
  std::vector<ThinTile> tiles;
  tiles.reserve(keys.size());
  for (const TileKey& key : keys) {
    const double share = sides[1] * sides[2] / static_cast<double>(keys.size());
    tiles.push_back({key, static_cast<std::int64_t>(std::ceil(share))});
  }
  return tiles;
}

std::int64_t roundedThinArea(std::int64_t area) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(area)));
}

void ThinPrefabs::add(const BoxQ& box) {
  for (const auto& [key, area] : thinTilesOf({.shape = EditBrush::Shape::roundedBox,
                                              .operation = EditBrush::Operation::paste,
                                              .a = toVoxels(box.centre()),
                                              .b = toVoxels(box.size()) * 0.5})) {
    areas_[key] += area;
  }
}

std::vector<ThinTile> ThinPrefabs::find(const VoxelBox& box, int lodCount) const {
  std::vector<ThinTile> found;
  for (int lod = 1; lod < lodCount; ++lod) {
    const BoxQ range = tilesMeeting(box, lod);
    for (int x = range.low.x; x <= range.high.x && !areas_.empty(); ++x) {
      const auto end = areas_.upper_bound({{x, range.high.y, range.high.z}, lod});
      for (auto tile = areas_.lower_bound({{x, range.low.y, range.low.z}, lod}); tile != end;
           ++tile) {
        if (range.meets(BoxQ::at(tile->first.coordinate)) && tile->second > 0) {
          found.push_back({tile->first, roundedThinArea(tile->second)});
        }
      }
    }
  }
  return found;
}

}  // namespace VoxelForgeCore::detail
