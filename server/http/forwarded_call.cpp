#include "server/http/forwarded_call.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <mutex>
#include <optional>
#include <utility>

#include "voxelforge/proto/status.h"

namespace voxelforge::server {
namespace {

grpc::ByteBuffer toBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string fromBuffer(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  buffer.DumpToSingleSlice(&slice);
  return {slice.begin(), slice.end()};
}

}  // namespace

/// The addresses of `response`, `status` and `isWriting` tag the operations that set them.
struct ForwardedCall::State {
  /// Call it with `mutex` held.
  void writeWaiting() {
    if (waiting && !isWriting && !hasEnded) {
      isWriting = true;
      stream->Write(toBuffer(*std::exchange(waiting, std::nullopt)), &isWriting);
    }
  }

  grpc::ClientContext context;
  grpc::CompletionQueue queue;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
  grpc::ByteBuffer response;
  grpc::Status status;
  bool isReading = false;
  bool hasReadAll = false;

  std::mutex mutex;
  std::optional<std::string> waiting;
  bool isWriting = true;
  bool hasEnded = false;
};

ForwardedCall::ForwardedCall(const std::shared_ptr<grpc::Channel>& channel,
                             const std::string& method, Kind kind, const std::string& authorization,
                             const std::string& request)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  if (!authorization.empty()) {
    state.context.AddMetadata("authorization", authorization);
  }
  // Corking sends the metadata with the first request, so starting the call needs no operation of
  // its own.
  state.context.set_initial_metadata_corked(true);
  state.stream = grpc::GenericStub(channel).PrepareCall(&state.context, method, &state.queue);
  state.stream->StartCall(nullptr);
  grpc::WriteOptions options;
  if (kind == Kind::unary) {
    options.set_last_message();
  }
  state.stream->Write(toBuffer(request), options, &state.isWriting);
}

ForwardedCall::~ForwardedCall() {
  state_->context.TryCancel();
  state_->queue.Shutdown();
  void* tag = nullptr;
  for (bool ok = false; state_->queue.Next(&tag, &ok);) {
  }
}

void ForwardedCall::replaceRequest(std::string request) {
  const std::lock_guard lock(state_->mutex);
  state_->waiting = std::move(request);
  state_->writeWaiting();
}

ForwardedCall::Event ForwardedCall::next(std::chrono::milliseconds timeout) {
  State& state = *state_;
  if (!std::exchange(state.isReading, true)) {
    state.stream->Read(&state.response, &state.response);
  }
  const auto deadline = std::chrono::system_clock::now() + timeout;
  void* tag = nullptr;
  bool ok = false;
  while (state.queue.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
    if (tag == &state.status) {
      return proto::fromGrpc(state.status);
    }
    if (tag == &state.response && ok) {
      state.isReading = false;
      return fromBuffer(state.response);
    }
    const std::lock_guard lock(state.mutex);
    state.hasEnded |= !ok;
    if (tag == &state.response) {
      state.hasReadAll = true;
    } else {
      state.isWriting = false;
      state.writeWaiting();
    }
    // gRPC allows no other operation beside Finish, so a write that is under way must end first.
    if (state.hasReadAll && !state.isWriting) {
      state.stream->Finish(&state.status, &state.status);
    }
  }
  return Silence{};
}

}  // namespace voxelforge::server
