// The HTTP side of a real server, as a browser meets it.
#include "server/http/gateway.h"

#include <httplib.h>

#include <list>
#include <random>

#include "server/access/tokens.h"
#include "server/http/grpc_web.h"
#include "server/http/gzip.h"
#include "server/http/site_rules.h"
#include "server/server.h"
#include "tests/server/support/rig.h"
#include "tests/support/certificate.h"
#include "voxelforge/proto/convert.h"

namespace voxelforge::server {
namespace {

using httplib::Headers;
using testing::HasSubstr;

constexpr ConsoleFile kFiles[] = {{"/", "text/html", "<p>page"},
                                  {"/main.js", "text/javascript", "script();"}};
const std::string kPrefix = "/voxelforge.v1.";
const std::string kInfo = "WorldService/GetWorldInfo";
const std::string kSubmit = "EditService/SubmitEdit";
const std::string kView = "TileService/StreamView";

httplib::Client clientOf(const Server& server) {
  httplib::Client client("http://" + server.httpAddress());
  client.set_read_timeout(std::chrono::minutes(1));
  return client;
}

/// Removes the first frame if it is whole, and gives its content.
std::optional<std::string> takeFrame(std::string& bytes) {
  std::size_t length = 0;
  for (std::size_t index = 1; index < std::min(bytes.size(), kFrameHeaderBytes); ++index) {
    length = length * 256 + static_cast<unsigned char>(bytes[index]);
  }
  if (bytes.size() < kFrameHeaderBytes + length) {
    return std::nullopt;
  }
  std::string content = bytes.substr(kFrameHeaderBytes, length);
  bytes.erase(0, kFrameHeaderBytes + length);
  return content;
}

std::string digRequest() {
  v1::SubmitEditRequest request;
  *request.mutable_edit() = proto::toProto(dig(""));
  return messageFrame(request.SerializeAsString());
}

/// A small view in the empty air above the maze.
std::string viewRequest(std::uint64_t number) {
  v1::StreamViewRequest request;
  request.set_request_number(number);
  request.add_viewpoints()->set_z(1000.0 * static_cast<double>(number));
  request.set_lod_count(1);
  return messageFrame(request.SerializeAsString());
}

/// A page that reads a view on a thread of its own, until it is destroyed.
class Page {
 public:
  explicit Page(const Server& server, const std::string& acceptEncoding = "identity")
      : client_(clientOf(server)), reader_([this, acceptEncoding](const std::stop_token& stop) {
          read(acceptEncoding, stop);
        }) {}

  void close() { reader_.request_stop(); }

  /// Set before any of the others.
  std::string viewId;
  std::string contentEncoding;
  std::atomic<std::uint64_t> completeRequest = 0;
  /// Set before `hasEnded`.
  std::string trailers;
  std::atomic<bool> hasEnded = false;

 private:
  void read(const std::string& acceptEncoding, const std::stop_token& stop) {
    httplib::Request request{
        .method = "POST",
        .path = kPrefix + kView,
        .headers = {{"Content-Type", kGrpcWebType}, {"Accept-Encoding", acceptEncoding}},
        .body = viewRequest(1)};
    request.response_handler = [this](const httplib::Response& response) {
      viewId = response.get_header_value("Voxelforge-View");
      contentEncoding = response.get_header_value("Content-Encoding");
      return true;
    };
    request.content_receiver = [&](const char* data, std::size_t size, auto, auto) {
      take(unread_.append(data, size));
      return !stop.stop_requested();
    };
    client_.send(request);
    hasEnded = true;
  }

  void take(std::string& bytes) {
    while (const std::optional<std::string> frame = takeFrame(bytes)) {
      v1::StreamViewResponse response;
      if (frame->starts_with("grpc-status")) {
        trailers = *frame;
      } else if (response.ParseFromString(*frame) && response.has_complete()) {
        completeRequest = response.complete().request_number();
      }
    }
  }

  httplib::Client client_;
  std::string unread_;
  std::jthread reader_;
};

class Http : public testing::Test {
 protected:
  httplib::Response get(const std::string& path, const Headers& headers = {}) const {
    return answerOf(clientOf(*server).Get(path, headers));
  }

