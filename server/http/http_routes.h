// What the HTTP address answers to each path.
#pragma once

#include <httplib.h>

#include <functional>

#include "server/http/http_server.h"

namespace voxelforge::server {

/// Uses httplib to parse, route and answer, but not to listen. Thread-safe.
class HttpRoutes final : private httplib::Server {
 public:
  /// The references must outlive it.
  HttpRoutes(const HttpOptions& options, Gateway& gateway, Listener& listener);

  /// Answers one request. `onHead` sees it before its body is read.
  void answer(httplib::Stream& connection, const std::function<void(httplib::Request&)>& onHead);

  /// Ends the responses that stream.
  void close() { svr_sock_ = INVALID_SOCKET; }
};

}  // namespace voxelforge::server
