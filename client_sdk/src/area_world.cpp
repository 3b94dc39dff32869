#include "area_world.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/area/segment.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

constexpr std::size_t kKeptPredictedStamps = 16;

absl::Status addStamp(World& world, const Asset& stamp) {
  std::string error;
  return world.findAsset(stamp.hash()) || world.addAsset(world.sequence() + 1, stamp, error)
             ? absl::OkStatus()
             : absl::DataLossError("the server sent a bad asset: " + error);
}

/// Lists each brush once, in the order of the log. The result points into `decoded`, since a brush
/// is costly to move.
std::vector<LoggedBrush*> inLogOrder(std::vector<std::vector<LoggedBrush>>& decoded) {
  std::vector<LoggedBrush*> ordered;
  for (std::vector<LoggedBrush>& brushes : decoded) {
    for (LoggedBrush& logged : brushes) {
      ordered.push_back(&logged);
    }
  }
  const auto placeOf = [](const LoggedBrush* one) {
    return std::pair(one->sequence, one->position);
  };
  std::ranges::sort(ordered, {}, placeOf);
  const auto repeats = std::ranges::unique(ordered, {}, placeOf);
  ordered.erase(repeats.begin(), repeats.end());
  return ordered;
}

AreaWorld::Collapses addSegments(World& world, std::span<const Asset> segments,
                                 const AreaWorld::FetchAsset& fetch) {
  std::vector<std::vector<LoggedBrush>> decoded;
  for (const Asset& segment : segments) {
    absl::StatusOr<std::vector<LoggedBrush>> brushes = server::decodeSegment(segment);
    if (!brushes.ok()) {
      return brushes.status();
    }
    decoded.push_back(*std::move(brushes));
  }
  const std::vector<LoggedBrush*> ordered = inLogOrder(decoded);
  // Fetching comes first, so that a lost connection leaves the brushes as they were.
  for (const LoggedBrush* logged : ordered) {
    if (const std::uint64_t hash = logged->brush.asset; hash != 0 && !world.findAsset(hash)) {
      const absl::StatusOr<Asset> stamp = fetch(hash);
      if (absl::Status status = stamp.ok() ? addStamp(world, *stamp) : stamp.status();
          !status.ok()) {
        return status;
      }
    }
  }
  std::vector<LoggedBrush> collapses;
  std::vector<EditBrush> entry;
  for (auto next = ordered.begin(); next != ordered.end();) {
    const std::uint64_t sequence = (*next)->sequence;
    for (entry.clear(); next != ordered.end() && (*next)->sequence == sequence; ++next) {
      if ((*next)->brush.operation == EditBrush::Operation::collapse) {
        collapses.push_back(**next);
      }
      entry.push_back(std::move((*next)->brush));
    }
    if (std::string error; !world.restoreBrushes(world.sequence() + 1, entry, error)) {
      return absl::UnimplementedError("entry " + std::to_string(sequence) + ": " + error);
    }
  }
  return collapses;
}

}  // namespace

std::optional<WorldView> AreaWorld::view() const {
  return world_ ? std::optional(world_->view()) : std::nullopt;
}

AreaWorld::Collapses AreaWorld::rebuild(const ResolvedWorldSnapshot& snapshot,
                                        std::span<const Asset> segments, const FetchAsset& fetch) {
  World next(snapshot);
  Collapses collapses =
      addSegments(next, segments, [&](std::uint64_t hash) -> absl::StatusOr<Asset> {
        const auto kept = world_ ? world_->findAsset(hash) : std::nullopt;
        return kept ? kept->asset : fetch(hash);
      });
  absl::Status status = collapses.status();
  for (const Asset& stamp : predictedStamps_) {
    status.Update(addStamp(next, stamp));
  }
  if (!status.ok()) {
    return status;
  }
  world_ = std::move(next);
  return collapses;
}

AreaWorld::Collapses AreaWorld::append(std::span<const Asset> segments, const FetchAsset& fetch) {
  return addSegments(*world_, segments, fetch);
}

absl::Status AreaWorld::addPredicted(const Asset& stamp) {
  absl::Status status = addStamp(*world_, stamp);
  if (status.ok()) {
    predictedStamps_.push_back(stamp);
  }
  if (predictedStamps_.size() > kKeptPredictedStamps) {
    predictedStamps_.pop_front();
  }
  return status;
}

}  // namespace voxelforge::client
