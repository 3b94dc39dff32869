#include "tests/client_sdk/support/tampering_proxy.h"

#include <grpcpp/grpcpp.h>

#include <thread>

#include "voxelforge/v1/area.grpc.pb.h"
#include "voxelforge/v1/edits.grpc.pb.h"
#include "voxelforge/v1/tiles.grpc.pb.h"
#include "voxelforge/v1/world.grpc.pb.h"

namespace voxelforge::test {

using namespace v1;
using grpc::ClientContext;
using grpc::ServerContext;
using grpc::ServerReaderWriter;
using grpc::Status;

class TamperingProxy::Services final : public WorldService::Service,
                                       public EditService::Service,
                                       public AreaService::Service,
                                       public TileService::Service {
 public:
  Services(const std::string& serverAddress, Tamper tamper, int& port)
      : tamper_(std::move(tamper)),
        channel_(grpc::CreateChannel(serverAddress, grpc::InsecureChannelCredentials())),
        server_(grpc::ServerBuilder()
                    .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                    .RegisterService(static_cast<WorldService::Service*>(this))
                    .RegisterService(static_cast<EditService::Service*>(this))
                    .RegisterService(static_cast<TileService::Service*>(this))
                    .RegisterService(static_cast<AreaService::Service*>(this))
                    .BuildAndStart()) {}

  void stop() { server_->Shutdown(std::chrono::system_clock::now()); }

  Status GetWorldInfo(ServerContext* context, const GetWorldInfoRequest* request,
                      GetWorldInfoResponse* response) override {
    return pass(world_.GetWorldInfo(onward(context).get(), *request, response), *response);
  }

  Status GetSnapshot(ServerContext* context, const GetSnapshotRequest* request,
                     GetSnapshotResponse* response) override {
    return pass(world_.GetSnapshot(onward(context).get(), *request, response), *response);
  }

  Status GetTile(ServerContext* context, const GetTileRequest* request,
                 GetTileResponse* response) override {
    return pass(tiles_.GetTile(onward(context).get(), *request, response), *response);
  }

  Status WatchEdits(ServerContext* context, const WatchEditsRequest* request,
                    grpc::ServerWriter<WatchEditsResponse>* client) override {
    const auto call = onward(context);
    const auto server = edits_.WatchEdits(call.get(), *request);
    return relay<WatchEditsResponse>(*call, *server, *client);
  }

  Status SubmitEdits(ServerContext* context,
                     ServerReaderWriter<SubmitEditsResponse, SubmitEditsRequest>* client) override {
    const auto call = onward(context);
    return relayBothWays(*context, *call, *edits_.SubmitEdits(call.get()), *client);
  }

  Status StreamView(ServerContext* context,
                    ServerReaderWriter<StreamViewResponse, StreamViewRequest>* client) override {
    const auto call = onward(context);
    return relayBothWays(*context, *call, *tiles_.StreamView(call.get()), *client);
  }

  Status WatchArea(ServerContext* context,
                   ServerReaderWriter<WatchAreaResponse, WatchAreaRequest>* client) override {
    const auto call = onward(context);
    return relayBothWays(*context, *call, *areas_.WatchArea(call.get()), *client);
  }

 private:
  /// Is cancelled with the client's call.
  static std::unique_ptr<ClientContext> onward(ServerContext* context) {
    return ClientContext::FromServerContext(*context);
  }

  Status pass(const Status& status, google::protobuf::Message& response) {
    return !status.ok() || tamper_(response) ? status : Status(grpc::UNAVAILABLE, "dropped");
  }

  template <typename Response, typename Server, typename Client>
  Status relay(ClientContext& call, Server& server, Client& client) {
    bool isBroken = false;
    for (Response response; server.Read(&response);) {
      isBroken = isBroken || !tamper_(response) || !client.Write(response);
      if (isBroken) {
        call.TryCancel();
      }
    }
    return server.Finish();
  }

  /// The client sees any end of such a call as CANCELLED.
  template <typename Request, typename Response>
  Status relayBothWays(ServerContext& context, ClientContext& call,
                       grpc::ClientReaderWriter<Request, Response>& server,
                       ServerReaderWriter<Response, Request>& client) {
    const std::jthread requests([&] {
      for (Request request; client.Read(&request) && server.Write(request);) {
      }
    });
    Status status = relay<Response>(call, server, client);
    context.TryCancel();
    return status;
  }

  Tamper tamper_;
  std::shared_ptr<grpc::Channel> channel_;
  WorldService::Stub world_{channel_};
  EditService::Stub edits_{channel_};
  AreaService::Stub areas_{channel_};
  TileService::Stub tiles_{channel_};
  std::unique_ptr<grpc::Server> server_;
};

TamperingProxy::TamperingProxy(const std::string& serverAddress, Tamper tamper) {
  int port = 0;
  services_ = std::make_unique<Services>(serverAddress, std::move(tamper), port);
  address_ = "127.0.0.1:" + std::to_string(port);
}

TamperingProxy::~TamperingProxy() { services_->stop(); }

}  // namespace voxelforge::test
