#include "server/http/gateway.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <google/protobuf/descriptor.h>
#include <httplib.h>

#include <algorithm>
#include <random>

#include "server/http/console_tiles.h"
#include "server/http/grpc_web.h"
#include "server/http/gzip.h"

namespace voxelforge::server {
namespace {

using namespace std::chrono_literals;

constexpr const char* kViewHeader = "Voxelforge-View";
constexpr const char* kWorldErrorHeader = "Voxelforge-World-Error";
constexpr const char* kPreviewMethod = "/voxelforge.v1.EditService/PreviewEdit";
constexpr const char* kViewMethod = "/voxelforge.v1.TileService/StreamView";
constexpr const char* kInfoMethod = "/voxelforge.v1.WorldService/GetWorldInfo";
constexpr auto kUnaryPatience = 60s;
/// A quiet view sends an empty response this often, so that each end learns when the other is gone.
constexpr auto kHeartbeatInterval = 1s;

bool isUnaryMethod(const std::string& path) {
  const auto* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      absl::StrReplaceAll(path.substr(1), {{"/", "."}}));
  return method != nullptr && !method->client_streaming() && !method->server_streaming();
}

std::string randomViewId() {
  std::random_device random;
  return absl::StrCat(random(), "-", random(), "-", random(), "-", random());
}

/// Passes on the view's next event, and returns whether the browser took it. `gzip` may be null.
bool relay(ForwardedCall& call, bool hasPlainTiles, GzipStream* gzip, httplib::DataSink& sink) {
  ForwardedCall::Event event = call.next(kHeartbeatInterval);
  const auto* status = std::get_if<absl::Status>(&event);
  auto* message = std::get_if<std::string>(&event);
  if (message != nullptr && hasPlainTiles) {
    *message = withConsoleTiles(*message);
  }
  std::string frame = status ? statusFrame(*status) : messageFrame(message ? *message : "");
  if (gzip != nullptr) {
    frame = gzip->compress(frame, /*isLast=*/status != nullptr);
  }
  const bool wasTaken = sink.write(frame.data(), frame.size());
  if (status != nullptr) {
    sink.done();
  }
  return wasTaken;
}

}  // namespace

struct Gateway::Incoming {
  std::shared_ptr<grpc::Channel> channel;
  std::string method;
  std::string authorization;
  std::string message;
  bool acceptsGzip{};
};

void Gateway::connect(std::shared_ptr<grpc::Channel> channel) {
  const std::lock_guard lock(mutex_);
  channel_ = std::move(channel);
}

void Gateway::showWorldError(std::string text) {
  const std::lock_guard lock(mutex_);
  worldError_ = std::move(text);
}

void Gateway::answer(const httplib::Request& request, httplib::Response& response) {
  if (const absl::Status status = forward(request, response); !status.ok()) {
    response.set_content(statusFrame(status), kGrpcWebType);
  }
}

bool Gateway::opensView(const httplib::Response& response) {
  return response.has_header(kViewHeader);
}

absl::Status Gateway::forward(const httplib::Request& request, httplib::Response& response) {
  absl::StatusOr<std::string> message = readMessageFrame(request.body);
  if (!message.ok()) {
    return message.status();
  }
  Incoming incoming{.method = request.path,
                    .authorization = request.get_header_value("Authorization"),
                    .message = *std::move(message),
                    .acceptsGzip = acceptsGzip(request.get_header_value(kAcceptedEncodings))};
  // gRPC aborts the process on metadata that is not printable ASCII.
  if (!std::ranges::all_of(incoming.authorization, absl::ascii_isprint)) {
    return absl::UnauthenticatedError("the token is not printable ASCII");
  }
  {
    const std::lock_guard lock(mutex_);
    incoming.channel = channel_;
  }
  if (!incoming.channel) {
    return absl::UnavailableError("the server is loading its log");
  }
  if (incoming.method == kViewMethod) {
    const std::string id = request.get_header_value(kViewHeader);
    return id.empty() ? openView(incoming, response) : steerView(id, incoming, response);
  }
  if (!isUnaryMethod(incoming.method)) {
    return absl::UnimplementedError("HTTP carries only the unary calls and StreamView");
  }
  return callOnce(incoming, response);
}

absl::Status Gateway::callOnce(const Incoming& incoming, httplib::Response& response) {
  const absl::Cleanup leave = [this] { --unaryCallCount_; };
  if (++unaryCallCount_ > kMaxUnaryCalls) {
    return absl::UnavailableError("too many calls are under way over HTTP");
  }
  ForwardedCall call(incoming.channel, incoming.method, ForwardedCall::Kind::unary,
                     incoming.authorization, incoming.message);
  std::string body;
  ForwardedCall::Event event = call.next(kUnaryPatience);
  if (const auto* message = std::get_if<std::string>(&event)) {
    const bool isPreview = incoming.method == kPreviewMethod;
    body = messageFrame(isPreview ? withConsolePreview(incoming.message, *message) : *message);
    event = call.next(kUnaryPatience);
  }
  const auto* status = std::get_if<absl::Status>(&event);
  if (status == nullptr || !status->ok()) {
    return status ? *status : absl::DeadlineExceededError("the call took over a minute");
  }
  response.set_content(body + statusFrame(*status), kGrpcWebType);
  const std::lock_guard lock(mutex_);
  if (incoming.method == kInfoMethod && !worldError_.empty()) {
    response.set_header(kWorldErrorHeader, percentEncoded(worldError_));
  }
  return absl::OkStatus();
}

absl::Status Gateway::openView(const Incoming& incoming, httplib::Response& response) {
  const std::string id = randomViewId();
  const std::lock_guard lock(mutex_);
  if (views_.size() >= kMaxViews) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the server is showing ", kMaxViews, " consoles, and takes no more"));
  }
  const auto call = std::make_shared<ForwardedCall>(incoming.channel, incoming.method,
                                                    ForwardedCall::Kind::stream,
                                                    incoming.authorization, incoming.message);
  views_[id] = {incoming.authorization, call};
  response.set_header(kViewHeader, id);
  // Tells nginx to pass each tile on as it comes.
  response.set_header("X-Accel-Buffering", "no");
  std::shared_ptr<GzipStream> gzip;
  if (incoming.acceptsGzip) {
    gzip = std::make_shared<GzipStream>();
    response.set_header("Content-Encoding", "gzip");
  }
  response.set_chunked_content_provider(
      kGrpcWebType,
      [call, hasPlainTiles = asksForPlainTiles(incoming.message), gzip](std::size_t,
                                                                        httplib::DataSink& sink) {
        return relay(*call, hasPlainTiles, gzip.get(), sink);
      },
      [this, id](bool) {
        const std::lock_guard closing(mutex_);
        views_.erase(id);
      });
  return absl::OkStatus();
}

absl::Status Gateway::steerView(const std::string& id, const Incoming& incoming,
                                httplib::Response& response) {
  const std::lock_guard lock(mutex_);
  const auto found = views_.find(id);
  if (found == views_.end() || found->second.authorization != incoming.authorization) {
    return absl::NotFoundError("this token has no such view open");
  }
  found->second.call->replaceRequest(incoming.message);
  response.set_content(messageFrame("") + statusFrame(absl::OkStatus()), kGrpcWebType);
  return absl::OkStatus();
}

}  // namespace voxelforge::server
