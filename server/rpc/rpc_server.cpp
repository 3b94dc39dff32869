#include "server/rpc/rpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/service_type.h>

#include <chrono>
#include <fstream>
#include <mutex>

#include "grpc/health/v1/health.pb.h"
#include "server/rpc/services.h"
#include "voxelforge/proto/protocol.h"

namespace voxelforge::server {
namespace {

/// Each stream of reflection holds a thread, and anyone may open one. No other call holds any.
constexpr int kMaxReflectionThreads = 8;
/// Pings find the clients that vanished without closing their streams.
constexpr int kPingIntervalMilliseconds = 30'000;
constexpr int kShortestClientPingMilliseconds = 5'000;
/// Bounds the calls that the gate has yet to see, such as those whose request never comes. A client
/// holds back further ones, and a proxy opens another connection.
constexpr int kMaxCallsPerConnection = 4096;
constexpr std::chrono::milliseconds kStopGrace{250};

void enableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // gRPC's health service brings no descriptor, so this links one in for reflection to find.
  grpc::health::v1::HealthCheckRequest::descriptor();
}

std::string contentsOf(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::shared_ptr<grpc::ServerCredentials> credentials(const std::optional<TlsFiles>& tls) {
  if (!tls) {
    return grpc::InsecureServerCredentials();
  }
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs = {{contentsOf(tls->key), contentsOf(tls->certificate)}};
  return grpc::SslServerCredentials(options);
}

}  // namespace

RpcServer::RpcServer(Address address, const Backend& backend) : address_(std::move(address)) {
  for (const auto make : {makeWorldService, makeEditService, makeTileService, makeQueryService,
                          makeRouteService, makeModerationService}) {
    services_.push_back(make(backend));
  }
}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::start(const Address& address,
                                                            const std::optional<TlsFiles>& tls,
                                                            const Backend& backend) {
  static std::once_flag once;
  std::call_once(once, enableHealthAndReflection);

  std::unique_ptr<RpcServer> rpc(new RpcServer(address, backend));
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address.text(), credentials(tls), &rpc->address_.port);
  // gRPC checks this only once it holds the whole message, so it does not bound memory.
  builder.SetMaxReceiveMessageSize(static_cast<int>(backend.gate.limits().messageBytes));
  // A small compressed message would be inflated in full, whatever that limit.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxCallsPerConnection);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxReflectionThreads));
  // By default two servers could bind one port, and share its clients between two worlds.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // The probe would grow each stream's window from 64 KiB to megabytes, and a stream that the
  // server has stopped reading would then hardly slow its sender. Only what clients send is
  // affected.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kShortestClientPingMilliseconds);
  for (const std::unique_ptr<grpc::Service>& service : rpc->services_) {
    builder.RegisterService(service.get());
  }
  rpc->server_ = builder.BuildAndStart();
  if (!rpc->server_) {
    return cannotListen("gRPC", address);
  }
  return rpc;
}

std::shared_ptr<grpc::Channel> RpcServer::inProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(proto::kMaxResponseBytes);
  return server_->InProcessChannel(arguments);
}

RpcServer::~RpcServer() {
  if (server_) {
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() + kStopGrace);
  }
}

}  // namespace voxelforge::server
