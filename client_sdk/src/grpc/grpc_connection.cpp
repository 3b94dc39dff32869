// The Connection that speaks gRPC. Each method builds one RPC's request and decodes its response.
#include <atomic>
#include <deque>

#include "checks.h"
#include "connector.h"
#include "grpc/call.h"
#include "grpc/channel.h"
#include "grpc/features.h"
#include "grpc/grpc_stream.h"
#include "grpc/messages.h"
#include "grpc/view_decoder.h"
#include "latest.h"
#include "offline/offline_world.h"
#include "voxelforge/proto/convert_paths.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using proto::toProto;

constexpr auto kDecode = [](const auto& message) { return decode(message); };

/// A server that has no NavigationService says only that it does not know the method.
absl::Status explainedForPaths(const absl::Status& status) {
  return absl::IsUnimplemented(status) ? missingFeatureError("path.find") : status;
}

class PathReader final
    : public GrpcReader<Reader<PathUpdate>, grpc::ClientReader<v1::WatchPathResponse>,
                        v1::WatchPathResponse, PathUpdate> {
 public:
  using GrpcReader::GrpcReader;

  absl::Status finish() override { return explainedForPaths(GrpcReader::finish()); }
};

class GrpcConnection final : public Connection {
 public:
  explicit GrpcConnection(const ConnectionOptions& options)
      : options_(options), refusal_(checkOptions(options)) {
    const auto credentials = refusal_.ok() ? credentialsFor(options) : nullptr;
    for (const std::string& address : addressesOf(options)) {
      servers_.emplace_back(openChannel(address, credentials, options.connectTimeout));
    }
    setToken(options.token).IgnoreError();  // `refusal_` already holds any error.
  }

  absl::Status setToken(const std::string& token) override {
    const absl::StatusOr<std::string> checked = checkedToken(token, options_);
    if (checked.ok()) {
      token_.set(*checked);
    }
    return checked.status();
  }

  absl::StatusOr<WorldInfo> worldInfo(std::stop_token stop) override {
    const std::size_t first = current_;
    absl::StatusOr<WorldInfo> info;
    for (std::size_t tried = 0; tried < servers_.size(); ++tried) {
      const std::size_t index = (first + tried) % servers_.size();
      info = ask(servers_[index].world, &WorldStub::GetWorldInfo, encodeGreeting(), stop);
      if (!absl::IsUnavailable(info.status()) && !absl::IsDeadlineExceeded(info.status())) {
        current_ = index;
        break;
      }
    }
    if (info.ok()) {
      features_.set(info->features);
    }
    return info;
  }

  absl::Status checkCursor(const LogCursor& cursor, std::stop_token stop) override {
    v1::GetWorldInfoRequest request = encodeGreeting();
    *request.mutable_cursor() = toProto(cursor);
    return call(server().world, &WorldStub::GetWorldInfo, request, stop).status();
  }

  absl::StatusOr<ResolvedWorldSnapshot> snapshotAt(std::uint64_t sequence,
                                                   std::stop_token stop) override {
    v1::GetSnapshotRequest request;
    request.set_at_sequence(sequence);
    return then<ResolvedWorldSnapshot>(
        call(server().world, &WorldStub::GetSnapshot, request, stop),
        [&](const v1::GetSnapshotResponse& response) {
          // A server that does not support revisions gives a fingerprint only in its identity.
          const std::uint64_t fingerprint = sequence != 0 && response.fingerprint() != 0
                                                ? response.fingerprint()
                                                : response.identity().fingerprint();
          return decodeSnapshot(response.json(), fingerprint,
                                [&](std::uint64_t hash) { return asset(hash, stop); });
        });
  }

  absl::StatusOr<Asset> asset(std::uint64_t hash, std::stop_token stop) override {
    v1::GetAssetRequest request;
    request.set_hash(hash);
    return ask(server().world, &WorldStub::GetAsset, request, stop);
  }

  absl::StatusOr<std::vector<float>> densitiesAt(std::span<const Vec3d> positions,
                                                 const ReadOptions& read) override {
    return ask(server().queries, &QueryStub::QueryDensity, densityRequest(positions, read));
  }

  absl::StatusOr<PointAnswer> samplePoints(const PointQuery& query, const ReadOptions& read,
                                           std::stop_token stop) override {
    v1::QueryDensityRequest request = densityRequest(query.pointsVoxels, read);
    request.set_include_materials(query.withMaterials);
    request.set_include_underwater(true);
    return then<PointAnswer>(call(server().queries, &QueryStub::QueryDensity, request, stop),
                             [&](const auto& response) { return decodeSamples(response, query); });
  }

