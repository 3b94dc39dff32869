#include <algorithm>

#include "server/rpc/calls.h"
#include "server/rpc/services.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/proto/protocol.h"
#include "voxelforge/v1/world.grpc.pb.h"

namespace voxelforge::server {
namespace {

absl::StatusOr<v1::GetWorldInfoResponse> worldInfo(const Timeline& timeline,
                                                   const v1::GetWorldInfoRequest& request) {
  const WorldState state = timeline.newest();
  v1::GetWorldInfoResponse response;
  response.set_protocol_version(
      std::clamp(request.protocol_version(), 1U, proto::kProtocolVersion));
  for (const char* feature : proto::kFeatures) {
    response.add_features(feature);
  }
  response.set_server_version(VOXELFORGE_VERSION);
  *response.mutable_identity() = proto::toProto(timeline.identity());
  *response.mutable_head() = proto::toProto(state.cursor);
  *response.mutable_configuration() = proto::toProto(state.view.snapshot().configuration());
  return response;
}

absl::StatusOr<v1::GetSnapshotResponse> snapshot(const Timeline& timeline,
                                                 const v1::GetSnapshotRequest& /*request*/) {
  v1::GetSnapshotResponse response;
  *response.mutable_identity() = proto::toProto(timeline.identity());
  response.set_json(timeline.newest().view.snapshot().toJson());
  return response;
}

using Api = v1::WorldService;

class WorldService final : public Api::WithRawCallbackMethod_GetWorldInfo<
                               Api::WithRawCallbackMethod_GetSnapshot<Api::Service>> {
 public:
  explicit WorldService(const Backend& backend) : backend_(backend) {}

 private:
  grpc::ServerUnaryReactor* GetWorldInfo(CallContext* context, const Bytes* request,
                                         Bytes* response) override {
    return UnaryCall(context, request, response).answerWith(backend_, worldInfo);
  }

  grpc::ServerUnaryReactor* GetSnapshot(CallContext* context, const Bytes* request,
                                        Bytes* response) override {
    return UnaryCall(context, request, response).answerWith(backend_, snapshot);
  }

  const Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> makeWorldService(const Backend& backend) {
  return std::make_unique<WorldService>(backend);
}

}  // namespace voxelforge::server
