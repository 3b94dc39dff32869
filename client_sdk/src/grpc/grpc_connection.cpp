// The Connection that speaks gRPC.
#include <absl/strings/str_cat.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "grpc/grpc_stream.h"
#include "grpc/view_decoder.h"
#include "voxelforge/client/connection.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/proto/protocol.h"
#include "voxelforge/v1/edits.grpc.pb.h"
#include "voxelforge/v1/queries.grpc.pb.h"
#include "voxelforge/v1/routes.grpc.pb.h"
#include "voxelforge/v1/tiles.grpc.pb.h"
#include "voxelforge/v1/world.grpc.pb.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using proto::fromProto;
using proto::toProto;

/// A silent server is pinged after this long, and given up on after as long again.
constexpr int kKeepaliveMilliseconds = 15'000;

std::shared_ptr<grpc::Channel> openChannel(const ConnectionOptions& options) {
  grpc::ChannelArguments arguments;
  // Connections in one process share no socket, so one that stops reading cannot stall another.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return grpc::CreateCustomChannel(options.address, grpc::InsecureChannelCredentials(), arguments);
}

template <typename Request>
Request reading(const ReadOptions& read, Request request = {}) {
  if (read.atSequence) {
    request.mutable_read()->set_at_sequence(*read.atSequence);
  }
  request.mutable_read()->set_min_sequence(read.minSequence);
  return request;
}

/// Turns a response into a result, or passes on the failure of its call.
template <typename Result, typename Response, typename Convert>
absl::StatusOr<Result> then(const absl::StatusOr<Response>& response, const Convert& convert) {
  if (!response.ok()) {
    return response.status();
  }
  return convert(*response);
}

absl::StatusOr<WorldInfo> decodeInfo(const v1::GetWorldInfoResponse& message) {
  if (message.protocol_version() < 1 || message.protocol_version() > proto::kProtocolVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the server needs protocol version ", message.protocol_version(),
                     ", and this client speaks up to ", proto::kProtocolVersion));
  }
  return then<WorldInfo>(fromProto(message.configuration()), [&](const WorldConfiguration& world) {
    return WorldInfo{
        message.protocol_version(), {message.features().begin(), message.features().end()},
        message.server_version(),   fromProto(message.identity()),
        fromProto(message.head()),  world};
  });
}

absl::StatusOr<ResolvedWorldSnapshot> decodeSnapshot(const v1::GetSnapshotResponse& message) {
  std::string error;
  std::optional<ResolvedWorldSnapshot> snapshot =
      ResolvedWorldSnapshot::FromJson(message.json(), error);
  if (!snapshot) {
    return absl::UnimplementedError("this client cannot read the server's world: " + error);
  }
  if (snapshot->fingerprint() != message.identity().fingerprint()) {
    return absl::UnimplementedError(absl::StrCat(
        "this client makes terrain with the fingerprint ", formatHash(snapshot->fingerprint()),
        " of a world whose own is ", formatHash(message.identity().fingerprint())));
  }
  return *std::move(snapshot);
}

template <typename Message>
absl::StatusOr<LogBatch> decodeEntries(const Message& message, bool isLast) {
  LogBatch batch{.isLast = isLast};
  for (const v1::LogEntry& sent : message.entries()) {
    absl::StatusOr<LogEntry> entry = fromProto(sent);
    if (!entry.ok()) {
      return absl::IsUnimplemented(entry.status()) ? entry.status()
                                                   : absl::DataLossError(entry.status().message());
    }
    batch.entries.push_back(*std::move(entry));
  }
  return batch;
}

template <typename Message>
absl::StatusOr<RouteReport> decodeRoutes(const Message& message) {
  RouteReport report{message.sequence()};
  for (const v1::AuditedRoute& sent : message.routes()) {
    absl::StatusOr<AuditedRoute> route = fromProto(sent);
    if (!route.ok()) {
      return route.status();
    }
    report.routes.push_back(*std::move(route));
  }
  return report;
}

absl::StatusOr<EditAnswer> decodeAnswer(const v1::SubmitEditsResponse& message) {
  if (message.has_refusal()) {
    return EditAnswer{message.request_id(), fromProto(message.refusal())};
  }
  if (!message.has_receipt()) {
    return absl::UnimplementedError("the server gave an edit an outcome of an unknown kind");
  }
  const v1::Receipt& receipt = message.receipt();
  return EditAnswer{message.request_id(),
                    Receipt{{receipt.sequence(), receipt.chain()}, receipt.duplicate()}};
}

