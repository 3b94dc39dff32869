#include <algorithm>

#include "server/access/scopes.h"
#include "server/rpc/disclosure.h"
#include "server/rpc/services.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/proto/protocol.h"
#include "voxelforge/v1/world.pb.h"

namespace voxelforge::server {
namespace {

void writeAccess(const Call& call, v1::Access& message) {
  const Caller& caller = call.caller;
  message.set_author(caller.author);
  for (const std::string& name : scopeNames(caller.scopes)) {
    message.add_scopes(name);
  }
  if (caller.expiryMicroseconds) {
    message.set_expiry_microseconds(*caller.expiryMicroseconds);
  }
  if (caller.area) {
    *message.mutable_area() = proto::toProto(*caller.area);
  }
  if (caller.maxPower) {
    message.set_max_power(*caller.maxPower);
  }
  for (const auto& [name, value] : call.gate.limitsOn(caller)) {
    (*message.mutable_limits())[name] = value;
  }
}

absl::StatusOr<v1::GetWorldInfoResponse> worldInfo(const Call& call,
                                                   const v1::GetWorldInfoRequest& request) {
  if (request.has_cursor()) {
    if (absl::Status status = call.timeline.checkCursor(proto::fromProto(request.cursor()));
        !status.ok()) {
      return status;
    }
  }
  const WorldState state = call.timeline.newest();
  v1::GetWorldInfoResponse response;
  response.set_protocol_version(
      std::clamp(request.protocol_version(), 1U, proto::kProtocolVersion));
  for (const char* feature : proto::kFeatures) {
    response.add_features(feature);
  }
  response.set_server_version(VOXELFORGE_VERSION);
  *response.mutable_identity() = proto::toProto(call.timeline.identity());
  *response.mutable_head() = proto::toProto(state.cursor);
  *response.mutable_configuration() = configurationFor(call.caller, state.view);
  response.set_revised_at(state.view.revisedAt());
  response.set_fingerprint(state.view.snapshot().fingerprint());
  response.set_time_microseconds(call.gate.timeMicroseconds());
  writeAccess(call, *response.mutable_access());
  return response;
}

void getWorldInfo(const UnaryCall& call) {
  v1::GetWorldInfoRequest request;
  if (const absl::Status status = call.read(request); !status.ok()) {
    call.fail(status);
  } else if (call.timeline.isPastHead(proto::fromProto(request.cursor()))) {
    call.pool.post(JobClass::store, call.caller.flow(),
                   [call, request] { call.answer(worldInfo(call, request)); });
  } else {
    call.answer(worldInfo(call, request));
  }
}

absl::StatusOr<v1::GetSnapshotResponse> snapshot(const Call& call,
                                                 const v1::GetSnapshotRequest& request) {
  const absl::StatusOr<core::WorldView> view = call.timeline.view({request.at_sequence()});
  if (!view.ok()) {
    return view.status();
  }
  v1::GetSnapshotResponse response;
  *response.mutable_identity() = proto::toProto(call.timeline.identity());
  response.set_json(view->snapshot().toJson());
  response.set_fingerprint(view->snapshot().fingerprint());
  return response;
}

absl::StatusOr<v1::GetAssetResponse> getAsset(const Call& call,
                                              const v1::GetAssetRequest& request) {
  const core::Asset asset = call.timeline.newest().view.assetForRevision(request.hash());
  if (!asset) {
    return absl::NotFoundError("hash: the world has no asset " + core::formatHash(request.hash()));
  }
  v1::GetAssetResponse response;
  response.set_asset(std::string(asset.bytes()));
  return response;
}

}  // namespace

void addWorldService(Router& router) {
  router.addUnary("WorldService/GetWorldInfo", kAnyToken, JobClass::near, getWorldInfo);
  router.addAnswer("WorldService/GetSnapshot", Scope::snapshot, JobClass::bulk, snapshot);
  router.addAnswer("WorldService/GetAsset", Scope::snapshot, JobClass::bulk, getAsset);
}

}  // namespace voxelforge::server
