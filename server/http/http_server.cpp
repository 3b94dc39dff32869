#include "server/http/http_server.h"

#include <httplib.h>

#include <chrono>

namespace voxelforge::server {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kText = "text/plain; charset=utf-8";
constexpr const char* kPrometheusText = "text/plain; version=0.0.4; charset=utf-8";
/// Stopping waits for idle connections, so they are kept only briefly.
constexpr int kIdleSeconds = 1;
constexpr std::size_t kMaxBodyBytes = 4096;

void addRoutes(httplib::Server& server, const Metrics& metrics,
               const HttpServer::Readiness& readiness) {
  server.Get("/", [](const Request&, Response& response) {
    response.set_content("VoxelForge\n/healthz\n/readyz\n/metrics\n", kText);
  });
  server.Get("/healthz",
             [](const Request&, Response& response) { response.set_content("ok\n", kText); });
  server.Get("/readyz", [readiness](const Request&, Response& response) {
    const absl::Status status = readiness();
    response.status = status.ok() ? 200 : 503;
    response.set_content((status.ok() ? "ok" : std::string(status.message())) + "\n", kText);
  });
  server.Get("/metrics", [&metrics](const Request&, Response& response) {
    response.set_content(metrics.text(), kPrometheusText);
  });
}

/// In place of httplib's SO_REUSEPORT, which would let two servers bind one port.
void reuseAddress(socket_t socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::start(const Address& address,
                                                              const Metrics& metrics,
                                                              const Readiness& readiness) {
  auto server = std::make_unique<httplib::Server>();
  addRoutes(*server, metrics, readiness);
  server->set_socket_options(reuseAddress);
  server->set_keep_alive_timeout(kIdleSeconds);
  server->set_payload_max_length(kMaxBodyBytes);

  Address bound = address;
  if (address.port == 0) {
    bound.port = server->bind_to_any_port(address.host);
  } else if (!server->bind_to_port(address.host, address.port)) {
    bound.port = -1;
  }
  if (bound.port < 0) {
    return cannotListen("HTTP", address);
  }
  return std::unique_ptr<HttpServer>(new HttpServer(bound, std::move(server)));
}

HttpServer::HttpServer(Address address, std::unique_ptr<httplib::Server> bound)
    : address_(std::move(address)),
      server_(std::move(bound)),
      thread_([this] { server_->listen_after_bind(); }) {
  // httplib ignores a stop that comes before its loop has begun.
  while (!server_->is_running()) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

HttpServer::~HttpServer() {
  server_->stop();
  thread_.join();
}

}  // namespace voxelforge::server
