// The brushes in one part of a world.
#include "VoxelForgeCore/area.h"
#include "VoxelForgeCore/world.h"
#include "history/history_reader.h"
#include "math/hash.h"

namespace VoxelForgeCore {

using namespace detail;

std::optional<std::vector<LoggedBrush>> WorldView::brushesIn(const VoxelBox& box,
                                                             std::uint64_t afterSequence,
                                                             std::size_t most) const {
  const BoxQ region{toWorldQ(box.low), toWorldQ(box.high)};
  EventReader<IndexedBrush> reader(*edits_, sequence_);
  ActivityReader activity(*edits_, sequence_);
  std::vector<const IndexedBrush*> found;
  // The index also finds brushes that are rolled back, so it may have to be asked for more.
  for (std::size_t asked = lesser(most, SIZE_MAX / 2) + 1;; asked *= 2) {
    found = reader.find(region, afterSequence, asked);
    const bool isAll = found.size() < asked;
    std::erase_if(found,
                  [&](const IndexedBrush* one) { return !activity.isActive(one->sequence); });
    if (found.size() > most) {
      return std::nullopt;
    }
    if (isAll) {
      break;
    }
  }
  std::vector<LoggedBrush> brushes;
  brushes.reserve(found.size());
  for (const IndexedBrush* indexed : found) {
    brushes.push_back({indexed->sequence, indexed->position, indexed->brush.description()});
  }
  return brushes;
}

std::uint64_t requestTag(std::string_view author, std::string_view requestId) {
  return hashBytes(requestId, hashBytes(author));
}

StreamingSettings settingsOf(const AreaView& view, StreamingSettings defaults) {
  defaults.lodCount = view.lodCount.value_or(defaults.lodCount);
  defaults.radius = view.radius.value_or(defaults.radius);
  return defaults;
}

}  // namespace VoxelForgeCore