  httplib::Response post(const std::string& method, const std::string& body,
                         const Headers& headers = {}, const char* type = kGrpcWebType) const {
    return answerOf(clientOf(*server).Post(kPrefix + method, headers, body, type));
  }

  static httplib::Response answerOf(const httplib::Result& result) {
    return result ? *result : httplib::Response();
  }

  std::unique_ptr<Server> server =
      Server::start(mazeWorld(), {.httpAddress = "127.0.0.1:0", .console = kFiles}).value();
};

TEST_F(Http, ServesTheConsoleUnderAStrictPolicy) {
  const httplib::Response page = get("/");
  EXPECT_EQ(page.body, "<p>page");
  EXPECT_EQ(page.get_header_value("Content-Type"), "text/html");
  EXPECT_THAT(page.get_header_value("Content-Security-Policy"),
              testing::AllOf(HasSubstr("default-src 'none'"), HasSubstr("frame-ancestors 'none'")));
  EXPECT_EQ(get("/main.js", {{"Range", "bytes=0-3,0-3"}}).body, "script();");
  EXPECT_FALSE(get("/metrics", {{"Accept-Encoding", "br"}}).has_header("Content-Encoding"));
  EXPECT_EQ(get("/other.js").status, 404);
}

TEST_F(Http, SaysWhyABuildHasNoConsole) {
  server = Server::start(mazeWorld(), {.httpAddress = "127.0.0.1:0"}).value();
  EXPECT_THAT(get("/").body, HasSubstr("Node.js"));
}

TEST_F(Http, ForwardsACallAndItsAnswer) {
  std::string body =
      post(kSubmit, digRequest(), {{"Origin", "http://" + server->httpAddress()}}).body;
  v1::SubmitEditResponse response;
  ASSERT_TRUE(response.ParseFromString(takeFrame(body).value()));
  EXPECT_EQ(response.receipt().sequence(), 1);
  EXPECT_EQ(response.receipt().chain(), server->head().chain);
  EXPECT_EQ(body, std::string("\x80\0\0\0\x1e", 5) + "grpc-status:0\r\ngrpc-message:\r\n");
}

TEST_F(Http, ReportsWhatTheServiceOrTheGatewayRefuses) {
  EXPECT_THAT(post(kSubmit, messageFrame("\xff")).body, HasSubstr("SubmitEditRequest"));
  for (const std::string& body : {std::string(), digRequest() + "x", digRequest().substr(0, 9),
                                  "\1" + digRequest().substr(1), digRequest() + digRequest()}) {
    EXPECT_THAT(post(kSubmit, body).body, HasSubstr("grpc-status:3\r\ngrpc-message:the body"));
  }
  for (const char* method : {"EditService/WatchEdits", "EditService/SubmitEdits", "No/Such"}) {
    EXPECT_THAT(post(method, messageFrame("")).body, HasSubstr("grpc-status:12\r"));
  }
  EXPECT_THAT(post(kSubmit, digRequest(), {{"Authorization", "Bearer \xc3\xa9"}}).body,
              HasSubstr("grpc-status:16\r"));
  EXPECT_EQ(server->head().sequence, 0);
}

TEST_F(Http, AnotherSiteCannotEdit) {
  EXPECT_EQ(post(kSubmit, digRequest(), {{"Origin", "http://other.test"}}).status, 403);
  EXPECT_EQ(post(kSubmit, digRequest(), {{"Origin", "null"}}).status, 403);
  EXPECT_EQ(post(kSubmit, digRequest(), {{"Sec-Fetch-Site", "same-site"}}).status, 403);
  EXPECT_EQ(post(kSubmit, digRequest(), {}, "text/plain").status, 415);
  EXPECT_EQ(answerOf(clientOf(*server).Options(kPrefix + kSubmit)).status, 405);

  const Headers rebound{{"Host", "other.test"}, {"Origin", "http://other.test"}};
  EXPECT_EQ(post(kSubmit, digRequest(), rebound).status, 403);
  EXPECT_EQ(get("/", rebound).status, 403);
  EXPECT_EQ(get("/healthz", rebound).status, 200);
  EXPECT_EQ(server->head().sequence, 0);
}

TEST_F(Http, ReadsOnlyABoundedBodyAndOneRequestAConnection) {
  EXPECT_EQ(post(kSubmit, messageFrame(std::string(5 << 20, 'x'))).status, 413);
  EXPECT_EQ(post(kSubmit, "", {{"Content-Encoding", "gzip"}}).status, 411);
  EXPECT_EQ(post(kSubmit, "", {{"Transfer-Encoding", "chunked"}}).status, 411);
  httplib::Client client = clientOf(*server);
  client.set_keep_alive(true);
  EXPECT_EQ(answerOf(client.Get("/healthz")).get_header_value("Connection"), "close");
}

TEST_F(Http, AViewFollowsItsOwnersRequestsAndEndsWithTheServer) {
  Page page(*server);
  waitUntil([&] { return page.completeRequest == 1; });
  const Headers stranger{{"Voxelforge-View", page.viewId}, {"Authorization", "Bearer other"}};
  EXPECT_THAT(post(kView, viewRequest(9), stranger).body, HasSubstr("grpc-status:5\r"));
  EXPECT_THAT(post(kView, viewRequest(9), {{"Voxelforge-View", "1"}}).body,
              HasSubstr("grpc-status:5\r"));
  for (std::uint64_t number = 2; number <= 5; ++number) {
    EXPECT_THAT(post(kView, viewRequest(number), {{"Voxelforge-View", page.viewId}}).body,
                HasSubstr("grpc-status:0\r"));
  }
  waitUntil([&] { return page.completeRequest == 5; });
  server->stop();
  waitUntil([&] { return page.hasEnded.load(); });
  EXPECT_THAT(page.trailers, testing::AnyOf("", HasSubstr("grpc-status:14\r")));
}

TEST_F(Http, AViewIsCompressedOnlyForAPageThatAsksAndIsNotHeldBack) {
  const Page plain(*server);
  const Page compressed(*server, "gzip, deflate, br");
  waitUntil([&] { return plain.completeRequest == 1 && compressed.completeRequest == 1; });
  EXPECT_EQ(plain.contentEncoding, "");
  EXPECT_EQ(compressed.contentEncoding, "gzip");
  post(kView, viewRequest(2), {{"Voxelforge-View", compressed.viewId}});
  waitUntil([&] { return compressed.completeRequest == 2; });
}

TEST(Gzip, IsAcceptedByNameAndWeight) {
  for (const char* header : {"gzip", "br, GZIP", "deflate;q=1, gzip ; q=0.5"}) {
    EXPECT_TRUE(acceptsGzip(header)) << header;
  }
  for (const char* header :
       {"", "identity", "gzipped", "gzip;q=0", "br, gzip; q=0.0", "gzip;q=x"}) {
    EXPECT_FALSE(acceptsGzip(header)) << header;
  }
}

TEST(Gzip, EachPartCanBeReadAsItComes) {
  GzipStream gzip;
  httplib::detail::gzip_decompressor reader;
  std::mt19937 random(1);
  for (const std::size_t size : {5, 300'000, 1, 70'000}) {
    std::string part(size, '\0');
    std::ranges::generate(part, [&] { return static_cast<char>(random() % 16); });
    const std::string bytes = gzip.compress(part, /*isLast=*/size == 70'000);
    std::string read;
    ASSERT_TRUE(
        reader.decompress(bytes.data(), bytes.size(), [&](const char* data, std::size_t count) {
          read.append(data, count);
          return true;
        }));
    EXPECT_TRUE(read == part) << size;
    EXPECT_LT(bytes.size(), 30 + size * 2 / 3);
  }
}

TEST_F(Http, ViewsAreBoundedLeaveProbesAnsweredAndEndWithTheirPages) {
  std::list<Page> pages;
  for (int count = 0; count < Gateway::kMaxViews; ++count) {
    const Page& page = pages.emplace_back(*server);
    waitUntil([&] { return page.completeRequest == 1; });
  }
  EXPECT_THAT(post(kView, viewRequest(1)).body, HasSubstr("grpc-status:8\r"));
  EXPECT_EQ(get("/healthz").body, "ok\n");
  EXPECT_EQ(get("/readyz").body, "ok\n");
  EXPECT_THAT(post(kSubmit, digRequest()).body, HasSubstr("grpc-status:0\r"));

  std::ranges::for_each(pages, &Page::close);
  waitUntil([&] { return get("/metrics").body.find("{kind=\"view\"} 0\n") != std::string::npos; });
  const Page next(*server);
  waitUntil([&] { return next.completeRequest == 1; });
}

TEST_F(Http, CallsHaveTheTokensAndLimitsOfGrpc) {
  const std::string secret = makeSecret();
  server = Server::start(mazeWorld(), {.httpAddress = "127.0.0.1:0",
                                       .secrets = {secret},
                                       .limits = {.viewRadius = 2, .messageBytes = 1 << 20}})
               .value();
  const auto as = [&](const char* role) {
    const TokenClaims claims{.author = "miner",
                             .worldId = server->identity().worldId,
                             .expirySeconds = std::time(nullptr) + 3600,
                             .role = role};
    // With tokens, the server may have any name.
    return Headers{{"Authorization", "Bearer " + issueToken(claims, secret).value()},
                   {"Host", "game.test"}};
  };
  EXPECT_THAT(post(kSubmit, digRequest()).body, HasSubstr("grpc-status:16\r"));
  EXPECT_THAT(post(kView, viewRequest(1)).body, HasSubstr("grpc-status:16\r"));
  EXPECT_THAT(post(kSubmit, digRequest(), as("viewer")).body, HasSubstr("grpc-status:7\r"));
  EXPECT_THAT(post(kSubmit, digRequest(), as("player")).body, HasSubstr("grpc-status:0\r"));
  EXPECT_EQ(server->head().sequence, 1);

  v1::StreamViewRequest wide;
  wide.add_viewpoints();
  wide.set_radius(3);
  EXPECT_THAT(post(kView, messageFrame(wide.SerializeAsString()), as("player")).body,
              HasSubstr("grpc-status:3\r"));
  EXPECT_EQ(post(kSubmit, messageFrame(std::string(2 << 20, 'x')), as("player")).status, 413);

  server->showWorldError("secret");
  EXPECT_FALSE(post(kInfo, messageFrame("")).has_header("Voxelforge-World-Error"));
  EXPECT_TRUE(post(kInfo, messageFrame(""), as("viewer")).has_header("Voxelforge-World-Error"));
}

TEST_F(Http, WithACertificateItSpeaksOnlyHttps) {
  const test::Certificate certificate;
  server = Server::start(mazeWorld(), {.httpAddress = "127.0.0.1:0",
                                       .tls = TlsFiles{certificate.path, certificate.keyPath}})
               .value();
  EXPECT_EQ(server->consoleUrl(), "https://" + server->httpAddress() + "/");
  httplib::Client client("https://" + server->httpAddress());
  client.set_ca_cert_path(certificate.path);
  client.set_read_timeout(std::chrono::minutes(1));
  EXPECT_THAT(answerOf(client.Post(kPrefix + kSubmit, digRequest(), kGrpcWebType)).body,
              HasSubstr("grpc-status:0\r"));
  EXPECT_NE(get("/healthz").status, 200);
}

TEST_F(Http, ShowsAWorldErrorAsOneHeader) {
  const auto shown = [&] { return post(kInfo, messageFrame("")).headers; };
  EXPECT_EQ(shown().count("Voxelforge-World-Error"), 0);
  server->showWorldError("bad\r\nInjected: é");
  const Headers headers = shown();
  EXPECT_EQ(headers.count("Voxelforge-World-Error"), 1);
  EXPECT_EQ(headers.count("Injected"), 0);
  EXPECT_EQ(percentEncoded("5%\r\né"), "5%25%0d%0a%c3%a9");
}

TEST(SiteRules, KnowHostsThatCannotBeRebound) {
  for (const char* host :
       {"127.0.0.1:80", "10.1.2.3", "[::1]:8080", "[::1]", "LocalHost:1", "box"}) {
    EXPECT_TRUE(isOwnHost(host, "box")) << host;
  }
  for (const char* host : {"", "other.test", "127.0.0.1.other.test:80", "localhost.other.test"}) {
    EXPECT_FALSE(isOwnHost(host, "box")) << host;
  }
}

}  // namespace
}  // namespace voxelforge::server
