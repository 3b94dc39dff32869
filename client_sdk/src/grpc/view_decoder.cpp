#include "grpc/view_decoder.h"

#include <utility>

#include "describe.h"
#include "voxelforge/proto/convert_products.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

constexpr const char* kInvalidKey = "no world has such a tile";

absl::Status badTile(const TileKey& key, const std::string& cause) {
  return absl::DataLossError(absl::StrCat("the server sent a bad ", describe(key), ": ", cause));
}

SeamMask toSeams(std::uint32_t mask) { return mask & 7U; }

absl::Status badPatch(const TileKey& key, const std::string& cause) {
  return absl::AbortedError(absl::StrCat("cannot patch ", describe(key), ": ", cause));
}

/// The payload is the message's own, or the one that its patch gave.
absl::StatusOr<TileMesh> decodePayload(const v1::Tile& message, std::string_view payload,
                                       const Palette& palette, TileDecoder& decoder) {
  const TileKey key = proto::fromProto(message.key());
  if (!isValidTile(key)) {
    return badTile(key, kInvalidKey);
  }
  if (message.hash() == 0 && payload.empty()) {
    return TileMesh{.key = key};
  }
  std::string error;
  std::optional<TileMesh> mesh = decoder.decode(payload, palette, error);
  if (!mesh) {
    return badTile(key, error);
  }
  if (mesh->key != key || mesh->hash != message.hash()) {
    return badTile(key, "its payload has another key or hash");
  }
  return *std::move(mesh);
}

/// `held` is the water and instances of the tile that the message replaces. Each is reused if its
/// hash is unchanged.
absl::StatusOr<ShownTile> withProducts(TileMesh mesh, const v1::Tile& message,
                                       std::span<const ScatterLayer> layers,
                                       const TileProducts& held) {
  ShownTile tile{
      .mesh = std::move(mesh),
      .displayHash = message.display_hash() != 0 ? message.display_hash() : message.hash()};
  if (held.water && held.water->hash == message.water().hash()) {
    tile.water = held.water;
  } else if (message.has_water()) {
    absl::StatusOr<WaterMesh> water = proto::fromProto(message.water());
    if (!water.ok()) {
      return badTile(tile.mesh.key, std::string(water.status().message()));
    }
    tile.water = std::make_shared<const WaterMesh>(*std::move(water));
  }
  if (held.instances && held.instances->hash == message.instances().hash()) {
    tile.instances = held.instances;
  } else if (message.has_instances()) {
    absl::StatusOr<TileInstances> instances =
        proto::fromProto(message.instances(), tile.mesh.key, layers);
    if (!instances.ok()) {
      return badTile(tile.mesh.key, std::string(instances.status().message()));
    }
    tile.instances = std::make_shared<const TileInstances>(*std::move(instances));
  }
  return tile;
}

}  // namespace

absl::StatusOr<TileMesh> decodeTileMessage(const v1::Tile& message, const Palette& palette) {
  TileDecoder decoder;
  return decodePayload(message, message.payload(), palette, decoder);
}

absl::StatusOr<ShownTile> decodeTileWithProducts(const v1::Tile& message,
                                                 const WorldConfiguration& configuration) {
  absl::StatusOr<TileMesh> mesh = decodeTileMessage(message, configuration.palette);
  return mesh.ok() ? withProducts(*std::move(mesh), message, configuration.scatter, {})
                   : mesh.status();
}

ViewDecoder::ViewDecoder(const ViewStart& start)
    : palette_(start.palette),
      layers_(start.scatter),
      keepsBases_(start.acceptPatches && start.encoding == TileEncoding::compact),
      findCached_(start.cached.empty() ? nullptr : start.findCached),
      keepPayload_(start.keepPayload) {}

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
  if (part.has_revised()) {
    const v1::RevisedWorld& revised = part.revised();
    absl::StatusOr<WorldConfiguration> configuration = proto::fromProto(revised.configuration());
    if (!configuration.ok()) {
      return absl::DataLossError(
          absl::StrCat("the server sent a bad revision: ", configuration.status().message()));
    }
    palette_ = configuration->palette;
    layers_ = configuration->scatter;
    unfinished_.revised = std::make_shared<const RevisedWorld>(
        RevisedWorld{revised.revised_at(), revised.fingerprint(), *std::move(configuration)});
  }
  for (const v1::Tile& tile : part.tiles()) {
    absl::StatusOr<std::string> payload = tile.patch().empty() ? tile.payload() : patched(tile);
    if (!payload.ok()) {
      return payload.status();
    }
    const TileKey key = proto::fromProto(tile.key());
    const bool isCached = findCached_ && tile.hash() != 0 && payload->empty();
    if (isCached) {
      payload = findCached_(key);
    }
    absl::StatusOr<TileMesh> mesh = decodePayload(tile, *payload, palette_, *decoder_);
    if (!mesh.ok() && isCached) {
      return absl::AbortedError(absl::StrCat("the cache has lost ", describe(key)));
    }
    if (!mesh.ok()) {
      return tile.patch().empty() ? mesh.status()
                                  : badPatch(key, std::string(mesh.status().message()));
    }
    if (keepPayload_ && !isCached && tile.hash() != 0) {
      keepPayload_({key, tile.hash()}, *payload);
    }
    const auto held = products_.extract(key);
    absl::StatusOr<ShownTile> shown =
        withProducts(*std::move(mesh), tile, layers_, held ? held.mapped() : TileProducts());
    if (!shown.ok()) {
      return shown.status();
    }
    if (shown->water || shown->instances) {
      products_[key] = {shown->water, shown->instances};
    }
    shown->seams = toSeams(tile.seam_mask());
    shown->payload = key.lod == 0 ? *payload : "";
    unfinished_.tiles.push_back(*std::move(shown));
    if (keepsBases_ && !payload->empty()) {
      bases_.put(key, *std::move(payload));
    } else {
      bases_.take(key);
    }
  }
  for (const v1::TileKey& key : part.removed()) {
    unfinished_.removed.push_back(proto::fromProto(key));
    bases_.noteRemoved(unfinished_.removed.back());
    products_.erase(unfinished_.removed.back());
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
  for (const v1::LoosePiece& message : part.pieces()) {
    absl::StatusOr<LoosePiece> piece = proto::fromProto(message, palette_);
    if (!piece.ok()) {
      return absl::DataLossError(
          absl::StrCat("the server sent a bad loose piece: ", piece.status().message()));
    }
    unfinished_.pieces.push_back(*std::move(piece));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ViewDecoder::patched(const v1::Tile& tile) {
  const TileKey key = proto::fromProto(tile.key());
  const std::optional<std::string> base = bases_.take(key);
  if (!base) {
    return badPatch(key, "this stream holds no base for it");
  }
  std::string error;
  std::optional<std::string> payload = decoder_->applyPatch(*base, tile.patch(), error);
  if (!payload) {
    return badPatch(key, error);
  }
  return *std::move(payload);
}

}  // namespace voxelforge::client
