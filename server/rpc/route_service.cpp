#include "server/authority/route_watcher.h"
#include "server/rpc/services.h"
#include "server/rpc/stream.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/v1/routes.grpc.pb.h"

namespace voxelforge::server {
namespace {

template <typename Response>
Response writeReport(const RouteReport& report) {
  Response response;
  response.set_sequence(report.sequence);
  for (const core::AuditedRoute& route : *report.audits) {
    *response.add_routes() = proto::toProto(route);
  }
  return response;
}

absl::StatusOr<v1::ListRoutesResponse> listRoutes(const Timeline& timeline,
                                                  const v1::ListRoutesRequest& request) {
  const absl::StatusOr<RouteReport> report = timeline.routes(readOptions(request.read()));
  if (!report.ok()) {
    return report.status();
  }
  return writeReport<v1::ListRoutesResponse>(*report);
}

class RouteStream final : public Stream<WriteReactor, RouteReport> {
 public:
  RouteStream(const Backend& backend, const Bytes& bytes)
      : Stream(backend.timeline, backend.metrics.routeStreams) {
    v1::WatchRoutesRequest request;
    const auto watcher = std::make_shared<RouteWatcher>(backend.pool, *this, backend.timeline);
    attach(watcher, parse(bytes, request));
  }

 private:
  std::vector<Bytes> encode(const RouteReport& report) override {
    return {serialize(writeReport<v1::WatchRoutesResponse>(report))};
  }
};

using Api = v1::RouteService;

class RouteService final : public Api::WithRawCallbackMethod_ListRoutes<
                               Api::WithRawCallbackMethod_WatchRoutes<Api::Service>> {
 public:
  explicit RouteService(const Backend& backend) : backend_(backend) {}

 private:
  grpc::ServerUnaryReactor* ListRoutes(CallContext* context, const Bytes* request,
                                       Bytes* response) override {
    return UnaryCall(context, request, response).answerWith(backend_, listRoutes);
  }

  WriteReactor* WatchRoutes(CallContext* /*context*/, const Bytes* request) override {
    return new RouteStream(backend_, *request);
  }

  const Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> makeRouteService(const Backend& backend) {
  return std::make_unique<RouteService>(backend);
}

}  // namespace voxelforge::server
