#include "server/http/http_routes.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "server/access/forwarding.h"
#include "server/http/grpc_web.h"
#include "server/http/site_rules.h"
#include "server/net/sockets.h"

namespace voxelforge::server {
namespace {

using httplib::Request;
using httplib::Response;
using Routing = httplib::Server::HandlerResponse;

constexpr const char* kText = "text/plain; charset=utf-8";
constexpr const char* kPrometheusText = "text/plain; version=0.0.4; charset=utf-8";

void answerText(Response& response, int status, const std::string& line) {
  response.status = status;
  response.set_content(line + "\n", kText);
}

/// Runs before a body is read. httplib limits the size only of an unencoded body with a stated
/// length, so any other body is refused.
Routing screenRequest(const Request& request, Response& response) {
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

void addProbes(httplib::Server& server, const HttpOptions& options) {
  server.Get("/healthz",
             [](const Request&, Response& response) { answerText(response, 200, "ok"); });
  server.Get("/readyz", [&options](const Request&, Response& response) {
    const absl::Status status = options.readiness();
    answerText(response, status.ok() ? 200 : 503,
               status.ok() ? "ok" : std::string(status.message()));
  });
  server.Get("/metrics", [&options](const Request&, Response& response) {
    response.set_content(options.scrape(), kPrometheusText);
  });
}

/// Guards against DNS rebinding. On a server without tokens, a page whose owner has pointed its
/// host name at this machine would otherwise be an admin.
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

absl::Status checkSender(const HttpOptions& options, const Request& request) {
  const auto hasHeader = [&](const char* name) { return request.has_header(name); };
  absl::Status status = options.refusesForwarded ? refuseForwarded(hasHeader) : absl::OkStatus();
  status.Update(options.authenticate(request.get_header_value("Authorization")));
  return status;
}

void addGateway(httplib::Server& server, const HttpOptions& options, Gateway& gateway,
                Listener& listener) {
  server.Post(
      R"(/voxelforge\.v1\.\w{1,64}/\w{1,64})", [&](const Request& request, Response& response) {
        const auto header = [&](const char* name) { return request.get_header_value(name); };
        if (refusesHost(options, request, response)) {
          return;
        }
        if (!isSameOrigin(header("Sec-Fetch-Site"), header("Origin"), header("Host"))) {
          answerText(response, 403, "Pages on other sites may not call this server.");
        } else if (header("Content-Type") != kGrpcWebType) {
          // A form cannot send this type, and a script on another site needs a CORS preflight to do
          // so.
          answerText(response, 415, absl::StrCat("The content type must be ", kGrpcWebType, "."));
        } else if (const absl::Status status = checkSender(options, request); !status.ok()) {
          response.set_content(statusFrame(status), kGrpcWebType);
        } else {
          gateway.answer(request, response);
          // Only a view is exempted from the limits on unauthenticated connections. Any other
          // request is soon over, or may as well be cut short.
          if (Gateway::opensView(response)) {
            listener.noteAuthenticated(request.remote_addr);
          }
        }
      });
}

}  // namespace

HttpRoutes::HttpRoutes(const HttpOptions& options, Gateway& gateway, Listener& listener) {
  svr_sock_ = 0;  // httplib streams a response only while this is not INVALID_SOCKET.
  set_payload_max_length(kFrameHeaderBytes + options.maxMessageBytes);
  set_pre_routing_handler(screenRequest);
  set_default_headers({std::begin(kSecurityHeaders), std::end(kSecurityHeaders)});
  addProbes(*this, options);
  addConsole(*this, options);
  addGateway(*this, options, gateway, listener);
}

void HttpRoutes::answer(httplib::Stream& connection, const std::function<void(Request&)>& onHead) {
  bool isClosed = false;
  // With one request a connection, the unread body of a refused one is never taken for the next.
  process_request(connection, /*close_connection=*/true, isClosed, [&](Request& request) {
    // Otherwise httplib would run Brotli at its slowest on every text, and repeat a file for each
    // of any number of ranges. It has no setting for either.
    request.headers.emplace(Gateway::kAcceptedEncodings,
                            request.get_header_value("Accept-Encoding"));
    request.headers.erase("Accept-Encoding");
    request.ranges.clear();
    request.remote_addr = peerOf(connection.socket());
    onHead(request);
  });
}

}  // namespace voxelforge::server
