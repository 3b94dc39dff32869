#include "server/authority/route_watcher.h"
#include "server/rpc/service.h"
#include "server/rpc/services.h"
#include "server/rpc/stream.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/v1/routes.pb.h"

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

absl::StatusOr<v1::ListRoutesResponse> listRoutes(const Call& call,
                                                  const v1::ListRoutesRequest& request) {
  const absl::StatusOr<RouteReport> report = call.timeline.routes(readOptions(request.read()));
  if (!report.ok()) {
    return report.status();
  }
  return writeReport<v1::ListRoutesResponse>(*report);
}

class RouteStream final : public Stream<WriteReactor, RouteReport> {
 public:
  RouteStream(const Call& call, const Bytes& bytes) : Stream(call, call.metrics.routeStreams) {
    v1::WatchRoutesRequest request;
    const auto watcher = std::make_shared<RouteWatcher>(call.pool, *this, call.timeline);
    attach(watcher, Interest::log, parse(bytes, request));
  }

 private:
  std::vector<Bytes> encode(const RouteReport& report) override {
    return {serialize(writeReport<v1::WatchRoutesResponse>(report))};
  }
};

}  // namespace

std::unique_ptr<grpc::Service> makeRouteService(const Backend& backend) {
  auto service = std::make_unique<Service>(backend, "RouteService");
  service->addAnswer("ListRoutes", Scope::view, listRoutes);
  service->addStream<RouteStream>("WatchRoutes", Scope::view);
  return service;
}

}  // namespace voxelforge::server
