#include "server/rpc/calls.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include "voxelforge/proto/status.h"

namespace voxelforge::server {
namespace {

using Serialization = grpc::SerializationTraits<google::protobuf::MessageLite>;

constexpr std::size_t kMaxBacklogJobs = 16'384;
/// Behind the tiles that players stand on, and ahead of distant ones.
constexpr WorkerPool::Duration kCallPatience{10};

}  // namespace

absl::Status parse(Bytes bytes, google::protobuf::MessageLite& message) {
  if (Serialization::Deserialize(&bytes, &message).ok()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("the message is not a valid " + message.GetTypeName() +
                                    ": it is malformed, or a string in it is not UTF-8");
}

Bytes serialize(const google::protobuf::MessageLite& message) {
  Bytes bytes;
  bool isOwned = false;
  Serialization::Serialize(message, &bytes, &isOwned);
  return bytes;
}

ReadOptions readOptions(const v1::ReadOptions& message) {
  ReadOptions options{.minSequence = message.min_sequence()};
  if (message.has_at_sequence()) {
    options.atSequence = message.at_sequence();
  }
  return options;
}

void UnaryCall::finish(const google::protobuf::MessageLite& response) const {
  *response_ = serialize(response);
  reactor_->Finish(grpc::Status::OK);
}

void UnaryCall::fail(const absl::Status& status) const { reactor_->Finish(proto::toGrpc(status)); }

grpc::ServerUnaryReactor* UnaryCall::handOver(WorkerPool& pool,
                                              std::function<void(const UnaryCall&)> work) const {
  if (pool.backlog() >= kMaxBacklogJobs) {
    fail(absl::UnavailableError("the server is overloaded"));
    return reactor_;
  }
  pool.post(kCallPatience, [call = *this, work = std::move(work)] {
    if (call.context_->IsCancelled()) {
      call.fail(absl::CancelledError());
    } else {
      work(call);
    }
  });
  return reactor_;
}

}  // namespace voxelforge::server
