#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/http/forwarded_call.h"

namespace httplib {
struct Request;
struct Response;
}  // namespace httplib

namespace voxelforge::server {

/// Forwards gRPC-Web requests to the gRPC services, which alone decide what a token may do. It
/// carries every unary call, and StreamView. A browser cannot add to a request that it has sent, so
/// a view's later messages come as requests of their own, which name the view in a header.
///
/// All calls are thread-safe. It must outlive the responses that it has filled.
class Gateway {
 public:
  /// Each view and each unary call holds a connection, so there are only so many at once.
  static constexpr int kMaxViews = 32;
  static constexpr int kMaxUnaryCalls = 32;
  /// The header in which a request's Accept-Encoding comes, under a name that httplib ignores.
  static constexpr const char* kAcceptedEncodings = "Voxelforge-Accept-Encoding";

  /// Until this is called, every call is UNAVAILABLE.
  void connect(std::shared_ptr<grpc::Channel> channel);

  /// Adds the text, unless it is empty, to every successful answer of GetWorldInfo.
  void showWorldError(std::string text);

  /// Answers a POST to `/SERVICE/METHOD`.
  void answer(const httplib::Request& request, httplib::Response& response);
  /// Whether such an answer goes on until its view ends.
  static bool opensView(const httplib::Response& response);

 private:
  struct View {
    std::string authorization;
    std::shared_ptr<ForwardedCall> call;
  };
  struct Incoming;

  // Each fills the response, or returns why it did not.
  absl::Status forward(const httplib::Request& request, httplib::Response& response);
  absl::Status callOnce(const Incoming& incoming, httplib::Response& response);
  absl::Status openView(const Incoming& incoming, httplib::Response& response);
  absl::Status steerView(const std::string& id, const Incoming& incoming,
                         httplib::Response& response);

  std::atomic<int> unaryCallCount_ = 0;

  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
  std::string worldError_;
  std::map<std::string, View> views_;
};

}  // namespace voxelforge::server
