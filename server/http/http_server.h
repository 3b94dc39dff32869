#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <thread>

#include "server/http/console_files.h"
#include "server/http/gateway.h"
#include "server/net/listener.h"
#include "server/net/tls.h"

namespace voxelforge::server {

class HttpRoutes;

struct HttpOptions {
  Address address;
  ListenerLimits connections;
  /// The time within which a whole request must arrive.
  std::chrono::seconds requestTime{};
  /// With it the server speaks HTTPS, and only that. It must outlive the server.
  const TlsIdentity* tls{};
  /// Whether the services ask for tokens. If not, the console answers only to its own host names.
  bool checksTokens{};
  /// Whether a call that came through a proxy is refused.
  bool refusesForwarded{};
  /// The most that a forwarded call's request may hold.
  std::size_t maxMessageBytes{};
  /// Must outlive the server.
  std::span<const ConsoleFile> console;

  // These are called from any thread.
  /// Why the server should get no traffic, or OK.
  std::function<absl::Status()> readiness;
  /// Gives the text of /metrics.
  std::function<std::string()> scrape;
  /// Why the services would refuse a call with this `Authorization` header, or OK.
  std::function<absl::Status(const std::string&)> authenticate;
};

/// Serves /healthz, /readyz, /metrics, the console and its gateway until it is destroyed. Each
/// connection carries one request, on a thread of its own.
class HttpServer {
 public:
  /// `dropped` counts the connections that a limit closes, and must outlive the server.
  static absl::StatusOr<std::unique_ptr<HttpServer>> start(const HttpOptions& options,
                                                           prometheus::Counter& dropped);
  /// Waits for the calls that the gateway has forwarded, so their services must still be running.
  ~HttpServer();

  /// The address that it listens on, with the port that was bound.
  const Address& address() const { return listener_->address(); }
  /// The URL of the root, with its scheme.
  std::string url() const;
  Gateway& gateway() { return gateway_; }

 private:
  struct Worker {
    std::atomic<bool> isDone = false;
    std::jthread thread;
  };

  HttpServer(HttpOptions options, std::unique_ptr<Listener> listener);
  void startWorker(Descriptor socket);
  void serve(Descriptor socket);

  const HttpOptions options_;
  const std::unique_ptr<Listener> listener_;
  Gateway gateway_;
  const std::unique_ptr<HttpRoutes> routes_;
  std::atomic<int> largeRequestCount_ = 0;
  /// Only the listener's thread touches these, until it stops.
  std::list<Worker> workers_;
};

}  // namespace voxelforge::server
