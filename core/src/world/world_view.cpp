// Queries on a WorldView.
#include <algorithm>
#include <cmath>

#include "VoxelForgeCore/world.h"
#include "history/thin_areas.h"
#include "load/terrain.h"
#include "sample/sampler.h"
#include "view/refinement.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// A batch is cut into blocks of positions that are few and close together, since a block pays for
/// every feature and brush in its box.
constexpr std::size_t kMostPerBlock = 1024;
constexpr std::int32_t kWidestBlockQ = 64 * kVoxelQ;
/// A segment is sampled this many at a time. A bound is tried first only on a much longer run.
constexpr std::int64_t kSegmentBatch = 160;
constexpr std::int64_t kShortestBoundedRun = 4096;

/// The first positions, for as long as they make a good block.
Points firstRun(Sampler& sampler, std::span<const Vec3d> positions) {
  const std::size_t most = lesser(positions.size(), kMostPerBlock);
  const std::array coordinates{sampler.arena().array<std::int32_t>(most),
                               sampler.arena().array<std::int32_t>(most),
                               sampler.arena().array<std::int32_t>(most)};
  BoxQ box = BoxQ::at(toWorldQ(positions.front()));
  std::size_t count = 0;
  for (; count < most; ++count) {
    const Vec3i position = toWorldQ(positions[count]);
    box = box.joined(BoxQ::at(position));
    if (box.size()[box.longestAxis()] > kWidestBlockQ) {
      break;
    }
    for (int axis = 0; axis < 3; ++axis) {
      coordinates[axis][count] = position[axis];
    }
  }
  return Points::scattered(
      {coordinates[0].first(count), coordinates[1].first(count), coordinates[2].first(count)});
}

std::vector<float> sampleDensities(Sampler& sampler, std::span<const Vec3d> positions,
                                   Precision precision) {
  std::vector<float> densities;
  densities.reserve(positions.size());
  while (densities.size() < positions.size()) {
    const Arena::Scope scope(sampler.arena());
    const Block block =
        sampler.sample(firstRun(sampler, positions.subspan(densities.size())), kDensity, precision);
    densities.insert(densities.end(), block.density.begin(), block.density.end());
  }
  return densities;
}

}  // namespace

WorldView::WorldView(ResolvedWorldSnapshot snapshot, std::shared_ptr<const EditHistory> edits)
    : snapshot_(std::move(snapshot)),
      edits_(std::move(edits)),
      regions_(std::make_shared<const RegionSet>()) {}

const ResolvedWorldSnapshot& WorldView::snapshot() const { return snapshot_; }
std::uint64_t WorldView::sequence() const { return sequence_; }

const Field& WorldView::field() const { return snapshot_.terrain_->field; }

Sampler WorldView::sampler(const TileKey& key, bool reference) const {
  const Region* region = reference ? nullptr : regions_->find(key);
  return {field(),
          *edits_,
          sequence_,
          extraBrushes_ ? std::span(*extraBrushes_) : std::span<const Brush>(),
          region != nullptr ? Workspace(true, region->features) : Workspace(!reference),
          region != nullptr && region->page ? &*region->page : nullptr,
          snapshot_.fingerprint()};
}

WorldView WorldView::at(std::uint64_t sequence) const {
  WorldView earlier = *this;
  earlier.sequence_ = lesser(sequence, sequence_);
  earlier.extraBrushes_ = nullptr;
  earlier.followRevisions();
  return earlier;
}

WorldView WorldView::withBrushes(std::span<const EditBrush> brushes) const {
  std::string ignored;
  return withPrepared(prepare(brushes, ignored));
}

WorldView WorldView::withPrepared(std::span<const Brush> brushes) const {
  std::vector<Brush> all = extraBrushes_ ? *extraBrushes_ : std::vector<Brush>();
  all.insert(all.end(), brushes.begin(), brushes.end());
  WorldView composed = *this;
  composed.extraBrushes_ = std::make_shared<const std::vector<Brush>>(std::move(all));
  return composed;
}

float WorldView::densityAt(const Vec3d& position) const {
  return densitiesAt({&position, 1}).front();
}

std::vector<float> WorldView::densitiesAt(std::span<const Vec3d> positions) const {
  if (positions.empty()) {
    return {};
  }
  Sampler source = sampler(tileAt(positions.front(), 0));
  return sampleDensities(source, positions, Precision::density);
}

bool WorldView::isSolidAt(const Vec3d& position) const {
  return signsAt({&position, 1}).front() < 0;
}

std::vector<float> WorldView::signsAt(std::span<const Vec3d> positions) const {
  if (positions.empty()) {
    return {};
  }
  Sampler source = sampler(tileAt(positions.front(), 0));
  std::vector<float> signs = sampleDensities(source, positions, Precision::sign);
  for (float& sign : signs) {
    sign = sign < 0 ? -1.0f : 1.0f;
  }
  return signs;
}

