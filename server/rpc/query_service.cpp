#include "server/query/queries.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/v1/queries.grpc.pb.h"

namespace voxelforge::server {
namespace {

using proto::fromProto;
using proto::toProto;

template <typename Request>
double spacingOf(const Request& request) {
  return request.has_spacing() ? request.spacing() : kDefaultSpacingVoxels;
}

absl::Status fill(const core::WorldView& view, const v1::QueryDensityRequest& request,
                  v1::QueryDensityResponse& response) {
  std::vector<core::Vec3d> positions;
  for (const v1::Vec3& position : request.positions()) {
    positions.push_back(fromProto(position));
  }
  const absl::StatusOr<std::vector<float>> densities = queryDensities(view, positions);
  if (!densities.ok()) {
    return densities.status();
  }
  response.mutable_densities()->Add(densities->begin(), densities->end());
  for (const core::Vec3d& position : positions) {
    if (request.include_materials()) {
      response.add_materials(view.materialAt(position));
    }
    if (request.include_underwater()) {
      response.add_underwater(view.isUnderwaterAt(position));
    }
  }
  return absl::OkStatus();
}

absl::Status fill(const core::WorldView& view, const v1::QuerySegmentRequest& request,
                  v1::QuerySegmentResponse& response) {
  const absl::StatusOr<std::optional<core::Vec3d>> solid =
      querySegment(view, fromProto(request.start()), fromProto(request.end()), spacingOf(request));
  if (const std::optional<core::Vec3d> position = solid.value_or(std::nullopt)) {
    response.set_solid(true);
    *response.mutable_first_solid() = toProto(*position);
  }
  return solid.status();
}

absl::Status fill(const core::WorldView& view, const v1::QueryRayRequest& request,
                  v1::QueryRayResponse& response) {
  const absl::StatusOr<std::optional<RayHit>> result =
      queryRay(view, {fromProto(request.origin()), fromProto(request.direction()),
                      request.max_distance(), spacingOf(request)});
  if (const std::optional<RayHit> hit = result.value_or(std::nullopt)) {
    v1::RayHit& message = *response.mutable_hit();
    *message.mutable_position() = toProto(hit->position);
    message.set_distance(hit->distance);
    *message.mutable_normal() = toProto(hit->normal);
    message.set_material(hit->material);
  }
  return result.status();
}

absl::Status fill(const core::WorldView& view, const v1::QueryBoxRequest& request,
                  v1::QueryBoxResponse& response) {
  const absl::StatusOr<core::BoxClassification> classification =
      queryBox(view, {request.x(), request.y(), request.z()}, request.step(), request.cells());
  if (classification.ok()) {
    response.set_classification(toProto(*classification));
  }
  return classification.status();
}

absl::Status fill(const core::WorldView& view, const v1::QuerySpawnsRequest& request,
                  v1::QuerySpawnsResponse& response) {
  std::string error;
  const std::optional<std::vector<core::Spawn>> spawns =
      core::findSpawns(view, fromProto(request), error);
  if (!spawns) {
    return absl::InvalidArgumentError(error);
  }
  for (const core::Spawn& spawn : *spawns) {
    *response.add_spawns() = toProto(spawn);
  }
  return absl::OkStatus();
}

/// Answers any query from the state that it names.
template <typename Request, typename Response>
absl::StatusOr<Response> query(const Timeline& timeline, const Request& request) {
  const absl::StatusOr<core::WorldView> view = timeline.view(readOptions(request.read()));
  Response response;
  if (absl::Status status = view.ok() ? fill(*view, request, response) : view.status();
      !status.ok()) {
    return status;
  }
  response.set_sequence(view->sequence());
  return response;
}

using Api = v1::QueryService;

class QueryService final
    : public Api::WithRawCallbackMethod_QueryDensity<Api::WithRawCallbackMethod_QuerySegment<
          Api::WithRawCallbackMethod_QueryRay<Api::WithRawCallbackMethod_QueryBox<
              Api::WithRawCallbackMethod_QuerySpawns<Api::Service>>>>> {
 public:
  explicit QueryService(const Backend& backend) : backend_(backend) {}

 private:
  grpc::ServerUnaryReactor* QueryDensity(CallContext* context, const Bytes* request,
                                         Bytes* response) override {
    return UnaryCall(context, request, response)
        .answerWith(backend_, query<v1::QueryDensityRequest, v1::QueryDensityResponse>);
  }

  grpc::ServerUnaryReactor* QuerySegment(CallContext* context, const Bytes* request,
                                         Bytes* response) override {
    return UnaryCall(context, request, response)
        .answerWith(backend_, query<v1::QuerySegmentRequest, v1::QuerySegmentResponse>);
  }

  grpc::ServerUnaryReactor* QueryRay(CallContext* context, const Bytes* request,
                                     Bytes* response) override {
    return UnaryCall(context, request, response)
        .answerWith(backend_, query<v1::QueryRayRequest, v1::QueryRayResponse>);
  }

  grpc::ServerUnaryReactor* QueryBox(CallContext* context, const Bytes* request,
                                     Bytes* response) override {
    return UnaryCall(context, request, response)
        .answerWith(backend_, query<v1::QueryBoxRequest, v1::QueryBoxResponse>);
  }

  grpc::ServerUnaryReactor* QuerySpawns(CallContext* context, const Bytes* request,
                                        Bytes* response) override {
    return UnaryCall(context, request, response)
        .answerWith(backend_, query<v1::QuerySpawnsRequest, v1::QuerySpawnsResponse>);
  }

  const Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> makeQueryService(const Backend& backend) {
  return std::make_unique<QueryService>(backend);
}

}  // namespace voxelforge::server
