#include "server/rpc/rpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/security/tls_credentials_options.h>

#include <chrono>
#include <mutex>

#include "grpc/health/v1/health.pb.h"
#include "server/rpc/services.h"
#include "voxelforge/proto/protocol.h"
#include "voxelforge/v1/area.grpc.pb.h"
#include "voxelforge/v1/edits.grpc.pb.h"
#include "voxelforge/v1/moderation.grpc.pb.h"
#include "voxelforge/v1/navigation.grpc.pb.h"
#include "voxelforge/v1/queries.grpc.pb.h"
#include "voxelforge/v1/routes.grpc.pb.h"
#include "voxelforge/v1/tiles.grpc.pb.h"
#include "voxelforge/v1/world.grpc.pb.h"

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
constexpr unsigned kCertificateRefreshSeconds = 1;
/// Reflection lists only typed services. They are registered for a host that no call names, so
/// every call falls through to the router.
constexpr const char* kUnusedHost = "reflection.invalid";

void enableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // gRPC's health service brings no descriptor, so this links one in for reflection to find.
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
}

template <typename... Services>
std::vector<std::unique_ptr<grpc::Service>> unimplemented() {
  std::vector<std::unique_ptr<grpc::Service>> services;
  (services.push_back(std::make_unique<typename Services::Service>()), ...);
  return services;
}

/// Makes the TLS options with either version of gRPC's API. Newer releases deprecate the only
/// constructor that older ones have.
template <typename Options>
Options presenting(std::shared_ptr<grpc::experimental::CertificateProviderInterface> identity) {
  if constexpr (requires { Options::Create(identity); }) {
    return Options::Create(std::move(identity)).value();
  } else {
    Options options(std::move(identity));
    options.watch_identity_key_cert_pairs();
    return options;
  }
}

std::shared_ptr<grpc::ServerCredentials> credentials(const TlsIdentity* tls) {
  using namespace grpc::experimental;
  if (tls == nullptr) {
    return grpc::InsecureServerCredentials();
  }
  return TlsServerCredentials(
      presenting<TlsServerCredentialsOptions>(std::make_shared<FileWatcherCertificateProvider>(
          tls->checkedFile(), tls->checkedFile(), kCertificateRefreshSeconds)));
}

void configure(grpc::ServerBuilder& builder, const Limits& limits) {
  // gRPC checks the size only once it holds the whole message, so it is the quota that bounds
  // memory. Past that, gRPC cancels calls until it is back within it.
  builder.SetMaxReceiveMessageSize(static_cast<int>(limits.messageBytes));
  builder.SetResourceQuota(grpc::ResourceQuota()
                               .SetMaxThreads(kMaxReflectionThreads)
                               .Resize(static_cast<std::size_t>(limits.requestMebibytes) << 20));
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             static_cast<int>(limits.requestSeconds * 1000));
  // A small compressed message would be inflated in full, whatever that limit.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxCallsPerConnection);
  // gRPC's bandwidth-delay probe would grow each stream's window from 64 KiB to megabytes, and a
  // stream that the server has stopped reading would then hardly slow its sender. Turning it off
  // affects only what clients send.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kShortestClientPingMilliseconds);
}

}  // namespace

RpcServer::RpcServer() = default;

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::start(const RpcOptions& options,
                                                            const ServiceParts& parts) {
  static std::once_flag once;
  std::call_once(once, enableHealthAndReflection);

  // gRPC's own listener has no limits, and stops for good when it runs out of descriptors.
  absl::StatusOr<std::unique_ptr<Listener>> listener = Listener::bind(
      "gRPC", options.address, options.connections, parts.metrics.droppedGrpcConnections);
  if (!listener.ok()) {
    return listener.status();
  }
  std::unique_ptr<RpcServer> rpc(new RpcServer());
  rpc->listener_ = *std::move(listener);
  rpc->router_ = std::make_unique<Router>(parts, *rpc->listener_, options.refusesForwarded);
  for (const auto add :
       {addWorldService, addEditService, addTileService, addAreaService, addQueryService,
        addRouteService, addNavigationService, addModerationService}) {
    add(*rpc->router_);
  }
  rpc->listedServices_ = unimplemented<v1::WorldService, v1::EditService, v1::TileService,
                                       v1::AreaService, v1::QueryService, v1::RouteService,
                                       v1::NavigationService, v1::ModerationService>();

  grpc::ServerBuilder builder;
  configure(builder, parts.gate.limits());
  builder.RegisterCallbackGenericService(rpc->router_.get());
  for (const std::unique_ptr<grpc::Service>& service : rpc->listedServices_) {
    builder.RegisterService(kUnusedHost, service.get());
  }
  using Acceptor = grpc::experimental::ExternalConnectionAcceptor;
  const std::shared_ptr<Acceptor> acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      credentials(options.tls));
  rpc->server_ = builder.BuildAndStart();
  if (!rpc->server_) {
    return absl::InternalError("gRPC could not start");
  }
  rpc->listener_->start([acceptor](Descriptor socket) {
    // Current gRPC drops a connection that names no listening descriptor, though it never uses it.
    const int descriptor = socket.release();
    Acceptor::NewConnectionParameters connection{.listener_fd = descriptor, .fd = descriptor};
    acceptor->HandleNewConnection(&connection);
  });
  return rpc;
}

std::shared_ptr<grpc::Channel> RpcServer::inProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(proto::kMaxResponseBytes);
  return server_->InProcessChannel(arguments);
}

RpcServer::~RpcServer() {
  if (server_) {
    listener_->stop();
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() + kStopGrace);
  }
}

}  // namespace voxelforge::server