std::uint8_t WorldView::materialAt(const Vec3d& position) const {
  Sampler source = sampler(tileAt(position, 0));
  return static_cast<std::uint8_t>(
      source.sample(firstRun(source, {&position, 1}), kMaterial).material.front());
}

std::vector<std::uint8_t> WorldView::materialsAt(std::span<const Vec3d> positions) const {
  if (positions.empty()) {
    return {};
  }
  Sampler source = sampler(tileAt(positions.front(), 0));
  std::vector<std::uint8_t> materials;
  materials.reserve(positions.size());
  while (materials.size() < positions.size()) {
    const Arena::Scope scope(source.arena());
    const Block block =
        source.sample(firstRun(source, positions.subspan(materials.size())), kMaterial);
    for (const std::uint16_t material : block.material) {
      materials.push_back(static_cast<std::uint8_t>(material));
    }
  }
  return materials;
}

bool WorldView::isUnderwaterAt(const Vec3d& position) const {
  return snapshot_.waterLevelAt(position) && !isSolidAt(position);
}

bool WorldView::isSolidAlongSegment(const Vec3d& start, const Vec3d& end, double spacing) const {
  return firstSolidAlongSegment(start, end, spacing).has_value();
}

std::optional<Vec3d> WorldView::firstSolidAlongSegment(const Vec3d& start, const Vec3d& end,
                                                       double spacing) const {
  const Vec3d from = toVoxels(toWorldQ(start));
  const Vec3d way = toVoxels(toWorldQ(end)) - from;
  const double intervals =
      greater(1.0, std::ceil(length(way) / greater<double>(kVoxelsPerQ, spacing)));
  const auto sampleAt = [&](std::int64_t i) {
    return from + way * (static_cast<double>(i) / intervals);
  };
  const auto isProvedAir = [&](std::int64_t first, std::int64_t last) {
    const BoxQ box = BoxQ::at(toQ(sampleAt(first))).joined(BoxQ::at(toQ(sampleAt(last))));
    // A sampler of its own, so that the small blocks do not inherit this box's long lists.
    return sampler(tileAt(from, 0)).classify(box) == BoxClassification::allAir;
  };

  Sampler source = sampler(tileAt(from, 0));
  // The runs of samples still to be searched, with the nearest at the back.
  std::vector<std::pair<std::int64_t, std::int64_t>> runs{
      {0, static_cast<std::int64_t>(intervals)}};
  while (!runs.empty()) {
    const auto [first, last] = runs.back();
    runs.pop_back();
    if (last - first >= kShortestBoundedRun && isProvedAir(first, last)) {
      continue;
    }
    if (last - first >= kSegmentBatch) {
      runs.emplace_back((first + last) / 2 + 1, last);
      runs.emplace_back(first, (first + last) / 2);
      continue;
    }
    std::vector<Vec3d> batch;
    for (std::int64_t i = first; i <= last; ++i) {
      batch.push_back(sampleAt(i));
    }
    const std::vector<float> densities = sampleDensities(source, batch, Precision::sign);
    const auto solid = std::ranges::find_if(densities, [](float density) { return density < 0; });
    if (solid != densities.end()) {
      return batch[solid - densities.begin()];
    }
  }
  return std::nullopt;
}

BoxClassification WorldView::classifyBox(const Vec3i& origin, int step, int cells) const {
  const double span = static_cast<double>(step) * cells;
  const Vec3d low = convert<double>(origin);
  if (step < 1 || cells < 0 || !isInWorld(low) || !isInWorld(low + Vec3d{span, span, span})) {
    return BoxClassification::mixed;
  }
  return sampler(tileAt(low, 0))
      .classify(Lattice{
          origin * kVoxelQ, (cells > 0 ? step : 1) * kVoxelQ, {cells + 1, cells + 1, cells + 1}});
}

std::vector<TileKey> WorldView::desiredTiles(const Vec3d& cameraVoxels) const {
  return desiredTiles({&cameraVoxels, 1}, snapshot_.configuration().streaming);
}

std::vector<TileKey> WorldView::desiredTiles(std::span<const Vec3d> viewpointsVoxels,
                                             const StreamingSettings& settings) const {
  return refinedTiles(viewpointsVoxels, settings, [this](const VoxelBox& box, int lodCount) {
    std::vector<ThinTile> tiles = findThinTiles(*edits_, box, lodCount, sequence_);
    std::ranges::copy(snapshot_.terrain_->thinRock.find(box, lodCount), std::back_inserter(tiles));
    return tiles;
  });
}

bool WorldView::changesRefinementAfter(std::uint64_t sequence, const VoxelBox& box) const {
  return revisedAt_ > sequence || changesThinTiles(*edits_, box, sequence, sequence_);
}

void WorldView::prioritizeTiles(std::vector<TileKey>& tiles, const Vec3i& centerChunk) const {
  VoxelForgeCore::prioritizeTiles(tiles, centerChunk);
}

}  // namespace VoxelForgeCore
