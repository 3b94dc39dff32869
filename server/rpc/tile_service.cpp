#include <map>

#include "server/access/area.h"
#include "server/access/scopes.h"
#include "server/area/area_feed.h"
#include "server/base/checks.h"
#include "server/rpc/disclosure.h"
#include "server/rpc/services.h"
#include "server/rpc/stream.h"
#include "server/tiles/viewer.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/proto/convert_products.h"
#include "voxelforge/v1/tiles.pb.h"

namespace voxelforge::server {
namespace {

using proto::fromProto;
using proto::toProto;

absl::Status checkKey(const core::TileKey& key) {
  absl::Status status = checkRange("key.lod", key.lod, 0, core::kMaxLod);
  if (!core::isValidTile(key)) {
    status.Update(absl::InvalidArgumentError("key: the tile lies outside the world"));
  }
  return status;
}

void writeTile(const core::TileKey& key, const EncodedTile& tile, v1::Tile& message) {
  *message.mutable_key() = toProto(key);
  message.set_hash(tile.hash);
  if (tile.isPatch()) {
    message.set_patch(tile.payload);
  } else {
    message.set_payload(tile.payload);
  }
}

void writeProducts(const core::TileKey& key, const SentProducts& products,
                   core::TileEncoding encoding, v1::Tile& message) {
  message.set_display_hash(products.displayHash);
  if (products.isWaterHeld) {
    message.mutable_water()->set_hash(products.water->hash);
  } else if (products.water) {
    *message.mutable_water() = toProto(*products.water);
  }
  if (products.areInstancesHeld) {
    message.mutable_instances()->set_hash(products.instances->hash);
  } else if (products.instances) {
    *message.mutable_instances() = toProto(*products.instances, key, encoding);
  }
}

/// A caller with the scope `snapshot` may read at a cursor without the scope `past`. Only the
/// server gives out cursors, so holding one shows that the caller has been told of that state.
absl::StatusOr<core::WorldView> viewFor(const Call& call, const v1::GetTileRequest& request) {
  if (!request.has_at_cursor()) {
    return call.timeline.view(readOptions(request.read()));
  }
  const core::LogCursor cursor = fromProto(request.at_cursor());
  if (absl::Status status = call.caller.scopes.has(Scope::snapshot)
                                ? absl::OkStatus()
                                : require(call.caller, Scope::past, "at_cursor");
      !status.ok()) {
    return status;
  }
  if (call.timeline.isPastHead(cursor)) {
    return absl::UnavailableError(
        absl::StrCat("this server has not reached sequence ", cursor.sequence));
  }
  if (absl::Status status = call.timeline.checkCursor(cursor); !status.ok()) {
    return status;
  }
  return call.timeline.view({cursor.sequence});
}

void getTile(const UnaryCall& call) {
  v1::GetTileRequest request;
  absl::Status status = call.read(request);
  const core::TileKey key = fromProto(request.key());
  const absl::StatusOr<core::TileEncoding> encoding = fromProto(request.encoding());
  const absl::StatusOr<core::WorldView> view = viewFor(call, request);
  status.Update(checkKey(key));
  status.Update(encoding.status());
  status.Update(view.status());
  if (status.ok()) {
    status = checkInSight(call.caller, key, view->snapshot().configuration().streaming);
  }
  if (!status.ok()) {
    call.fail(status);
    return;
  }
  const auto finish = [call, key, encoding = *encoding, sequence = view->sequence(),
                       hashOnly = request.hash_only(), knownHash = request.known_hash(),
                       withProducts =
                           request.with_products()](const absl::StatusOr<SharedTile>& built) {
    if (!built.ok()) {
      call.fail(built.status());
      return;
    }
    const SharedTile& tile = *built;
    v1::GetTileResponse response;
    writeTile(key, hashOnly || tile->hash == knownHash ? EncodedTile{tile->hash} : *tile,
              *response.mutable_tile());
    if (withProducts) {
      writeProducts(key, {tile->products}, encoding, *response.mutable_tile());
    }
    response.set_sequence(sequence);
    call.finish(response);
  };
  call.cache.get(*view, key, *encoding, finish);
}

absl::StatusOr<ViewStart> readStart(const Call& call, const v1::ViewStart& message) {
  absl::Status status = call.checkRead(message.read());
  status.Update(checkRange("start.cached (count)", message.cached_size(), 0, kMaxKnownTiles));
  if (!status.ok()) {
    return status;
  }
  const absl::StatusOr<core::TileEncoding> encoding = fromProto(message.encoding());
  if (!encoding.ok()) {
    return encoding.status();
  }
  ViewStart start{.encoding = *encoding,
                  .read = readOptions(message.read()),
                  .acceptPatches = message.accept_patches(),
                  .keptRemovedTiles = message.kept_removed_tiles(),
                  .area = call.caller.area,
                  .withProducts = message.with_products()};
  for (const v1::HeldTile& tile : message.held()) {
    start.held.push_back(fromProto(tile));
  }
  if (message.has_cursor()) {
    start.cursor = fromProto(message.cursor());
  }
  return start;
}

ViewRequest readRequest(const v1::StreamViewRequest& message, core::StreamingSettings settings) {
  settings.lodCount = message.has_lod_count() ? message.lod_count() : settings.lodCount;
  settings.radius = message.has_radius() ? message.radius() : settings.radius;
  ViewRequest request{.number = message.request_number(),
                      .settings = settings,
                      .hasDefaultLodCount = !message.has_lod_count(),
                      .hasDefaultRadius = !message.has_radius()};
  for (const v1::Vec3& viewpoint : message.viewpoints()) {
    request.viewpointsVoxels.push_back(fromProto(viewpoint));
  }
  return request;
}

/// A tile leaves `cached` when it is first sent, since the client may then replace its copy.
void writePart(const GroupPart& part, const Caller& caller, core::TileEncoding encoding,
               std::map<core::TileKey, std::uint64_t>& cached, v1::TileGroup& message) {
  *message.mutable_cursor() = toProto(part.cursor);
  if (part.revised) {
    v1::RevisedWorld& revised = *message.mutable_revised();
    revised.set_revised_at(part.revised->revisedAt());
    revised.set_fingerprint(part.revised->snapshot().fingerprint());
    *revised.mutable_configuration() = configurationFor(caller, *part.revised);
  }
  for (const GroupPart::Tile& tile : part.tiles) {
    v1::Tile& written = *message.add_tiles();
    if (const auto copy = cached.extract(tile.key); copy && copy.mapped() == tile.encoded->hash) {
      writeTile(tile.key, EncodedTile{tile.encoded->hash}, written);
    } else {
      writeTile(tile.key, *tile.encoded, written);
    }
    writeProducts(tile.key, tile.products, encoding, written);
    written.set_seam_mask(tile.seams);
  }
  for (const core::TileKey& key : part.removed) {
    *message.add_removed() = toProto(key);
  }
  for (const auto& [key, seams] : part.seams) {
    v1::SeamChange& written = *message.add_seams();
    *written.mutable_key() = toProto(key);
    written.set_seam_mask(seams);
  }
  for (const core::TileKey& key : part.affected) {
    *message.add_affected() = toProto(key);
  }
  for (const SharedPiece& piece : part.pieces) {
    *message.add_pieces() = toProto(*piece);
  }
  message.set_continued(part.continued);
}

class ViewStream final : public Stream<ViewMessage> {
 public:
  explicit ViewStream(const Call& call)
      : Stream(call, call.metrics.viewStreams),
        viewer_(
            std::make_shared<Viewer>(call.pool, *this, call.timeline, call.cache, call.collapses)) {
    attach(viewer_);
    readNext();
  }

