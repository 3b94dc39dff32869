#include "server/rpc/calls.h"

#include <absl/strings/str_cat.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <atomic>

#include "server/access/scopes.h"
#include "server/base/store_error.h"
#include "voxelforge/proto/status.h"

namespace voxelforge::server {
namespace {

using Serialization = grpc::SerializationTraits<google::protobuf::MessageLite>;

/// Upper bounds on what HTTP/2 and TLS add to a call, and to a small message.
constexpr std::size_t kMaxHeaderBytes = 8192;
constexpr std::size_t kFramingBytes = 128;

}  // namespace

absl::Status parse(Bytes bytes, google::protobuf::MessageLite& message) {
  if (Serialization::Deserialize(&bytes, &message).ok()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the message is not a valid ", message.GetTypeName(),
                   ": it is malformed, or a string in it is not UTF-8"));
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

Call::Call(const ServiceParts& parts, Caller admitted, const MethodMetrics& counts,
           std::shared_ptr<BytesTaken> connection)
    : ServiceParts(parts),
      caller(std::move(admitted)),
      method(counts),
      bytesTaken(std::move(connection)) {
  if (bytesTaken) {
    *bytesTaken += kMaxHeaderBytes;
  }
}

void Call::countRead(const Bytes& message) const {
  if (bytesTaken) {
    *bytesTaken += message.Length() + message.Length() / 16 + kFramingBytes;
  }
}

absl::Status Call::checkRead(const v1::ReadOptions& read) const {
  return read.has_at_sequence() ? require(caller, Scope::past, "at_sequence") : absl::OkStatus();
}

grpc::Status Call::conclude(const absl::Status& status) const {
  method.countEnd(status);
  return proto::toGrpc(caller.scopes == Scopes::all() ? withDetail(status) : status);
}

absl::Status missingRequestError() {
  return absl::InvalidArgumentError("the call ended before its request");
}

/// Deletes itself when gRPC is done with it.
class UnaryCall::Exchange final : public Reactor {
 public:
  Exchange(Call call, JobClass jobClass, const Handler& handler)
      : call_(std::move(call), *this), jobClass_(jobClass), handler_(handler) {
    StartRead(&request_);
  }

  const Bytes& request() const { return request_; }

  /// The response counts only if the status is OK.
  void end(const absl::Status& status, const Bytes& response = {}) {
    // Release the call before answering, so that a client's next call never finds it still counted.
    call_.gate.accounts().leaveCall(call_.caller, request_.Length());
    if (!status.ok()) {
      Finish(call_.conclude(status));
      return;
    }
    response_ = response;
    call_.method.countSent(response_.Length());
    StartWriteAndFinish(&response_, {}, call_.conclude(status));
  }

 private:
  void OnReadDone(bool ok) override {
    call_.countRead(request_);
    const absl::Status status =
        ok ? call_.gate.accounts().enterCall(call_.caller, request_.Length())
           : missingRequestError();
    if (!status.ok()) {
      Finish(call_.conclude(status));
      return;
    }
    // The job has a copy of the call, since finishing it may delete the exchange.
    const auto job = [this, call = call_] {
      // A handler reads the world before it finishes its call, so if it throws, the call is still
      // unfinished and must be failed here.
      const absl::Status failure = isCancelled_ ? absl::CancelledError() : catchStoreError([&] {
        handler_(call);
        return absl::OkStatus();
      });
      if (!failure.ok()) {
        call.fail(failure);
      }
    };
    call_.pool.post(jobClass_, call_.caller.flow(), job);
  }

  void OnCancel() override { isCancelled_ = true; }
  void OnDone() override { delete this; }

  const UnaryCall call_;
  const JobClass jobClass_;
  const Handler& handler_;
  Bytes request_;
  Bytes response_;
  std::atomic<bool> isCancelled_ = false;
};

Reactor* UnaryCall::start(Call call, JobClass jobClass, const Handler& handler) {
  return new Exchange(std::move(call), jobClass, handler);
}

const Bytes& UnaryCall::requestBytes() const { return exchange_->request(); }

void UnaryCall::finish(const google::protobuf::MessageLite& response) const {
  exchange_->end(absl::OkStatus(), serialize(response));
}

void UnaryCall::fail(const absl::Status& status) const { exchange_->end(status); }

}  // namespace voxelforge::server
