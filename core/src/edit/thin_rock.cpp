#include "edit/thin_rock.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "VoxelForgeCore/clipmap.h"
#include "edit/solid.h"

namespace VoxelForgeCore::detail {
namespace {

/// No view could afford to split more for one brush.
constexpr std::size_t kMostTilesPerBrush = 512;
/// What a prefab's walls are taken to measure.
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

BoxQ tilesMeeting(const VoxelBox& box, int lod) {
  return {tileAt(box.low, lod).coordinate, tileAt(box.high, lod).coordinate};
}

}  // namespace

bool ThinRock::mayBuild(EditBrush::Operation operation) {
  return operation == EditBrush::Operation::addRock || operation == EditBrush::Operation::paste;
}

void ThinRock::add(std::uint64_t sequence, const EditBrush& brush, int sign) {
  const std::array sides = sidesOf(brush);
  const int lod = std::bit_width(static_cast<std::uint32_t>(greater(sides[0], 1)));
  if (!placesMaterial(brush) || lod > kMaxLod) {
    return;
  }
  std::string ignored;
  std::vector<TileKey> keys = tilesInBox(brushBounds(brush), lod, kMostTilesPerBrush, ignored)
                                  .value_or(std::vector<TileKey>());
  if (keys.size() > 1) {
    std::erase_if(keys, [&](const TileKey& key) { return !brushMeets(brush, tileReach(key)); });
  }
  const std::lock_guard lock(mutex_);
  for (const TileKey& key : keys) {
    Tile& tile = tiles_[key];
    tile.exactArea += sign * static_cast<std::int64_t>(
                                 std::ceil(sides[1] * sides[2] / static_cast<double>(keys.size())));
    const auto area =
        static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(tile.exactArea)));
    if (tile.steps.empty() || tile.steps.back().area != area) {
      tile.steps.push_back({sequence, area});
      changes_.push_back({sequence, key});
    }
  }
}

void ThinRock::addPrefab(const BoxQ& box) {
  add(0,
      {.shape = EditBrush::Shape::roundedBox,
       .operation = EditBrush::Operation::paste,
       .a = toVoxels(box.centre()),
       .b = toVoxels(box.size()) * 0.5},
      1);
}

std::vector<ThinTile> ThinRock::find(const VoxelBox& box, int lodCount,
                                     std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  std::vector<ThinTile> found;
  for (int lod = 1; lod < lodCount; ++lod) {
    const BoxQ range = tilesMeeting(box, lod);
    for (int x = range.low.x; x <= range.high.x && !tiles_.empty(); ++x) {
      const auto end = tiles_.upper_bound({{x, range.high.y, range.high.z}, lod});
      for (auto tile = tiles_.lower_bound({{x, range.low.y, range.low.z}, lod}); tile != end;
           ++tile) {
        const std::vector<Step>& steps = tile->second.steps;
        const auto later = std::ranges::upper_bound(steps, sequence, {}, &Step::sequence);
        if (range.meets(BoxQ::at(tile->first.coordinate)) && later != steps.begin() &&
            std::prev(later)->area > 0) {
          found.push_back({tile->first, std::prev(later)->area});
        }
      }
    }
  }
  return found;
}

bool ThinRock::isChangedBetween(std::uint64_t after, std::uint64_t last,
                                const VoxelBox& box) const {
  const std::lock_guard lock(mutex_);
  return std::any_of(
      std::ranges::upper_bound(changes_, after, {}, &Change::sequence),
      std::ranges::upper_bound(changes_, greater(after, last), {}, &Change::sequence),
      [&](const Change& change) {
        return tilesMeeting(box, change.key.lod).meets(BoxQ::at(change.key.coordinate));
      });
}

}  // namespace VoxelForgeCore::detail
