#include "server/access/scopes.h"
#include "server/area/area_feed.h"
#include "server/rpc/services.h"
#include "server/rpc/stream.h"
#include "voxelforge/proto/convert.h"
#include "voxelforge/v1/area.pb.h"

namespace voxelforge::server {
namespace {

class AreaStream final : public Stream<core::AreaUpdate> {
 public:
  explicit AreaStream(const Call& call)
      : Stream(call, call.metrics.viewStreams),
        areaFeed_(std::make_shared<AreaFeed>(call.pool, *this, call.timeline)) {
    absl::Status status = require(call.caller, Scope::snapshot, "WatchArea");
    if (call.caller.area) {
      status.Update(absl::PermissionDeniedError("WatchArea would see past the token's area"));
    }
    attach(areaFeed_, status);
    if (status.ok()) {
      readNext();
    }
  }

 private:
  /// A client that closes its side keeps its last view.
  void onRead(std::optional<Bytes> bytes) override {
    if (!bytes && !isFirst_) {
      return;
    }
    if (const absl::Status status = takeRequest(bytes); !status.ok()) {
      areaFeed_->end(status);
    }
  }

  absl::Status takeRequest(const std::optional<Bytes>& bytes) {
    v1::WatchAreaRequest message;
    absl::Status status = parseRequest(bytes, message);
    if (std::exchange(isFirst_, false)) {
      status.Update(call().checkRead(message.read()));
      areaFeed_->start(readOptions(message.read()));
    }
    core::AreaRequest request = proto::fromProto(message);
    const absl::StatusOr<std::int64_t> memory = status.ok() ? areaFeed_->check(request) : status;
    status =
        memory.ok() ? call().gate.accounts().resizeView(call().caller, *memory) : memory.status();
    if (status.ok()) {
      // The next request is read only once a worker has taken this one in the caller's turn, so a
      // flood of requests stays within the caller's fair share.
      areaFeed_->request(std::move(request), [this] { readNext(); });
    }
    return status;
  }

  std::vector<Bytes> encode(const core::AreaUpdate& update) override {
    return {serialize(proto::toProto(update))};
  }

  const std::shared_ptr<AreaFeed> areaFeed_;
  bool isFirst_ = true;
};

}  // namespace

void addAreaService(Router& router) {
  router.addStream<AreaStream>("AreaService/WatchArea", Scope::view);
}

}  // namespace voxelforge::server