 private:
  void onRead(std::optional<Bytes> bytes) override {
    if (!bytes) {
      viewer_->close();
    } else if (const absl::Status status = takeRequest(*bytes); !status.ok()) {
      viewer_->end(status);
    }
  }

  absl::Status takeRequest(const Bytes& bytes) {
    v1::StreamViewRequest message;
    if (absl::Status status = parse(bytes, message); !status.ok()) {
      return status;
    }
    if (std::exchange(isFirst_, false)) {
      absl::StatusOr<ViewStart> start = readStart(call(), message.start());
      encoding_ = start.ok() ? start->encoding : encoding_;
      if (absl::Status status = start.ok() ? viewer_->start(*std::move(start)) : start.status();
          !status.ok()) {
        return status;
      }
      for (const v1::HeldTile& tile : message.start().cached()) {
        cached_[fromProto(tile.key())] = tile.hash();
      }
      cachedBytes_ = kBytesPerCachedTile * std::ssize(cached_);
    } else if (message.has_start()) {
      return absl::InvalidArgumentError("start: only the first message may have it");
    }
    const core::StreamingSettings defaults =
        call().timeline.newest().view.snapshot().configuration().streaming;
    ViewRequest request = readRequest(message, defaults);
    const Limits& limits = call().gate.limits();
    absl::Status status = checkLimit("radius", request.settings.radius, limits.viewRadius);
    status.Update(checkLimit("viewpoints (count)", message.viewpoints_size(), limits.viewpoints));
    status.Update(checkViewRequest(request));
    if (call().caller.area) {
      status.Update(
          checkLimit("radius, for a token with an area", request.settings.radius, defaults.radius));
      status.Update(checkLimit("lod_count, for a token with an area", request.settings.lodCount,
                               defaults.lodCount));
      status.Update(checkInArea(call().caller, "viewpoints", request.viewpointsVoxels));
    }
    if (status.ok()) {
      status = call().gate.accounts().resizeView(
          call().caller, viewBytes(request, message.start().held_size()) + cachedBytes_);
    }
    // The next request is read only once a worker has taken this one in the caller's turn, so a
    // flood of requests stays within the caller's fair share.
    return status.ok() ? viewer_->request(std::move(request), [this] { readNext(); }) : status;
  }

  std::vector<Bytes> encode(const ViewMessage& message) override {
    v1::StreamViewResponse response;
    for (const GroupPart& part : message.parts) {
      writePart(part, call().caller, encoding_, cached_, *response.add_groups());
    }
    if (message.complete) {
      v1::ViewComplete& complete = *response.mutable_complete();
      complete.set_request_number(message.complete->requestNumber);
      *complete.mutable_cursor() = toProto(message.complete->cursor);
    }
    return {serialize(response)};
  }

  static constexpr std::int64_t kBytesPerCachedTile = 64;

  const std::shared_ptr<Viewer> viewer_;
  bool isFirst_ = true;
  core::TileEncoding encoding_{};
  /// The hashes of the payloads that the client has. It is filled before the first message.
  std::map<core::TileKey, std::uint64_t> cached_;
  std::int64_t cachedBytes_ = 0;
};

}  // namespace

void addTileService(Router& router) {
  router.addUnary("TileService/GetTile", Scope::view, JobClass::bulk, getTile);
  router.addStream<ViewStream>("TileService/StreamView", Scope::view);
}

}  // namespace voxelforge::server
