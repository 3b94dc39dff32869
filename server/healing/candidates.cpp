#include "server/healing/candidates.h"

namespace voxelforge::server {
namespace {

/// Forgetting what was listed only costs a second look at a cube.
constexpr std::size_t kMostCubesRemembered = 4096;

}  // namespace

Candidates::Candidates(std::span<const SharedEntry> entries, const core::WorldView& view) {
  for (const SharedEntry& entry : entries) {
    std::set<CubeRange> ranges;
    for (const core::EditBrush& brush : entry->request.brushes) {
      if (!isHealOfCube(brush)) {
        ranges.insert(cubesTouchedBy(core::brushReach(brush)));
      }
    }
    if (core::actionAs<core::Rollback>(entry->request) != nullptr) {
      for (const core::EditBrush& brush : view.brushesChangedBy(entry->sequence)) {
        ranges.insert(cubesTouchedBy(core::brushReach(brush)));
      }
    }
    for (const CubeRange& range : ranges) {
      touches_.push_back({range, entry->sequence});
    }
  }
}

std::optional<Candidate> Candidates::next() {
  while (!touches_.empty()) {
    Touch& touch = touches_.back();
    const auto [first, last] = touch.cubes;
    const int width = last.x - first.x + 1;
    const int depth = last.y - first.y + 1;
    const int index = touch.listedCount++;
    const core::Vec3i cube{first.x + index % width, first.y + index / width % depth,
                           first.z + index / width / depth};
    if (cube.z > last.z) {
      touches_.pop_back();
      continue;
    }
    if (listed_.size() == kMostCubesRemembered) {
      listed_.clear();
    }
    if (listed_.insert(cube).second) {
      return Candidate{cube, touch.sequence};
    }
  }
  return std::nullopt;
}

}  // namespace voxelforge::server
