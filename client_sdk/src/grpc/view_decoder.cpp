#include "grpc/view_decoder.h"

#include "describe.h"
#include "voxelforge/proto/convert.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

constexpr const char* kInvalidKey = "no world has such a tile";

absl::Status badTile(const TileKey& key, const std::string& cause) {
  return absl::DataLossError(absl::StrCat("the server sent a bad ", describe(key), ": ", cause));
}

SeamMask toSeams(std::uint32_t mask) { return mask & 7U; }

}  // namespace

absl::StatusOr<TileMesh> decodeTileMessage(const v1::Tile& message, const Palette& palette) {
  const TileKey key = proto::fromProto(message.key());
  if (!isValidTile(key)) {
    return badTile(key, kInvalidKey);
  }
  if (message.hash() == 0 && message.payload().empty()) {
    return TileMesh{.key = key};
  }
  std::string error;
  std::optional<TileMesh> mesh = decodeTile(message.payload(), palette, error);
  if (!mesh) {
    return badTile(key, error);
  }
  if (mesh->key != key || mesh->hash != message.hash()) {
    return badTile(key, "its payload has another key or hash");
  }
  return *std::move(mesh);
}

absl::StatusOr<ViewBatch> ViewDecoder::operator()(const v1::StreamViewResponse& message) {
  ViewBatch batch;
  for (const v1::TileGroup& part : message.groups()) {
    if (const absl::Status status = append(part); !status.ok()) {
      return status;
    }
    if (part.has_cursor()) {
      batch.cursor = proto::fromProto(part.cursor());
      unfinished_.sequence = batch.cursor->sequence;
    }
    if (!part.continued()) {
      batch.groups.push_back(std::exchange(unfinished_, {}));
    }
  }
  if (message.has_complete()) {
    batch.cursor = proto::fromProto(message.complete().cursor());
    batch.complete = {batch.cursor->sequence, message.complete().request_number()};
  }
  return batch;
}

absl::Status ViewDecoder::append(const v1::TileGroup& part) {
  for (const v1::Tile& tile : part.tiles()) {
    absl::StatusOr<TileMesh> mesh = decodeTileMessage(tile, palette_);
    if (!mesh.ok()) {
      return mesh.status();
    }
    unfinished_.tiles.push_back({*std::move(mesh), toSeams(tile.seam_mask())});
  }
  for (const v1::TileKey& key : part.removed()) {
    unfinished_.removed.push_back(proto::fromProto(key));
  }
  for (const v1::SeamChange& change : part.seams()) {
    unfinished_.seams.push_back({proto::fromProto(change.key()), toSeams(change.seam_mask())});
  }
  for (const v1::TileKey& affected : part.affected()) {
    const TileKey key = proto::fromProto(affected);
    if (!isValidTile(key)) {
      return badTile(key, kInvalidKey);
    }
    std::vector<std::vector<TileKey>>& levels = unfinished_.affectedByLod;
    levels.resize(std::max<std::size_t>(levels.size(), key.lod + 1));
    levels[key.lod].push_back(key);
  }
  return absl::OkStatus();
}

}  // namespace voxelforge::client
