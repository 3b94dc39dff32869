#include "server/query/route_watcher.h"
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
  const absl::StatusOr<RouteReport> report = call.routes.report(readOptions(request.read()));
  if (!report.ok()) {
    return report.status();
  }
  return writeReport<v1::ListRoutesResponse>(*report);
}

class RouteStream final : public Stream<RouteReport> {
 public:
  explicit RouteStream(const Call& call) : Stream(call, call.metrics.routeStreams) { readNext(); }

 private:
  void onRead(std::optional<Bytes> message) override {
    v1::WatchRoutesRequest request;
    attach(std::make_shared<RouteWatcher>(call().pool, *this, call().timeline, call().routes),
           parseRequest(message, request));
  }

  std::vector<Bytes> encode(const RouteReport& report) override {
    return {serialize(writeReport<v1::WatchRoutesResponse>(report))};
  }
};

}  // namespace

void addRouteService(Router& router) {
  router.addAnswer("RouteService/ListRoutes", Scope::view, JobClass::bulk, listRoutes);
  router.addStream<RouteStream>("RouteService/WatchRoutes", Scope::view);
}

}  // namespace voxelforge::server
