#include "grpc/messages.h"

#include <absl/strings/str_cat.h>

#include "grpc/view_decoder.h"
#include "voxelforge/proto/convert_paths.h"
#include "voxelforge/proto/protocol.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using proto::fromProto;
using proto::toProto;

/// Like `fromProto`, for a message that a server sent. It turns INVALID_ARGUMENT, which would blame
/// the caller, into DATA_LOSS.
template <typename Value, typename Message>
absl::StatusOr<Value> received(const Message& message) {
  absl::StatusOr<Value> value = fromProto(message);
  if (absl::IsInvalidArgument(value.status())) {
    return absl::DataLossError(value.status().message());
  }
  return value;
}

template <typename Value, typename Messages>
absl::StatusOr<std::vector<Value>> allReceived(const Messages& messages) {
  std::vector<Value> values;
  for (const auto& message : messages) {
    absl::StatusOr<Value> value = received<Value>(message);
    if (!value.ok()) {
      return value.status();
    }
    values.push_back(*std::move(value));
  }
  return values;
}

/// A page whose first member is the list of `messages`.
template <typename Page, typename Value, typename Messages, typename... Rest>
absl::StatusOr<Page> pageOf(const Messages& messages, Rest... rest) {
  absl::StatusOr<std::vector<Value>> values = allReceived<Value>(messages);
  if (!values.ok()) {
    return values.status();
  }
  return Page{*std::move(values), std::move(rest)...};
}

template <typename Message>
absl::StatusOr<RouteReport> decodeRoutes(const Message& message) {
  return then<RouteReport>(allReceived<AuditedRoute>(message.routes()), [&](const auto& routes) {
    return RouteReport{message.sequence(), routes};
  });
}

absl::StatusOr<Path> decodePath(const v1::Path& message) {
  Path path = fromProto(message);
  if (!std::ranges::all_of(path.waypoints, isInWorld)) {
    return absl::DataLossError("the server sent a path that leaves the world");
  }
  if (path.outcome == PathOutcome::found && path.waypoints.empty()) {
    return absl::DataLossError("the server found a path, and sent none of its waypoints");
  }
  return path;
}

Access decodeAccess(const v1::GetWorldInfoResponse& info) {
  const v1::Access& message = info.access();
  Access access{.author = message.author(),
                .scopes = {message.scopes().begin(), message.scopes().end()},
                .limits = {message.limits().begin(), message.limits().end()}};
  if (message.has_area()) {
    access.area = fromProto(message.area());
  }
  if (message.has_max_power()) {
    access.maxPower = message.max_power();
  }
  if (message.has_expiry_microseconds()) {
    access.expiryMicroseconds = message.expiry_microseconds();
    const std::int64_t now = std::max<std::int64_t>(info.time_microseconds(), 0);
    access.timeLeft =
        std::chrono::milliseconds((std::max(*access.expiryMicroseconds, now) - now) / 1000);
  }
  return access;
}

}  // namespace

v1::GetWorldInfoRequest encodeGreeting() {
  v1::GetWorldInfoRequest request;
  request.set_protocol_version(proto::kProtocolVersion);
  request.mutable_features()->Add(proto::kFeatures.begin(), proto::kFeatures.end());
  return request;
}

v1::StreamViewRequest encodeStart(const ViewStart& start) {
  v1::StreamViewRequest request;
  v1::ViewStart& message = *request.mutable_start() = reading<v1::ViewStart>(start.read);
  message.set_encoding(toProto(start.encoding));
  message.set_accept_patches(start.acceptPatches);
  message.set_with_products(start.withProducts);
  message.set_kept_removed_tiles(ViewDecoder::kKeptRemovedTiles);
  for (const HeldTile& tile : start.held) {
    *message.add_held() = toProto(tile);
  }
  for (const HeldTile& tile : start.cached) {
    *message.add_cached() = toProto(tile);
  }
  if (start.cursor) {
    *message.mutable_cursor() = toProto(*start.cursor);
  }
  return request;
}

v1::StreamViewRequest withView(v1::StreamViewRequest request, const NumberedView& wanted) {
  request.set_request_number(wanted.number);
  for (const Vec3d& viewpoint : wanted.view.viewpointsVoxels) {
    *request.add_viewpoints() = toProto(viewpoint);
  }
  if (wanted.view.lodCount) {
    request.set_lod_count(*wanted.view.lodCount);
  }
  if (wanted.view.radius) {
    request.set_radius(*wanted.view.radius);
  }
  return request;
}

