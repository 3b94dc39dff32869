#include "history/thin_areas.h"

#include <algorithm>
#include <ranges>

#include "history/history_reader.h"

namespace VoxelForgeCore::detail {
namespace {

/// A search region that matches only the reaches which contain the whole box.
struct Holding {
  bool meets(const BoxQ& reach) const { return reach.contains(box); }

  BoxQ box;
};

/// The steps of the tiles that meet a closed box.
std::vector<const ThinStep*> stepsIn(EventReader<ThinStep>& reader, const VoxelBox& box,
                                     std::uint64_t after) {
  std::vector<const ThinStep*> steps =
      reader.find(BoxQ{toWorldQ(box.low), toWorldQ(box.high)}.grown(1), after);
  std::erase_if(steps, [&](const ThinStep* step) {
    return !tilesMeeting(box, step->key.lod).meets(BoxQ::at(step->key.coordinate));
  });
  return steps;
}

}  // namespace

void ThinChange::count(const EditBrush& brush, int sign) {
  for (const auto& [key, area] : thinTilesOf(brush)) {
    auto known = areas_.find(key);
    if (known == areas_.end()) {
      const std::int64_t before = newestAreaOf(key);
      known = areas_.emplace(key, Areas{before, before}).first;
    }
    known->second.after += sign * area;
  }
}

std::int64_t ThinChange::newestAreaOf(const TileKey& key) const {
  for (const std::shared_ptr<RecentHistory>& stretch : std::views::reverse(history_.recent)) {
    if (const auto found = stretch->thinAreas.find(key); found != stretch->thinAreas.end()) {
      return found->second;
    }
  }
  const BoxQ box = ThinSum::boxOf(key);
  EventReader<ThinSum> reader(history_, history_.pagedUpTo());
  std::int64_t area = 0;
  for (const ThinSum* sum : reader.find(Holding{box}, box, 0, history_.pagedUpTo(), SIZE_MAX)) {
    area = sum->key == key ? sum->area : area;
  }
  return area;
}

void ThinChange::addAt(std::uint64_t sequence) const {
  RecentHistory& stretch = *history_.recent.back();
  std::uint32_t position = 0;
  for (const auto& [key, areas] : areas_) {
    const EventOrder order{sequence, position++};
    stretch.thinAreas[key] = areas.after;
    stretch.index<ThinSum>().add({order, key, areas.after});
    if (const std::int64_t area = roundedThinArea(areas.after);
        area != roundedThinArea(areas.before)) {
      stretch.index<ThinStep>().add({{order, key, area}});
    }
  }
}

std::vector<ThinTile> findThinTiles(const EditHistory& history, const VoxelBox& box, int lodCount,
                                    std::uint64_t sequence) {
  EventReader<ThinStep> reader(history, sequence);
  std::map<TileKey, std::int64_t> areas;
  for (const ThinStep* step : stepsIn(reader, box, 0)) {
    areas[step->key] = step->area;
  }
  std::vector<ThinTile> tiles;
  for (const auto& [key, area] : areas) {
    if (key.lod < lodCount && area > 0) {
      tiles.push_back({key, area});
    }
  }
  return tiles;
}

bool changesThinTiles(const EditHistory& history, const VoxelBox& box, std::uint64_t after,
                      std::uint64_t last) {
  EventReader<ThinStep> reader(history, last);
  return !stepsIn(reader, box, after).empty();
}

}  // namespace VoxelForgeCore::detail