  absl::StatusOr<std::optional<Vec3d>> firstSolidAlongSegment(const Vec3d& start, const Vec3d& end,
                                                              double spacing,
                                                              const ReadOptions& read) override {
    auto request = reading<v1::QuerySegmentRequest>(read);
    *request.mutable_start() = toProto(start);
    *request.mutable_end() = toProto(end);
    request.set_spacing(spacing);
    return ask(server().queries, &QueryStub::QuerySegment, request);
  }

  absl::StatusOr<RayAnswer> castRay(const RayQuery& ray, const ReadOptions& read,
                                    std::stop_token stop) override {
    auto request = reading<v1::QueryRayRequest>(read);
    *request.mutable_origin() = toProto(ray.origin);
    *request.mutable_direction() = toProto(ray.direction);
    request.set_max_distance(ray.maxDistanceVoxels);
    return ask(server().queries, &QueryStub::QueryRay, request, stop);
  }

  absl::StatusOr<BoxClassification> classifyBox(const Vec3i& origin, int step, int cells,
                                                const ReadOptions& read) override {
    auto request = reading<v1::QueryBoxRequest>(read);
    request.set_x(origin.x);
    request.set_y(origin.y);
    request.set_z(origin.z);
    request.set_step(step);
    request.set_cells(cells);
    return ask(server().queries, &QueryStub::QueryBox, request);
  }

  absl::StatusOr<SpawnAnswer> findSpawns(const SpawnQuery& query, const ReadOptions& read,
                                         std::stop_token stop) override {
    return ask(server().queries, &QueryStub::QuerySpawns, reading(read, toProto(query)), stop);
  }

  absl::StatusOr<PreviewAnswer> previewEdit(const PreviewQuery& query, const Palette& palette,
                                            const ReadOptions& read,
                                            std::stop_token stop) override {
    if (absl::Status status = checkFeaturesOf(query.edit, featureFetcher(stop)); !status.ok()) {
      return status;
    }
    auto request = reading<v1::PreviewEditRequest>(read);
    *request.mutable_edit() = toProto(query.edit);
    if (query.withTiles) {
      request.set_encoding(toProto(TileEncoding::compact));
    }
    return then<PreviewAnswer>(
        call(server().edits, &EditStub::PreviewEdit, request, stop),
        [&](const auto& response) { return decodePreview(response, palette); });
  }

  absl::StatusOr<CopyAnswer> copyTerrain(const VoxelBox& boxVoxels, const ReadOptions& read,
                                         std::stop_token stop) override {
    auto request = reading<v1::CopyTerrainRequest>(read);
    *request.mutable_box() = toProto(boxVoxels);
    return ask(server().queries, &QueryStub::CopyTerrain, request, stop);
  }

  absl::StatusOr<Path> findPath(const PathQuery& query, const ReadOptions& read,
                                std::stop_token stop) override {
    auto request = reading<v1::FindPathRequest>(read);
    *request.mutable_query() = toProto(query);
    absl::StatusOr<Path> path = ask(server().navigation, &NavigationStub::FindPath, request, stop);
    return path.ok() ? std::move(path) : explainedForPaths(path.status());
  }

  std::unique_ptr<Reader<PathUpdate>> watchPath(const PathQuery& query, const ReadOptions& read,
                                                std::stop_token stop) override {
    auto request = reading<v1::WatchPathRequest>(read);
    *request.mutable_query() = toProto(query);
    return std::make_unique<PathReader>(
        settings(stop),
        [&](grpc::ClientContext* context) {
          return server().navigation.WatchPath(context, request);
        },
        kDecode);
  }

  absl::StatusOr<RouteReport> listRoutes(const ReadOptions& read) override {
    return ask(server().routes, &RouteStub::ListRoutes, reading<v1::ListRoutesRequest>(read));
  }

  std::unique_ptr<Reader<RouteReport>> watchRoutes(std::stop_token stop) override {
    return watch<RouteReport, v1::WatchRoutesResponse>(stop, [&](grpc::ClientContext* context) {
      return server().routes.WatchRoutes(context, {});
    });
  }

  absl::StatusOr<TileMesh> tile(const TileKey& key, const Palette& palette,
                                const ReadOptions& read) override {
    return then<TileMesh>(
        call(server().tiles, &TileStub::GetTile, tileRequest(key, read)),
        [&](const auto& response) { return decodeTileMessage(response.tile(), palette); });
  }

  absl::StatusOr<ShownTile> tileWithProducts(const TileKey& key,
                                             const WorldConfiguration& configuration,
                                             const ReadOptions& read) override {
    v1::GetTileRequest request = tileRequest(key, read);
    request.set_with_products(true);
    return then<ShownTile>(call(server().tiles, &TileStub::GetTile, request),
                           [&](const auto& response) {
                             return decodeTileWithProducts(response.tile(), configuration);
                           });
  }