absl::StatusOr<WorldInfo> decode(const v1::GetWorldInfoResponse& message) {
  if (message.protocol_version() < 1 || message.protocol_version() > proto::kProtocolVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the server needs protocol version ", message.protocol_version(),
                     ", and this client speaks up to ", proto::kProtocolVersion));
  }
  return then<WorldInfo>(fromProto(message.configuration()), [&](const WorldConfiguration& world) {
    return WorldInfo{.protocolVersion = message.protocol_version(),
                     .features = {message.features().begin(), message.features().end()},
                     .serverVersion = message.server_version(),
                     .identity = fromProto(message.identity()),
                     .head = fromProto(message.head()),
                     .configuration = world,
                     .access = decodeAccess(message),
                     .revisedAt = message.revised_at(),
                     .fingerprint = message.revised_at() != 0 ? message.fingerprint()
                                                              : message.identity().fingerprint()};
  });
}

absl::StatusOr<Asset> decode(const v1::GetAssetResponse& message) {
  std::string error;
  std::optional<Asset> asset = Asset::fromBytes(message.asset(), error);
  if (!asset) {
    return absl::DataLossError("the server sent a bad asset: " + error);
  }
  return *std::move(asset);
}

absl::StatusOr<ResolvedWorldSnapshot> decodeSnapshot(const std::string& json,
                                                     std::uint64_t fingerprint,
                                                     const FetchAsset& fetchAsset) {
  absl::Status fetched;
  const auto findAsset = [&](std::uint64_t hash) {
    const absl::StatusOr<Asset> asset = fetchAsset(hash);
    fetched.Update(asset.status());
    return asset.value_or(Asset());
  };
  std::string error;
  std::optional<ResolvedWorldSnapshot> snapshot =
      ResolvedWorldSnapshot::FromJson(json, std::nullopt, {.findAsset = findAsset}, error);
  if (!fetched.ok()) {
    return fetched;
  }
  if (!snapshot) {
    return absl::UnimplementedError("this client cannot read the server's world: " + error);
  }
  if (snapshot->fingerprint() != fingerprint) {
    return absl::UnimplementedError(absl::StrCat(
        "this client makes terrain with the fingerprint ", formatHash(snapshot->fingerprint()),
        " of a world whose own is ", formatHash(fingerprint)));
  }
  return *std::move(snapshot);
}

absl::StatusOr<std::vector<float>> decode(const v1::QueryDensityResponse& message) {
  return std::vector<float>(message.densities().begin(), message.densities().end());
}

absl::StatusOr<PointAnswer> decodeSamples(const v1::QueryDensityResponse& message,
                                          const PointQuery& query) {
  const auto count = static_cast<int>(query.pointsVoxels.size());
  if (message.densities_size() != count || message.underwater_size() != count ||
      (query.withMaterials && message.materials_size() != count)) {
    return absl::DataLossError("the server did not send one sample for each point");
  }
  PointAnswer answer{.sequence = message.sequence()};
  for (int index = 0; index < count; ++index) {
    const std::uint32_t material = query.withMaterials ? message.materials(index) : 0;
    answer.samples.push_back(
        {message.densities(index), static_cast<std::uint8_t>(material), message.underwater(index)});
  }
  return answer;
}

absl::StatusOr<std::optional<Vec3d>> decode(const v1::QuerySegmentResponse& message) {
  return message.solid() ? std::optional(fromProto(message.first_solid())) : std::nullopt;
}

absl::StatusOr<RayAnswer> decode(const v1::QueryRayResponse& message) {
  const v1::RayHit& hit = message.hit();
  const RayHit found{fromProto(hit.position()), hit.distance(), fromProto(hit.normal()),
                     static_cast<std::uint8_t>(hit.material())};
  return RayAnswer{message.has_hit() ? std::optional(found) : std::nullopt, message.sequence()};
}

absl::StatusOr<BoxClassification> decode(const v1::QueryBoxResponse& message) {
  return received<BoxClassification>(message.classification());
}

absl::StatusOr<SpawnAnswer> decode(const v1::QuerySpawnsResponse& message) {
  return pageOf<SpawnAnswer, Spawn>(message.spawns(), message.sequence());
}

absl::StatusOr<PreviewAnswer> decodePreview(const v1::PreviewEditResponse& message,
                                            const Palette& palette) {
  std::vector<TileMesh> tiles;
  for (const v1::Tile& tile : message.tiles()) {
    absl::StatusOr<TileMesh> mesh = decodeTileMessage(tile, palette);
    if (!mesh.ok()) {
      return mesh.status();
    }
    tiles.push_back(*std::move(mesh));
  }
  return then<PreviewAnswer>(received<Yields>(message.yields()), [&](const Yields& yields) {
    return then<PreviewAnswer>(
        received<Yields>(message.collapse_yields()), [&](const Yields& fell) {
          return PreviewAnswer{yields, std::move(tiles), message.sequence(), fell};
        });
  });
}

absl::StatusOr<CopyAnswer> decode(const v1::CopyTerrainResponse& message) {
  std::string error;
  const std::optional<Stamp> stamp = Stamp::fromBytes(message.stamp(), error);
  if (!stamp) {
    return absl::DataLossError("the server sent a bad stamp: " + error);
  }
  return CopyAnswer{*stamp, message.sequence()};
}

absl::StatusOr<Path> decode(const v1::FindPathResponse& message) {
  return decodePath(message.path());
}

