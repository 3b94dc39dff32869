#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <thread>

#include "server/address.h"
#include "server/metrics.h"

namespace httplib {
class Server;
}

namespace voxelforge::server {

/// Serves /healthz, /readyz and /metrics until it is destroyed.
class HttpServer {
 public:
  /// Why the server should get no traffic, or OK. Called from any thread.
  using Readiness = std::function<absl::Status()>;

  /// `metrics` must outlive the server.
  static absl::StatusOr<std::unique_ptr<HttpServer>> start(const Address& address,
                                                           const Metrics& metrics,
                                                           const Readiness& readiness);
  ~HttpServer();

  /// With the port that was bound.
  const Address& address() const { return address_; }

 private:
  HttpServer(Address address, std::unique_ptr<httplib::Server> bound);

  const Address address_;
  const std::unique_ptr<httplib::Server> server_;
  std::thread thread_;
};

}  // namespace voxelforge::server
