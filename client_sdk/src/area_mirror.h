// A client's copy of the brushes near its view.
#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "area.h"
#include "area_world.h"
#include "disk_cache.h"
#include "voxelforge/client/connection.h"

namespace voxelforge::client {

/// Turns the updates of one area stream after another into Areas. It keeps each cell's segments
/// compressed, and nothing of a cell that the view has left. For one thread at a time.
class AreaMirror {
 public:
  /// `cache` must outlive this.
  AreaMirror(const VoxelForgeCore::WorldIdentity& identity, DiskCache& cache)
      : identity_(identity), cache_(cache) {}

  /// Null until the first update.
  const std::shared_ptr<const Area>& area() const { return area_; }

  /// The next request is the first of a stream.
  void beginStream() { isNewStream_ = true; }
  /// Lists the segments that are at hand for a view's cells. It keeps them until the view's update,
  /// so only one request may be under way.
  VoxelForgeCore::AreaRequest request(const VoxelForgeCore::AreaView& view,
                                      const VoxelForgeCore::StreamingSettings& defaults);
  /// Takes a whole step, and fetches the snapshot and the assets that it needs. UNIMPLEMENTED and
  /// DATA_LOSS mean that this client cannot reproduce it. After any error the stream must end.
  absl::StatusOr<AreaNews> apply(const VoxelForgeCore::AreaUpdate& update, Transport& connection,
                                 const std::stop_token& stop);
  /// As in AreaWorld. There must be an area.
  absl::Status addPredicted(const VoxelForgeCore::Asset& stamp);

 private:
  /// For each cell that has brushes: its whole segment, and then the segments appended since.
  using Segments = std::map<VoxelForgeCore::TileKey, std::vector<VoxelForgeCore::Asset>>;

  absl::StatusOr<VoxelForgeCore::ResolvedWorldSnapshot> snapshotFor(
      std::uint64_t revisedAt, Transport& connection, const std::stop_token& stop) const;
  std::shared_ptr<const AreaLayout> layoutAfter(
      const VoxelForgeCore::AreaUpdate& update,
      const VoxelForgeCore::StreamingSettings& defaults) const;
  /// Leaves out what the update appends.
  absl::StatusOr<Segments> segmentsAfter(const VoxelForgeCore::AreaUpdate& update,
                                         const AreaLayout& layout) const;
  /// `found` holds all the area's collapses if `isRebuilt`, and otherwise only the appended ones.
  std::vector<server::SharedCollapse> collapsesAfter(
      const std::vector<VoxelForgeCore::LoggedBrush>& found, bool isRebuilt) const;
  std::vector<VoxelForgeCore::TileKey> unwatchedCells(const AreaLayout& layout,
                                                      const Segments& segments) const;

  const VoxelForgeCore::WorldIdentity identity_;
  DiskCache& cache_;
  bool isNewStream_ = true;
  std::map<VoxelForgeCore::TileKey, VoxelForgeCore::Asset> known_;
  Segments segments_;
  AreaWorld world_;
  std::shared_ptr<const Area> area_;
};

}  // namespace voxelforge::client
