#include "server/http/http_server.h"

#include <absl/strings/str_cat.h>
#include <httplib.h>

#include <algorithm>
#include <chrono>

#include "server/http/grpc_web.h"
#include "server/http/site_rules.h"

namespace voxelforge::server {
namespace {

using httplib::Request;
using httplib::Response;
using Routing = httplib::Server::HandlerResponse;

constexpr const char* kText = "text/plain; charset=utf-8";
constexpr const char* kPrometheusText = "text/plain; version=0.0.4; charset=utf-8";
/// Stopping waits for connections that have yet to ask for anything, so they are kept only briefly.
constexpr int kIdleSeconds = 1;
/// Threads that the gateway can never take, which keep probes answered.
constexpr int kSpareThreads = 16;

void answerText(Response& response, int status, const std::string& line) {
  response.status = status;
  response.set_content(line + "\n", kText);
}

/// Runs before a body is read. httplib bounds only a plain body of stated length, so no other is.
Routing screenRequest(const Request& request, Response& response) {
  // Otherwise httplib would run Brotli at its slowest on every text, and repeat a file for each of
  // any number of ranges. It owns the request as a variable, and has no setting for either.
  auto& plain = const_cast<Request&>(request);
  plain.headers.emplace(Gateway::kAcceptedEncodings, request.get_header_value("Accept-Encoding"));
  plain.headers.erase("Accept-Encoding");
  plain.ranges.clear();

  if (request.method == "GET" || request.method == "HEAD") {
    return Routing::Unhandled;
  }
  if (request.method != "POST") {
    response.set_header("Allow", "GET, HEAD, POST");
    answerText(response, 405, "The method must be GET, HEAD or POST.");
  } else if (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding") ||
             request.has_header("Content-Encoding")) {
    answerText(response, 411, "A body must state its length, and have no encoding.");
  } else {
    return Routing::Unhandled;
  }
  return Routing::Handled;
}

void addProbes(httplib::Server& server, const HttpServer::Scrape& scrape,
               const HttpServer::Readiness& readiness) {
  server.Get("/healthz",
             [](const Request&, Response& response) { answerText(response, 200, "ok"); });
  server.Get("/readyz", [readiness](const Request&, Response& response) {
    const absl::Status status = readiness();
    answerText(response, status.ok() ? 200 : 503,
               status.ok() ? "ok" : std::string(status.message()));
  });
  server.Get("/metrics", [scrape](const Request&, Response& response) {
    response.set_content(scrape(), kPrometheusText);
  });
}

/// Without tokens, a page whose name its owner has pointed at this machine would be an admin.
bool refusesHost(const HttpOptions& options, const Request& request, Response& response) {
  if (options.checksTokens || isOwnHost(request.get_header_value("Host"), options.address.host)) {
    return false;
  }
  answerText(response, 403,
             "This server checks no tokens, so its console answers only to a numeric address, "
             "localhost, or the name given to --http.");
  return true;
}

void addConsole(httplib::Server& server, const HttpOptions& options) {
  server.Get("/[^/]{0,64}", [&options](const Request& request, Response& response) {
    if (refusesHost(options, request, response)) {
      return;
    }
    const auto file = std::ranges::find(options.console, request.path, &ConsoleFile::path);
    if (file != options.console.end()) {
      response.set_content(file->bytes.data(), file->bytes.size(), std::string(file->contentType));
    } else if (request.path == "/") {
      answerText(response, 200,
                 "This VoxelForge server was built without its console, which takes Node.js and "
                 "npm.\nInstall them and run scripts/run again.\n\n/healthz\n/readyz\n/metrics");
    } else {
      response.status = 404;
    }
  });
}

void addGateway(httplib::Server& server, const HttpOptions& options, Gateway& gateway) {
  server.Post(
      R"(/voxelforge\.v1\.\w{1,64}/\w{1,64})", [&](const Request& request, Response& response) {
        const auto header = [&](const char* name) { return request.get_header_value(name); };
        if (refusesHost(options, request, response)) {
          return;
        }
        if (!isSameOrigin(header("Sec-Fetch-Site"), header("Origin"), header("Host"))) {
          answerText(response, 403, "Pages on other sites may not call this server.");
        } else if (header("Content-Type") != kGrpcWebType) {
          // A form cannot send this type, and a script on another site must first ask leave.
          answerText(response, 415, absl::StrCat("The content type must be ", kGrpcWebType, "."));
        } else {
          gateway.answer(request, response);
        }
      });
}

std::unique_ptr<httplib::Server> makeServer(const HttpOptions& options) {
  if (options.certificateFile.empty()) {
    return std::make_unique<httplib::Server>();
  }
  return std::make_unique<httplib::SSLServer>(options.certificateFile.c_str(),
                                              options.keyFile.c_str());
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::start(const HttpOptions& options,
                                                              const Scrape& scrape,
                                                              const Readiness& readiness) {
  std::unique_ptr<HttpServer> http(new HttpServer(options));
  addProbes(*http->server_, scrape, readiness);
  addConsole(*http->server_, http->options_);
  addGateway(*http->server_, http->options_, http->gateway_);
  if (absl::Status status = http->listen(); !status.ok()) {
    return status;
  }
  return http;
}

HttpServer::HttpServer(const HttpOptions& options)
    : options_(options), server_(makeServer(options)) {
  server_->new_task_queue = [] {
    return new httplib::ThreadPool(Gateway::kMaxViews + Gateway::kMaxUnaryCalls + kSpareThreads);
  };
  // One request a connection: none holds a thread between requests, and the unread body of a
  // refused one is never taken for the next.
  server_->set_keep_alive_max_count(1);
  server_->set_keep_alive_timeout(kIdleSeconds);
  server_->set_tcp_nodelay(true);
  server_->set_payload_max_length(kFrameHeaderBytes + options.maxMessageBytes);
  server_->set_pre_routing_handler(screenRequest);
  server_->set_default_headers({std::begin(kSecurityHeaders), std::end(kSecurityHeaders)});
}

absl::Status HttpServer::listen() {
  if (!server_->is_valid()) {
    return absl::InvalidArgumentError(absl::StrCat("cannot serve HTTPS with the certificate ",
                                                   options_.certificateFile, " and the key ",
                                                   options_.keyFile));
  }
  socket_t listener = INVALID_SOCKET;
  // In place of httplib's SO_REUSEPORT, which would let two servers bind one port.
  server_->set_socket_options([&listener](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    listener = socket;
  });
  Address& address = options_.address;
  int port = address.port;
  if (port == 0) {
    port = server_->bind_to_any_port(address.host);
  } else if (!server_->bind_to_port(address.host, port)) {
    port = -1;
  }
  if (port < 0) {
    return cannotListen("HTTP", address);
  }
  address.port = port;
  // httplib's backlog is 5, and a connection past it waits a second to try again.
  ::listen(listener, SOMAXCONN);

  thread_ = std::thread([this] { server_->listen_after_bind(); });
  // httplib ignores a stop that comes before its loop has begun.
  while (!server_->is_running()) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return absl::OkStatus();
}

std::string HttpServer::url() const {
  return (options_.certificateFile.empty() ? "http://" : "https://") + address().text() + "/";
}

HttpServer::~HttpServer() {
  if (thread_.joinable()) {
    server_->stop();
    thread_.join();
  }
}

}  // namespace voxelforge::server