  absl::StatusOr<TileHash> tileHash(const TileKey& key, const ReadOptions& read,
                                    std::stop_token stop) override {
    v1::GetTileRequest request = tileRequest(key, read);
    request.set_hash_only(true);
    return ask(server().tiles, &TileStub::GetTile, request, stop);
  }

  std::unique_ptr<ViewStream> streamView(ViewStart start, std::stop_token stop) override {
    return std::make_unique<
        GrpcStream<NumberedView, ViewBatch, v1::StreamViewRequest, v1::StreamViewResponse>>(
        settings(stop), std::bind_front(&TileStub::StreamView, &server().tiles),
        [first = encodeStart(start)](const NumberedView& view) mutable {
          return withView(std::exchange(first, {}), view);
        },
        ViewDecoder(start));
  }

  std::unique_ptr<AreaStream> watchArea(const ReadOptions& read, std::stop_token stop) override {
    return std::make_unique<
        GrpcStream<AreaRequest, AreaUpdate, v1::WatchAreaRequest, v1::WatchAreaResponse>>(
        settings(stop), std::bind_front(&AreaStub::WatchArea, &server().areas),
        [read](const AreaRequest& request) { return reading(read, toProto(request)); }, kDecode);
  }

  absl::StatusOr<FetchedTile> tileAtCursor(const TileKey& key, const LogCursor& cursor,
                                           std::uint64_t knownHash, std::stop_token stop) override {
    v1::GetTileRequest request = tileRequest(key, {});
    *request.mutable_at_cursor() = toProto(cursor);
    request.set_known_hash(knownHash);
    request.set_with_products(true);
    return then<FetchedTile>(call(server().tiles, &TileStub::GetTile, request, stop),
                             decodeFetchedTile);
  }

  absl::StatusOr<HistoryPage> listEdits(const HistoryQuery& query,
                                        const ReadOptions& read) override {
    auto request = reading<v1::ListEditsRequest>(read);
    *request.mutable_filter() = toProto(query.filter);
    request.set_newest_first(query.newestFirst);
    request.set_page_size(query.pageSize);
    request.set_after_sequence(query.resume);
    request.set_rollbacks_of(query.rollbacksOf);
    return ask(server().edits, &EditStub::ListEdits, request);
  }

  absl::StatusOr<EditSummary> summarizeEdits(const EditFilter& filter, std::uint32_t limit,
                                             const ReadOptions& read) override {
    auto request = reading<v1::SummarizeEditsRequest>(read);
    *request.mutable_filter() = toProto(filter);
    request.set_limit(limit);
    return ask(server().edits, &EditStub::SummarizeEdits, request);
  }

  absl::StatusOr<AuthorPage> listAuthors(const std::string& containing,
                                         const std::string& afterAuthor) override {
    v1::ListAuthorsRequest request;
    request.set_containing(containing);
    request.set_after_author(afterAuthor);
    return ask(server().edits, &EditStub::ListAuthors, request);
  }

  std::unique_ptr<Reader<LogBatch>> watchMatchingEdits(const LogStart& start,
                                                       const EditFilter& filter,
                                                       std::stop_token stop) override {
    v1::WatchEditsRequest request;
    if (const auto* cursor = std::get_if<LogCursor>(&start)) {
      *request.mutable_after() = toProto(*cursor);
    } else {
      request.set_after_sequence(std::get<std::uint64_t>(start));
    }
    *request.mutable_filter() = toProto(filter);
    const auto decodeMatching = [isFiltered = filter !=
                                              EditFilter()](const v1::WatchEditsResponse& message) {
      return isFiltered && !message.has_passed() ? missingFeatureError("watch.filter")
                                                 : decode(message);
    };
    return watch<LogBatch, v1::WatchEditsResponse>(
        stop,
        [&](grpc::ClientContext* context) { return server().edits.WatchEdits(context, request); },
        decodeMatching);
  }

  std::unique_ptr<EditStream> submitEdits(std::optional<std::uint64_t> worldId,
                                          std::stop_token stop) override {
    const auto encode = [worldId](const EditRequest& edit) {
      v1::SubmitEditsRequest request;
      *request.mutable_edit() = toProto(edit);
      if (worldId) {
        request.set_world_id(*worldId);
      }
      return request;
    };
    auto stream = std::make_unique<
        GrpcStream<EditRequest, EditAnswer, v1::SubmitEditsRequest, v1::SubmitEditsResponse>>(
        settings(stop), std::bind_front(&EditStub::SubmitEdits, &server().edits), encode, kDecode);
    return withFeatureChecks(std::move(stream), featureFetcher(stop));
  }

