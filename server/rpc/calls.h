// What every call shares. Methods take raw bytes, because gRPC's typed handlers answer a message
// that they cannot parse with a bare UNIMPLEMENTED, or on a stream by ending it as if all were
// well.
#pragma once

#include <absl/status/statusor.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <functional>

#include "server/rpc/backend.h"
#include "voxelforge/v1/types.pb.h"

namespace voxelforge::server {

using Bytes = grpc::ByteBuffer;
using CallContext = grpc::CallbackServerContext;

absl::Status parse(Bytes bytes, google::protobuf::MessageLite& message);
Bytes serialize(const google::protobuf::MessageLite& message);
ReadOptions readOptions(const v1::ReadOptions& message);

/// A unary call that awaits its answer. It is cheap to copy; one copy must be finished, once, from
/// any thread.
class UnaryCall {
 public:
  UnaryCall(CallContext* context, const Bytes* request, Bytes* response)
      : context_(context),
        reactor_(context->DefaultReactor()),
        request_(request),
        response_(response) {}

  grpc::ServerUnaryReactor* reactor() const { return reactor_; }
  absl::Status read(google::protobuf::MessageLite& request) const {
    return parse(*request_, request);
  }

  void finish(const google::protobuf::MessageLite& response) const;
  void fail(const absl::Status& status) const;

  /// Hands the call to `work` on a worker, unless the pool is swamped or the client has gone.
  grpc::ServerUnaryReactor* handOver(WorkerPool& pool,
                                     std::function<void(const UnaryCall&)> work) const;

  /// Answers on a worker with a function that may take its time.
  template <typename Request, typename Response>
  grpc::ServerUnaryReactor* answerWith(const Backend& backend,
                                       absl::StatusOr<Response> (*answer)(const Timeline&,
                                                                          const Request&)) const {
    return handOver(backend.pool, [&timeline = backend.timeline, answer](const UnaryCall& call) {
      Request request;
      const absl::Status status = call.read(request);
      const absl::StatusOr<Response> response = status.ok() ? answer(timeline, request) : status;
      if (response.ok()) {
        call.finish(*response);
      } else {
        call.fail(response.status());
      }
    });
  }

 private:
  CallContext* context_;
  grpc::ServerUnaryReactor* reactor_;
  const Bytes* request_;
  Bytes* response_;
};

}  // namespace voxelforge::server
