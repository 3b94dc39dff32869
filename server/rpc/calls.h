// A call that has passed the gate.
#pragma once

#include <absl/status/statusor.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <functional>
#include <string>

#include "server/rpc/backend.h"
#include "voxelforge/v1/types.pb.h"

namespace voxelforge::server {

using Bytes = grpc::ByteBuffer;
using CallContext = grpc::CallbackServerContext;
using BidiReactor = grpc::ServerBidiReactor<Bytes, Bytes>;
using WriteReactor = grpc::ServerWriteReactor<Bytes>;

absl::Status parse(Bytes bytes, google::protobuf::MessageLite& message);
Bytes serialize(const google::protobuf::MessageLite& message);
ReadOptions readOptions(const v1::ReadOptions& message);

/// The backend, and who is calling on it.
struct Call : Backend {
  Call(const Backend& backend, Caller admitted, const MethodMetrics& counts,
       const CallContext& context);

  /// Charges the caller for what gRPC and the gate spend on any call. Not for a refused one: those
  /// come at any rate, and would keep the others from ever being answered.
  void chargeOverhead() const;
  /// PERMISSION_DENIED for a past state that the caller may not read.
  absl::Status checkRead(const v1::ReadOptions& read) const;

  Caller caller;
  MethodMetrics method;
  /// The author. Without tokens nobody has a name, and each connection is an account.
  std::string account;
  SharePointer share;
};

/// A unary call that awaits its answer. It is cheap to copy; one copy must be finished, once, from
/// any thread.
class UnaryCall : public Call {
 public:
  template <typename Request>
  absl::Status read(Request& request) const {
    absl::Status status = parse(*request_, request);
    if constexpr (requires { request.read(); }) {
      status.Update(checkRead(request.read()));
    }
    return status;
  }

  void finish(const google::protobuf::MessageLite& response) const;
  void fail(const absl::Status& status) const;

 private:
  friend class Service;
  UnaryCall(Call call, CallContext* context, grpc::ServerUnaryReactor* reactor,
            const Bytes* request, Bytes* response);

  /// Counts the call until it is finished, unless its caller has too many.
  absl::Status enter() const;
  /// Hands the call to `work` on a worker in its caller's turn, unless the client has gone by then.
  void handOver(std::function<void(const UnaryCall&)> work) const;
  void end(const absl::Status& status) const;

  CallContext* context_;
  grpc::ServerUnaryReactor* reactor_;
  const Bytes* request_;
  Bytes* response_;
};

}  // namespace voxelforge::server