  absl::StatusOr<RollbackPreview> previewRollback(const EditFilter& filter, const ReadOptions& read,
                                                  std::uint64_t afterSequence) override {
    auto request = reading<v1::PreviewRollbackRequest>(read);
    *request.mutable_filter() = toProto(filter);
    request.set_after_sequence(afterSequence);
    return ask(server().moderation, &ModerationStub::PreviewRollback, request);
  }

  absl::StatusOr<ClaimPage> listClaims(const std::string& afterId,
                                       const std::optional<VoxelBox>& box) override {
    v1::ListClaimsRequest request;
    request.set_after_id(afterId);
    if (box) {
      *request.mutable_box() = toProto(*box);
    }
    return ask(server().moderation, &ModerationStub::ListClaims, request);
  }

  absl::StatusOr<BanPage> listBans(const std::string& afterAuthor) override {
    v1::ListBansRequest request;
    request.set_after_author(afterAuthor);
    return ask(server().moderation, &ModerationStub::ListBans, request);
  }

  absl::StatusOr<std::vector<std::string>> findAuthors(const std::string& name) override {
    v1::FindAuthorsRequest request;
    request.set_name(name);
    return ask(server().moderation, &ModerationStub::FindAuthors, request);
  }

  absl::StatusOr<std::uint64_t> forgetAuthor(const std::string& author) override {
    v1::ForgetAuthorRequest request;
    request.set_author(author);
    return ask(server().moderation, &ModerationStub::ForgetAuthor, request);
  }

 private:
  static v1::QueryDensityRequest densityRequest(std::span<const Vec3d> positions,
                                                const ReadOptions& read) {
    auto request = reading<v1::QueryDensityRequest>(read);
    for (const Vec3d& position : positions) {
      *request.add_positions() = toProto(position);
    }
    return request;
  }

  static v1::GetTileRequest tileRequest(const TileKey& key, const ReadOptions& read) {
    auto request = reading<v1::GetTileRequest>(read);
    *request.mutable_key() = toProto(key);
    request.set_encoding(toProto(TileEncoding::compact));
    return request;
  }

  Services& server() { return servers_[current_]; }

  /// The returned function gives the features from the last `worldInfo`, or asks the server if
  /// there has been none. It may outlive this connection, as a stream does.
  FetchFeatures featureFetcher(const std::stop_token& stop) {
    return [known = features_.get(), stub = server().world, settings = settings(stop),
            timeout = options_.callTimeout]() mutable -> absl::StatusOr<std::vector<std::string>> {
      if (!known) {
        const auto info =
            callUnary(settings, timeout, stub, &WorldStub::GetWorldInfo, encodeGreeting());
        if (!info.ok()) {
          return info.status();
        }
        known.emplace(info->features().begin(), info->features().end());
      }
      return *known;
    };
  }

  CallSettings settings(const std::stop_token& stop) const {
    return refusal_.ok() ? CallSettings{token_.get(), stop} : CallSettings{refusal_, stop};
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> call(Stub& stub, UnaryMethod<Stub, Request, Response> method,
                                const Request& request, const std::stop_token& stop = {}) {
    return callUnary(settings(stop), options_.callTimeout, stub, method, request);
  }

  /// Makes a call, and decodes its response.
  template <typename Stub, typename Request, typename Response>
  auto ask(Stub& stub, UnaryMethod<Stub, Request, Response> method, const Request& request,
           const std::stop_token& stop = {}) -> decltype(decode(Response())) {
    const absl::StatusOr<Response> response = call(stub, method, request, stop);
    if (!response.ok()) {
      return response.status();
    }
    return decode(*response);
  }

  template <typename Result, typename Message, typename Open>
  std::unique_ptr<Reader<Result>> watch(
      const std::stop_token& stop, const Open& open,
      std::function<absl::StatusOr<Result>(const Message&)> decodeMessage = kDecode) {
    return std::make_unique<
        GrpcReader<Reader<Result>, grpc::ClientReader<Message>, Message, Result>>(
        settings(stop), open, std::move(decodeMessage));
  }

  const ConnectionOptions options_;
  /// What is wrong with the options, if anything.
  const absl::Status refusal_;
  Latest<std::string> token_;
  Latest<std::optional<std::vector<std::string>>> features_;
  std::deque<Services> servers_;
  std::atomic<std::size_t> current_ = 0;
};

}  // namespace

std::unique_ptr<Connection> connect(const ConnectionOptions& options) {
  return std::make_unique<GrpcConnection>(options);
}

absl::StatusOr<std::unique_ptr<Client>> Client::create(const ClientOptions& options) {
  return createClient(options, options.offline ? offlineConnector(options) : connect);
}

}  // namespace voxelforge::client
