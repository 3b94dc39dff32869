// Tiles and view updates, from messages to meshes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "VoxelForgeCore/internal/patch_bases.h"
#include "VoxelForgeCore/internal/tile_products.h"
#include "voxelforge/client/connection.h"
#include "voxelforge/v1/tiles.pb.h"

namespace voxelforge::client {

/// DATA_LOSS, naming the tile, unless the payload is sound and is the tile that the message names.
absl::StatusOr<VoxelForgeCore::TileMesh> decodeTileMessage(const v1::Tile& message,
                                                           const VoxelForgeCore::Palette& palette);
absl::StatusOr<ShownTile> decodeTileWithProducts(
    const v1::Tile& message, const VoxelForgeCore::WorldConfiguration& configuration);

/// Decodes the responses of one view stream in order, holding back a group until its last part.
class ViewDecoder {
 public:
  /// About as many tiles as have a surface in a default view.
  static constexpr std::uint32_t kKeptRemovedTiles = 1024;

  explicit ViewDecoder(const ViewStart& start);

  /// Gives ABORTED if a patch cannot be applied, or a cached tile is lost or damaged. After any
  /// error, the stream must end.
  absl::StatusOr<ViewBatch> operator()(const v1::StreamViewResponse& message);

 private:
  absl::Status append(const v1::TileGroup& part);
  /// The payload that a patch gives.
  absl::StatusOr<std::string> patched(const v1::Tile& tile);

  VoxelForgeCore::Palette palette_;
  std::vector<VoxelForgeCore::ScatterLayer> layers_;
  /// Shared only because a std::function must be able to copy this class.
  std::shared_ptr<VoxelForgeCore::TileDecoder> decoder_ =
      std::make_shared<VoxelForgeCore::TileDecoder>();
  bool keepsBases_;
  decltype(ViewStart::findCached) findCached_;
  decltype(ViewStart::keepPayload) keepPayload_;
  /// COMPACT payloads.
  VoxelForgeCore::PatchBases<std::string> bases_{kKeptRemovedTiles};
  /// The water and instances of each displayed tile that has either.
  std::map<VoxelForgeCore::TileKey, VoxelForgeCore::TileProducts> products_;
  TileGroup unfinished_;
};

}  // namespace voxelforge::client
