// A service as a table of methods. No method can be added that does not pass the gate.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "server/rpc/calls.h"

namespace voxelforge::server {

/// The scope of a method that any valid token may call.
inline constexpr std::optional<Scope> kAnyToken;

/// A method's code runs only for a caller with a valid token, no ban and the method's scope. It
/// gets raw bytes, because gRPC's typed handlers answer a message that they cannot parse with a
/// bare UNIMPLEMENTED, or on a stream by ending it as if all were well. Add every method before the
/// server starts.
class Service final : public grpc::Service {
 public:
  /// `name` is within voxelforge.v1.
  Service(const Backend& backend, const std::string& name);

  /// `start` runs on a worker, and the call may be finished later.
  void addUnary(const char* method, std::optional<Scope> scope,
                std::function<void(const UnaryCall&)> start);

  /// `answer` runs on a worker, and may take its time.
  template <typename Request, typename Response>
  void addAnswer(const char* method, std::optional<Scope> scope,
                 absl::StatusOr<Response> (*answer)(const Call&, const Request&)) {
    addUnary(method, scope, [answer](const UnaryCall& call) {
      Request request;
      const absl::Status status = call.read(request);
      const absl::StatusOr<Response> response = status.ok() ? answer(call, request) : status;
      if (response.ok()) {
        call.finish(*response);
      } else {
        call.fail(response.status());
      }
    });
  }

  /// `StreamType` is a Stream, made from the call, the request unless it is bidirectional, and
  /// whatever else its streams share.
  template <typename StreamType, typename... Shared>
  void addStream(const char* method, std::optional<Scope> scope, const Shared&... shared) {
    if constexpr (std::is_base_of_v<BidiReactor, StreamType>) {
      addBidiStream(method, scope,
                    [=](const Call& call) { return new StreamType(call, shared...); });
    } else {
      addWriteStream(method, scope, [=](const Call& call, const Bytes& request) {
        return new StreamType(call, request, shared...);
      });
    }
  }

 private:
  void addBidiStream(const char* method, std::optional<Scope> scope,
                     std::function<BidiReactor*(const Call&)> open);
  void addWriteStream(const char* method, std::optional<Scope> scope,
                      std::function<WriteReactor*(const Call&, const Bytes&)> open);
  struct Method {
    const char* name;
    std::optional<Scope> scope;
    MethodMetrics metrics;
  };

  Method describe(const char* name, std::optional<Scope> scope) const;
  /// Takes the handler.
  void add(const char* method, grpc::internal::RpcMethod::RpcType type,
           grpc::internal::MethodHandler* handler);
  absl::StatusOr<Call> admit(const CallContext& context, const Method& method) const;

  const Backend backend_;
  const std::string prefix_;
  /// gRPC keeps pointers to them.
  std::deque<std::string> paths_;
};

}  // namespace voxelforge::server
