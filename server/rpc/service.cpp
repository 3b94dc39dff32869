// Registers methods with the same `grpc::internal` calls as gRPC's generated code. Its public ways
// to get raw bytes do not serve: reflection would not list a generic service, and a generated base
// class would let a method skip the gate.
#include "server/rpc/service.h"

#include <grpcpp/impl/codegen/server_callback_handlers.h>

#include "server/access/scopes.h"
#include "voxelforge/proto/status.h"

namespace voxelforge::server {
namespace {

using grpc::internal::RpcMethod;

template <typename Reactor>
class RefusedStream final : public Reactor {
 public:
  explicit RefusedStream(const absl::Status& status) { this->Finish(proto::toGrpc(status)); }

 private:
  void OnDone() override { delete this; }
};

absl::string_view authorizationOf(const CallContext& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) {
    return "";
  }
  return {found->second.data(), found->second.size()};
}

}  // namespace

Service::Service(const Backend& backend, const std::string& name)
    : backend_(backend), prefix_("/voxelforge.v1." + name + "/") {}

Service::Method Service::describe(const char* name, std::optional<Scope> scope) const {
  return {name, scope, MethodMetrics(backend_.metrics.registry, name)};
}

absl::StatusOr<Call> Service::admit(const CallContext& context, const Method& method) const {
  absl::StatusOr<Caller> caller = backend_.gate.admit(authorizationOf(context));
  if (absl::Status status = caller.ok() && method.scope
                                ? require(*caller, *method.scope, method.name)
                                : caller.status();
      !status.ok()) {
    method.metrics.countEnd(status);
    return status;
  }
  return Call(backend_, *std::move(caller), method.metrics, context);
}

void Service::addUnary(const char* method, std::optional<Scope> scope,
                       std::function<void(const UnaryCall&)> start) {
  const auto handle = [this, own = describe(method, scope), start = std::move(start)](
                          CallContext* context, const Bytes* request, Bytes* response) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    absl::StatusOr<Call> admitted = admit(*context, own);
    if (!admitted.ok()) {
      reactor->Finish(proto::toGrpc(admitted.status()));
      return reactor;
    }
    const UnaryCall call(*std::move(admitted), context, reactor, request, response);
    if (const absl::Status status = call.enter(); status.ok()) {
      call.handOver(start);
    } else {
      own.metrics.countEnd(status);
      reactor->Finish(proto::toGrpc(status));
    }
    return reactor;
  };
  add(method, RpcMethod::NORMAL_RPC,
      new grpc::internal::CallbackUnaryHandler<Bytes, Bytes>(handle));
}

void Service::addBidiStream(const char* method, std::optional<Scope> scope,
                            std::function<BidiReactor*(const Call&)> open) {
  const auto handle = [this, own = describe(method, scope),
                       open = std::move(open)](CallContext* context) {
    const absl::StatusOr<Call> call = admit(*context, own);
    return call.ok() ? open(*call) : new RefusedStream<BidiReactor>(call.status());
  };
  add(method, RpcMethod::BIDI_STREAMING,
      new grpc::internal::CallbackBidiHandler<Bytes, Bytes>(handle));
}

void Service::addWriteStream(const char* method, std::optional<Scope> scope,
                             std::function<WriteReactor*(const Call&, const Bytes&)> open) {
  const auto handle = [this, own = describe(method, scope), open = std::move(open)](
                          CallContext* context, const Bytes* request) {
    const absl::StatusOr<Call> call = admit(*context, own);
    return call.ok() ? open(*call, *request) : new RefusedStream<WriteReactor>(call.status());
  };
  add(method, RpcMethod::SERVER_STREAMING,
      new grpc::internal::CallbackServerStreamingHandler<Bytes, Bytes>(handle));
}

void Service::add(const char* method, RpcMethod::RpcType type,
                  grpc::internal::MethodHandler* handler) {
  const std::string& path = paths_.emplace_back(prefix_ + method);
  AddMethod(new grpc::internal::RpcServiceMethod(path.c_str(), type, nullptr));
  MarkMethodRawCallback(static_cast<int>(paths_.size()) - 1, handler);
}

}  // namespace voxelforge::server
