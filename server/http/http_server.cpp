#include "server/http/http_server.h"

#include <absl/cleanup/cleanup.h>
#include <sys/socket.h>

#include <system_error>

#include "server/http/http_connection.h"
#include "server/http/http_routes.h"

namespace voxelforge::server {
namespace {

/// How many large requests may be read at once. Each holds at most `maxMessageBytes`.
constexpr int kMaxLargeRequests = 8;

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::start(const HttpOptions& options,
                                                              prometheus::Counter& dropped) {
  absl::StatusOr<std::unique_ptr<Listener>> listener =
      Listener::bind("HTTP", options.address, options.connections, dropped);
  if (!listener.ok()) {
    return listener.status();
  }
  std::unique_ptr<HttpServer> http(new HttpServer(options, *std::move(listener)));
  http->listener_->start(std::bind_front(&HttpServer::startWorker, http.get()));
  return http;
}

HttpServer::HttpServer(HttpOptions options, std::unique_ptr<Listener> listener)
    : options_(std::move(options)),
      listener_(std::move(listener)),
      routes_(std::make_unique<HttpRoutes>(options_, gateway_, *listener_)) {}

HttpServer::~HttpServer() {
  listener_->stop();
  listener_->closeUnauthenticated();
  routes_->close();
  workers_.clear();
}

std::string HttpServer::url() const {
  return (options_.tls == nullptr ? "http://" : "https://") + address().text() + "/";
}

void HttpServer::startWorker(Descriptor socket) {
  workers_.remove_if([](const Worker& worker) { return worker.isDone.load(); });
  const auto shared = std::make_shared<Descriptor>(std::move(socket));
  Worker& worker = workers_.emplace_back();
  try {
    worker.thread = std::jthread([this, &worker, shared] {
      serve(std::move(*shared));
      worker.isDone = true;
    });
  } catch (const std::system_error&) {
    ::shutdown(shared->get(), SHUT_RDWR);
    workers_.pop_back();
  }
}

void HttpServer::serve(Descriptor socket) {
  HttpConnection connection(std::move(socket), options_.tls,
                            HttpConnection::Clock::now() + options_.requestTime);
  bool isLarge = false;
  const absl::Cleanup leave = [&] { largeRequestCount_ -= isLarge ? 1 : 0; };
  routes_->answer(connection, [&](const httplib::Request& request) {
    const auto bodyBytes = request.get_header_value<std::uint64_t>("Content-Length");
    isLarge = bodyBytes > HttpConnection::kSmallRequestBytes / 2 &&
              options_.authenticate(request.get_header_value("Authorization")).ok();
    if (isLarge && ++largeRequestCount_ <= kMaxLargeRequests) {
      connection.allowMore(options_.maxMessageBytes);
    }
  });
}

}  // namespace voxelforge::server
