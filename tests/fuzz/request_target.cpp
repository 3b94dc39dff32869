// What leads a call to the server: an address, a token and a gRPC-Web frame. An input is a JSON
// object with an address and the two parts of a token. Those are signed here, since nothing in a
// token is parsed before its signature has matched.
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "server/access/tokens.h"
#include "server/base/hmac.h"
#include "server/http/grpc_web.h"
#include "tests/fuzz/target.h"
#include "voxelforge/proto/address.h"

namespace VoxelForgeCore::testing {
namespace {

constexpr const char* kTokenSecret = "0123456789abcdef-fedcba9876543210";
constexpr std::uint64_t kTokenWorld = 0xabc;
constexpr std::int64_t kTokenNowMicroseconds = 1'000'000'000'000'000;

absl::StatusOr<voxelforge::server::Caller> callerOf(const std::string& token) {
  const std::array<std::string, 1> secrets{kTokenSecret};
  return voxelforge::server::verifyToken(token, secrets, kTokenWorld, kTokenNowMicroseconds);
}

bool takesToken(const nlohmann::json& header, const nlohmann::json& claims) {
  const std::string signedPart = absl::StrCat(absl::WebSafeBase64Escape(header.dump()), ".",
                                              absl::WebSafeBase64Escape(claims.dump()));
  const std::string signature = voxelforge::server::hmacSha256(kTokenSecret, signedPart);
  const std::string token = absl::StrCat(signedPart, ".", absl::WebSafeBase64Escape(signature));
  const auto caller = callerOf(token);
  if (!caller.ok()) {
    require(absl::IsUnauthenticated(caller.status()), "a bad token is UNAUTHENTICATED");
    return false;
  }
  require(caller->author == claims.at("sub").get<std::string>(), "the caller is the subject");
  require(caller->expiryMicroseconds > kTokenNowMicroseconds, "a token expires, and has not yet");
  const auto isGiven = [&](const char* key) {
    return !claims.value(key, nlohmann::json()).is_null();
  };
  require(caller->area.has_value() == isGiven("area") &&
              caller->maxPower.has_value() == isGiven("power"),
          "no limit is dropped");
  require(!callerOf(token.substr(0, token.size() - 1)).ok(), "a cut signature is refused");
  return true;
}

bool takesAddress(const std::string& text) {
  const auto parts = voxelforge::proto::splitAddress(text);
  if (!parts) {
    return false;
  }
  const bool isIpv6 = absl::StrContains(parts->host, ':');
  const auto again = voxelforge::proto::splitAddress(
      absl::StrCat(isIpv6 ? "[" : "", parts->host, isIpv6 ? "]:" : ":", parts->port));
  require(again && again->host == parts->host && again->port == parts->port,
          "an address reads back");
  return true;
}

bool checkRequest(std::string_view input) {
  const std::string bytes(input);
  require(!callerOf(bytes).ok(), "a token that was not signed is refused");
  const auto message = voxelforge::server::readMessageFrame(bytes);
  require(!message.ok() || voxelforge::server::messageFrame(*message) == bytes,
          "a frame reads back");
  // Few inputs are frames, so each is also put in one.
  const std::string frame = voxelforge::server::messageFrame(bytes);
  require(voxelforge::server::readMessageFrame(frame).value() == bytes, "a message reads back");
  require(!voxelforge::server::readMessageFrame(frame.substr(0, frame.size() - 1)).ok(),
          "a cut frame is refused");

  nlohmann::json parts = nlohmann::json::parse(bytes, nullptr, /*allow_exceptions=*/false);
  if (!parts.is_object() || !parts["address"].is_string()) {
    return false;
  }
  const bool hasToken = takesToken(parts["header"], parts["claims"]);
  return takesAddress(parts["address"]) && hasToken;
}

std::vector<std::string> requestSeeds() {
  return {
      R"({"address": "127.0.0.1:50051", "header": {"alg": "HS256", "typ": "JWT"},
              "claims": {"sub": "ann", "aud": "0000000000000abc", "exp": 2e9, "role": "player",
                         "area": [-8, -8, -8, 8, 8, 8], "power": 2}})",
      R"({"address": "[fe80::1%lo]:443", "header": {"alg": "HS256", "typ": "application/at+jwt"},
              "claims": {"sub": "bob", "aud": ["other", "0000000000000abc"], "exp": 1000000001,
                         "nbf": 999999999, "scope": ["openid view", "edit"]}})"};
}

}  // namespace

FuzzTarget requestTarget() { return {"request", checkRequest, requestSeeds, /*readsJson=*/true}; }

}  // namespace VoxelForgeCore::testing
