#include "sample/region.h"

#include <algorithm>

#include "sample/sampler.h"

namespace VoxelForgeCore::detail {

PackedPage::PackedPage(const Lattice& lattice, const Block& block)
    : lattice_(lattice),
      channels_(block.wanted & ~kDistance),
      density_(block.density.begin(), block.density.end()),
      guard_(block.guard.begin(), block.guard.end()),
      digLimit_(block.digLimit.begin(), block.digLimit.end()) {}

std::optional<Block> PackedPage::read(const Points& points, Channels wanted, float baseDensity,
                                      Workspace& workspace) const {
  if (!points.grid || (wanted & ~channels_) != 0 || !lattice_.box().contains(points.box)) {
    return std::nullopt;
  }
  Vec3i first;
  Vec3i counts;
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = (points.box.low[axis] - lattice_.originQ[axis]) / lattice_.stepQ;
    for (const std::int32_t coordinate : (*points.grid)[axis]) {
      if (coordinate != lattice_.originQ[axis] + (first[axis] + counts[axis]++) * lattice_.stepQ) {
        return std::nullopt;
      }
    }
  }
  const auto copy = [&](const std::vector<float>& page, std::span<float> values) {
    for (int row = 0; !values.empty() && row < counts.y * counts.z; ++row) {
      const int y = first.y + row % counts.y;
      const int z = first.z + row / counts.y;
      std::copy_n(&page[first.x + lattice_.counts.x * (y + lattice_.counts.y * z)], counts.x,
                  &values[row * counts.x]);
    }
  };
  Block block(points, wanted, baseDensity, workspace);
  block.digLimit = workspace.arena.array<float>(block.guard.size());
  copy(density_, block.density);
  copy(guard_, block.guard);
  copy(digLimit_, block.digLimit);
  return block;
}

Region compileRegion(const Field& field, const TileKey& key, bool packed) {
  const Lattice lattice = latticeWithApron(key);
  Workspace workspace(true);
  // Bounding a box makes each op gather its features there.
  field.bound(lattice.box(), workspace);
  Region region{workspace.allGathered(), packed};
  if (packed) {
    const EditHistory noEdits;
    Sampler generated(field, noEdits, 0, {}, Workspace(true, region.features));
    if (generated.classify(latticeOf(key)) == BoxClassification::mixed) {
      const Channels channels = kDensity | (field.hasUndiggableRock() ? kGuard : 0);
      region.page.emplace(lattice, generated.sample(generated.pointsOf(lattice), channels));
    }
  }
  return region;
}

const Region* RegionSet::find(const TileKey& key) const {
  for (const ByTile* regions : {initial.get(), &streamed}) {
    if (const auto entry = regions->find(key); entry != regions->end()) {
      return entry->second.get();
    }
  }
  return nullptr;
}

RegionCounts RegionSet::counts() const {
  const auto isPacked = [](const auto& entry) { return entry.second->isPacked; };
  return {initial->size() + streamed.size(),
          static_cast<std::size_t>(std::ranges::count_if(streamed, isPacked))};
}

}  // namespace VoxelForgeCore::detail