absl::StatusOr<PathUpdate> decode(const v1::WatchPathResponse& message) {
  return then<PathUpdate>(decodePath(message.path()),
                          [&](const Path& path) { return PathUpdate{path, message.broke()}; });
}

absl::StatusOr<RouteReport> decode(const v1::ListRoutesResponse& message) {
  return decodeRoutes(message);
}

absl::StatusOr<RouteReport> decode(const v1::WatchRoutesResponse& message) {
  return decodeRoutes(message);
}

absl::StatusOr<TileHash> decode(const v1::GetTileResponse& message) {
  return TileHash{message.tile().hash(), message.sequence()};
}

absl::StatusOr<HistoryPage> decode(const v1::ListEditsResponse& message) {
  return pageOf<HistoryPage, LogEntry>(
      message.entries(),
      std::vector<std::uint64_t>(message.rolled_back().begin(), message.rolled_back().end()),
      message.has_next_after_sequence() ? std::optional(message.next_after_sequence())
                                        : std::nullopt);
}

absl::StatusOr<EditSummary> decode(const v1::SummarizeEditsResponse& message) {
  EditSummary summary{message.edit_count(), message.more(), message.author_count()};
  for (const v1::AuthorActivity& each : message.authors()) {
    summary.authors.push_back(
        {each.author(), each.edit_count(), each.dug(), each.added(), each.last_microseconds()});
  }
  return summary;
}

absl::StatusOr<AuthorPage> decode(const v1::ListAuthorsResponse& message) {
  return AuthorPage{
      {message.authors().begin(), message.authors().end()},
      message.has_next_after_author() ? std::optional(message.next_after_author()) : std::nullopt};
}

absl::StatusOr<LogBatch> decode(const v1::WatchEditsResponse& message) {
  return pageOf<LogBatch, LogEntry>(
      message.entries(), message.caught_up(),
      message.has_passed() ? std::optional(fromProto(message.passed())) : std::nullopt);
}

absl::StatusOr<AreaUpdate> decode(const v1::WatchAreaResponse& message) {
  return received<AreaUpdate>(message);
}

absl::StatusOr<FetchedTile> decodeFetchedTile(const v1::GetTileResponse& message) {
  const v1::Tile& tile = message.tile();
  FetchedTile fetched{tile.hash(),
                      tile.payload(),
                      nullptr,
                      tile.display_hash(),
                      tile.instances().packed(),
                      tile.instances().hash()};
  if (!tile.has_water()) {
    return fetched;
  }
  return then<FetchedTile>(received<WaterMesh>(tile.water()), [&](const WaterMesh& water) {
    fetched.water = std::make_shared<const WaterMesh>(water);
    return fetched;
  });
}

absl::StatusOr<EditAnswer> decode(const v1::SubmitEditsResponse& message) {
  if (message.has_refusal()) {
    return EditAnswer{message.request_id(), fromProto(message.refusal())};
  }
  if (!message.has_receipt()) {
    return absl::UnimplementedError("the server gave an edit an outcome of an unknown kind");
  }
  const v1::Receipt& receipt = message.receipt();
  return then<EditAnswer>(received<Yields>(receipt.yields()), [&](const Yields& yields) {
    return then<EditAnswer>(received<Yields>(receipt.collapse_yields()), [&](const Yields& fell) {
      const LogCursor cursor{receipt.sequence(), receipt.chain()};
      return EditAnswer{message.request_id(), Receipt{cursor, receipt.duplicate(), yields, fell}};
    });
  });
}

absl::StatusOr<RollbackPreview> decode(const v1::PreviewRollbackResponse& message) {
  const absl::StatusOr<SequenceSet> entries = received<SequenceSet>(message.entries());
  const absl::StatusOr<Yields> yields = received<Yields>(message.yields());
  const absl::StatusOr<Yields> fell = received<Yields>(message.collapse_yields());
  absl::Status status = entries.status();
  status.Update(yields.status());
  status.Update(fell.status());
  if (!status.ok()) {
    return status;
  }
  return RollbackPreview{*entries,
                         countSequences(*entries),
                         *yields,
                         message.more(),
                         message.sequence(),
                         message.reverted_count(),
                         message.restored_count(),
                         *fell};
}

absl::StatusOr<ClaimPage> decode(const v1::ListClaimsResponse& message) {
  return pageOf<ClaimPage, Claim>(message.claims(), message.more());
}

absl::StatusOr<BanPage> decode(const v1::ListBansResponse& message) {
  return pageOf<BanPage, Ban>(message.bans(), message.more());
}

absl::StatusOr<std::vector<std::string>> decode(const v1::FindAuthorsResponse& message) {
  return std::vector<std::string>(message.authors().begin(), message.authors().end());
}

absl::StatusOr<std::uint64_t> decode(const v1::ForgetAuthorResponse& message) {
  return message.entry_count();
}

}  // namespace voxelforge::client
