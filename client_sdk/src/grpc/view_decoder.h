// Tiles and view updates, from messages to meshes.
#pragma once

#include <utility>

#include "voxelforge/client/connection.h"
#include "voxelforge/v1/tiles.pb.h"

namespace voxelforge::client {

/// DATA_LOSS, naming the tile, unless the payload is sound and is the tile that the message names.
absl::StatusOr<VoxelForgeCore::TileMesh> decodeTileMessage(const v1::Tile& message,
                                                           const VoxelForgeCore::Palette& palette);

/// Decodes the responses of one view stream in order, holding back a group until its last part.
class ViewDecoder {
 public:
  explicit ViewDecoder(VoxelForgeCore::Palette palette) : palette_(std::move(palette)) {}

  absl::StatusOr<ViewBatch> operator()(const v1::StreamViewResponse& message);

 private:
  absl::Status append(const v1::TileGroup& part);

  VoxelForgeCore::Palette palette_;
  TileGroup unfinished_;
};

}  // namespace voxelforge::client