/// The first message of a view stream, less the view.
v1::StreamViewRequest encodeStart(const ViewStart& start) {
  v1::StreamViewRequest request;
  v1::ViewStart& message = *request.mutable_start() = reading<v1::ViewStart>(start.read);
  message.set_encoding(toProto(start.encoding));
  for (const HeldTile& tile : start.held) {
    *message.add_held() = toProto(tile);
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

class GrpcConnection final : public Connection {
 public:
  explicit GrpcConnection(const ConnectionOptions& options)
      : callTimeout_(options.callTimeout), channel_(openChannel(options)) {}

  absl::StatusOr<WorldInfo> worldInfo(std::stop_token stop) override {
    v1::GetWorldInfoRequest request;
    request.set_protocol_version(proto::kProtocolVersion);
    request.mutable_features()->Add(proto::kFeatures.begin(), proto::kFeatures.end());
    return then<WorldInfo>(call(world_, &WorldStub::GetWorldInfo, request, stop), decodeInfo);
  }

  absl::StatusOr<ResolvedWorldSnapshot> snapshot(std::stop_token stop) override {
    return then<ResolvedWorldSnapshot>(
        call(world_, &WorldStub::GetSnapshot, v1::GetSnapshotRequest(), stop), decodeSnapshot);
  }

  absl::StatusOr<std::vector<float>> densitiesAt(std::span<const Vec3d> positions,
                                                 const ReadOptions& read) override {
    auto request = reading<v1::QueryDensityRequest>(read);
    for (const Vec3d& position : positions) {
      *request.add_positions() = toProto(position);
    }
    return then<std::vector<float>>(
        call(queries_, &QueryStub::QueryDensity, request), [](const auto& response) {
          return std::vector<float>(response.densities().begin(), response.densities().end());
        });
  }

  absl::StatusOr<std::optional<Vec3d>> firstSolidAlongSegment(const Vec3d& start, const Vec3d& end,
                                                              double spacing,
                                                              const ReadOptions& read) override {
    auto request = reading<v1::QuerySegmentRequest>(read);
    *request.mutable_start() = toProto(start);
    *request.mutable_end() = toProto(end);
    request.set_spacing(spacing);
    return then<std::optional<Vec3d>>(
        call(queries_, &QueryStub::QuerySegment, request), [](const auto& response) {
          return response.solid() ? std::optional(fromProto(response.first_solid())) : std::nullopt;
        });
  }

  absl::StatusOr<std::optional<RayHit>> castRay(const Vec3d& origin, const Vec3d& direction,
                                                double maxDistanceVoxels,
                                                const ReadOptions& read) override {
    auto request = reading<v1::QueryRayRequest>(read);
    *request.mutable_origin() = toProto(origin);
    *request.mutable_direction() = toProto(direction);
    request.set_max_distance(maxDistanceVoxels);
    return then<std::optional<RayHit>>(
        call(queries_, &QueryStub::QueryRay, request), [](const auto& response) {
          const v1::RayHit& hit = response.hit();
          const RayHit found{fromProto(hit.position()), hit.distance(), fromProto(hit.normal()),
                             static_cast<std::uint8_t>(hit.material())};
          return response.has_hit() ? std::optional(found) : std::nullopt;
        });
  }

  absl::StatusOr<BoxClassification> classifyBox(const Vec3i& origin, int step, int cells,
                                                const ReadOptions& read) override {
    auto request = reading<v1::QueryBoxRequest>(read);
    request.set_x(origin.x);
    request.set_y(origin.y);
    request.set_z(origin.z);
    request.set_step(step);
    request.set_cells(cells);
    return then<BoxClassification>(
        call(queries_, &QueryStub::QueryBox, request),
        [](const auto& response) { return fromProto(response.classification()); });
  }

  absl::StatusOr<std::vector<Spawn>> findSpawns(const SpawnQuery& query,
                                                const ReadOptions& read) override {
    return then<std::vector<Spawn>>(
        call(queries_, &QueryStub::QuerySpawns, reading(read, toProto(query))),
        [](const auto& response) {
          std::vector<Spawn> spawns;
          for (const v1::Spawn& spawn : response.spawns()) {
            spawns.push_back(fromProto(spawn));
          }
          return spawns;
        });
  }

  absl::StatusOr<RouteReport> listRoutes(const ReadOptions& read) override {
    return then<RouteReport>(
        call(routes_, &RouteStub::ListRoutes, reading<v1::ListRoutesRequest>(read)),
        decodeRoutes<v1::ListRoutesResponse>);
  }

  std::unique_ptr<Reader<RouteReport>> watchRoutes(std::stop_token stop) override {
    using Message = v1::WatchRoutesResponse;
    return std::make_unique<
        GrpcReader<Reader<RouteReport>, grpc::ClientReader<Message>, Message, RouteReport>>(
        stop, [&](grpc::ClientContext* context) { return routes_.WatchRoutes(context, {}); },
        decodeRoutes<Message>);
  }

  absl::StatusOr<TileMesh> tile(const TileKey& key, const Palette& palette,
                                const ReadOptions& read) override {
    auto request = reading<v1::GetTileRequest>(read);
    *request.mutable_key() = toProto(key);
    request.set_encoding(toProto(TileEncoding::compact));
    return then<TileMesh>(call(tiles_, &TileStub::GetTile, request), [&](const auto& response) {
      return decodeTileMessage(response.tile(), palette);
    });
  }

  absl::StatusOr<std::uint64_t> tileHash(const TileKey& key, const ReadOptions& read,
                                         std::stop_token stop) override {
    auto request = reading<v1::GetTileRequest>(read);
    *request.mutable_key() = toProto(key);
    request.set_encoding(toProto(TileEncoding::compact));
    request.set_hash_only(true);
    return then<std::uint64_t>(call(tiles_, &TileStub::GetTile, request, stop),
                               [](const auto& response) { return response.tile().hash(); });
  }

  std::unique_ptr<ViewStream> streamView(ViewStart start, std::stop_token stop) override {
    return std::make_unique<
        GrpcStream<NumberedView, ViewBatch, v1::StreamViewRequest, v1::StreamViewResponse>>(
        stop, std::bind_front(&TileStub::StreamView, &tiles_),
        [first = encodeStart(start)](const NumberedView& view) mutable {
          return withView(std::exchange(first, {}), view);
        },
        ViewDecoder(start.palette));
  }

  absl::StatusOr<LogBatch> listEdits(std::uint64_t afterSequence,
                                     const ReadOptions& read) override {
    auto request = reading<v1::ListEditsRequest>(read);
    request.set_after_sequence(afterSequence);
    return then<LogBatch>(call(edits_, &EditStub::ListEdits, request), [](const auto& page) {
      return decodeEntries(page, !page.has_next_after_sequence());
    });
  }

  std::unique_ptr<Reader<LogBatch>> watchEdits(const LogStart& start,
                                               std::stop_token stop) override {
    using Message = v1::WatchEditsResponse;
    v1::WatchEditsRequest request;
    if (const auto* cursor = std::get_if<LogCursor>(&start)) {
      *request.mutable_after() = toProto(*cursor);
    } else {
      request.set_after_sequence(std::get<std::uint64_t>(start));
    }
    return std::make_unique<
        GrpcReader<Reader<LogBatch>, grpc::ClientReader<Message>, Message, LogBatch>>(
        stop, [&](grpc::ClientContext* context) { return edits_.WatchEdits(context, request); },
        [](const Message& message) { return decodeEntries(message, message.caught_up()); });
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
    return std::make_unique<
        GrpcStream<EditRequest, EditAnswer, v1::SubmitEditsRequest, v1::SubmitEditsResponse>>(
        stop, std::bind_front(&EditStub::SubmitEdits, &edits_), encode, decodeAnswer);
  }

 private:
  using WorldStub = v1::WorldService::Stub;
  using QueryStub = v1::QueryService::Stub;
  using RouteStub = v1::RouteService::Stub;
  using TileStub = v1::TileService::Stub;
  using EditStub = v1::EditService::Stub;

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> call(Stub& stub,
                                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request, const std::stop_token& stop = {}) {
    CallContext context(stop);
    context.set_deadline(std::chrono::system_clock::now() + callTimeout_);
    Response response;
    if (const grpc::Status status = (stub.*method)(&context, request, &response); !status.ok()) {
      return proto::fromGrpc(status);
    }
    return response;
  }

  std::chrono::milliseconds callTimeout_;
  std::shared_ptr<grpc::Channel> channel_;
  WorldStub world_{channel_};
  QueryStub queries_{channel_};
  RouteStub routes_{channel_};
  TileStub tiles_{channel_};
  EditStub edits_{channel_};
};

}  // namespace

std::unique_ptr<Connection> connect(const ConnectionOptions& options) {
  return std::make_unique<GrpcConnection>(options);
}

}  // namespace voxelforge::client
