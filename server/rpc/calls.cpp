#include "server/rpc/calls.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include "server/access/scopes.h"
#include "voxelforge/proto/status.h"

namespace voxelforge::server {
namespace {

using Serialization = grpc::SerializationTraits<google::protobuf::MessageLite>;

/// Behind the tiles that players stand on, and ahead of distant ones.
constexpr WorkerPool::Duration kCallPatience{10};
/// A call takes about a third of this outside the workers. The rest is for the threads that it
/// wakes, each of which may take a core from someone else's job.
constexpr std::chrono::milliseconds kCallOverhead{1};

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

Call::Call(const Backend& backend, Caller admitted, const MethodMetrics& counts,
           const CallContext& context)
    : Backend(backend),
      caller(std::move(admitted)),
      method(counts),
      account(caller.author.empty() ? context.peer() : caller.author),
      share(pool.shareOf(account, /*isLimited=*/!caller.scopes.has(Scope::unlimited))) {}

void Call::chargeOverhead() const { pool.charge(*share, kCallOverhead); }

absl::Status Call::checkRead(const v1::ReadOptions& read) const {
  return read.has_at_sequence() ? require(caller, Scope::past, "at_sequence") : absl::OkStatus();
}

UnaryCall::UnaryCall(Call call, CallContext* context, grpc::ServerUnaryReactor* reactor,
                     const Bytes* request, Bytes* response)
    : Call(std::move(call)),
      context_(context),
      reactor_(reactor),
      request_(request),
      response_(response) {}

absl::Status UnaryCall::enter() const {
  const bool isLimited = !caller.scopes.has(Scope::unlimited);
  return gate.calls().enter(account, request_->Length(),
                            isLimited ? gate.limits().callsPerAuthor : INT64_MAX);
}

void UnaryCall::finish(const google::protobuf::MessageLite& response) const {
  *response_ = serialize(response);
  method.countSent(response_->Length());
  end(absl::OkStatus());
}

void UnaryCall::fail(const absl::Status& status) const { end(status); }

void UnaryCall::end(const absl::Status& status) const {
  // First, so that a client which has its answer finds its place free.
  gate.calls().leave(account, request_->Length());
  method.countEnd(status);
  reactor_->Finish(proto::toGrpc(status));
}

void UnaryCall::handOver(std::function<void(const UnaryCall&)> work) const {
  auto job = [call = *this, work = std::move(work)] {
    if (call.context_->IsCancelled()) {
      call.fail(absl::CancelledError());
    } else {
      work(call);
    }
  };
  chargeOverhead();
  pool.post(kCallPatience, std::move(job), share);
}

}  // namespace voxelforge::server
