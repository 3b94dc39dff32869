// Debian's libjwt refuses the `typ` of OAuth's access tokens and passes over `crit`, so the three
// parts of a token are taken apart here.
#include "server/access/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <algorithm>
#include <functional>
#include <set>

#include <nlohmann/json.hpp>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/tile.h"
#include "server/access/scopes.h"
#include "server/base/checks.h"
#include "server/base/hmac.h"

namespace voxelforge::server {
namespace {

namespace core = VoxelForgeCore;
using Json = nlohmann::json;

/// RFC 7518 asks for a key as long as the hash.
constexpr std::size_t kMinSecretBytes = 32;
constexpr std::size_t kMinSecretSymbols = 8;
constexpr std::size_t kMaxTokenBytes = 4096;
/// The end of the year 9999. A time in milliseconds lies past it, and so cannot pass for seconds.
constexpr double kLastSecond = 253'402'300'799;
/// Some libraries set `nbf` to the moment of issue, by a clock that may be ahead of ours.
constexpr std::int64_t kClockSkewMicroseconds = 60'000'000;

std::size_t idOf(const std::string& secret) { return std::hash<std::string>()(secret); }

std::string signatureOf(absl::string_view signedPart, const std::string& secret) {
  return absl::WebSafeBase64Escape(hmacSha256(secret, signedPart));
}

/// Null unless one of the secrets gives the token's signature.
const std::string* findSigner(absl::string_view token, std::span<const std::string> secrets) {
  const std::size_t dot = token.rfind('.');
  const auto signer = std::ranges::find_if(secrets, [&](const std::string& secret) {
    const std::string signature = signatureOf(token.substr(0, dot), secret);
    return dot + 1 + signature.size() == token.size() &&
           CRYPTO_memcmp(signature.data(), &token[dot + 1], signature.size()) == 0;
  });
  return signer == secrets.end() ? nullptr : &*signer;
}

/// Gives the JSON object that a part of a token encodes, or else an empty object.
Json decodePart(const std::string& part) {
  std::string text;
  const Json json = absl::WebSafeBase64Unescape(part, &text)
                        ? Json::parse(text, nullptr, /*allow_exceptions=*/false)
                        : Json();
  return json.is_object() ? json : Json::object();
}

absl::Status checkHeader(Json& header) {
  if (header.contains("crit")) {
    return absl::UnauthenticatedError(
        "the token's header has \"crit\", and this server knows no such extension");
  }
  const std::string type =
      absl::AsciiStrToLower(header["typ"].is_string() ? header["typ"].get<std::string>() : "jwt");
  if (const absl::string_view bare = absl::StripPrefix(type, "application/");
      bare != "jwt" && bare != "at+jwt") {
    return absl::UnauthenticatedError("the token's \"typ\" must be JWT or at+jwt");
  }
  return absl::OkStatus();
}

std::optional<std::int64_t> microsecondsOf(const Json& seconds) {
  if (!seconds.is_number() || seconds < 0 || seconds > kLastSecond) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(seconds.get<double>() * 1e6);
}

/// The words of a string or of an array of strings. Any other value is read as its JSON text.
std::vector<std::string> wordsOf(const Json& claim) {
  std::vector<std::string> words;
  for (const Json& item : claim) {
    const std::string text = item.is_string() ? item.get<std::string>() : item.dump();
    for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      words.emplace_back(word);
    }
  }
  return words;
}

/// A restriction that is present but malformed makes the token invalid, since ignoring it would
/// grant more access.
absl::Status readRestrictions(Json& claims, Caller& caller) {
  if (const Json& area = claims["area"]; !area.is_null()) {
    if (!area.is_array() || area.size() != 6 ||
        !std::all_of(area.begin(), area.end(), std::mem_fn(&Json::is_number))) {
      return absl::InvalidArgumentError("the \"area\" must be [x0, y0, z0, x1, y1, z1], in voxels");
    }
    caller.area = {{area[0], area[1], area[2]}, {area[3], area[4], area[5]}};
  }
  if (const Json& power = claims["power"]; !power.is_null()) {
    if (!power.is_number() || power < 0) {
      return absl::InvalidArgumentError("the \"power\" must be a number from 0 up");
    }
    caller.maxPower = power.get<double>();
  }
  return caller.area ? checkBox("area", *caller.area) : absl::OkStatus();
}

absl::StatusOr<Caller> readClaims(Json& claims) {
  const Json& subject = claims["sub"];
  const std::string author = subject.is_string() ? subject.get<std::string>() : "";
  if (author.empty() || author.size() > core::kMaxNameBytes || absl::StrContains(author, '\0')) {
    return absl::InvalidArgumentError(absl::StrCat("the author (\"sub\") must be a string of 1 to ",
                                                   core::kMaxNameBytes, " bytes"));
  }
  const std::optional<std::int64_t> expiry = microsecondsOf(claims["exp"]);
  if (!expiry) {
    return absl::InvalidArgumentError("the expiry (\"exp\") must be in seconds since 1970");
  }
  const std::string role = absl::StrJoin(wordsOf(claims["role"]), " ");
  // An identity provider adds scopes of its own, such as `openid`.
  std::vector<std::string> names = wordsOf(claims["scope"]);
  std::erase_if(names, std::not_fn(isScopeName));
  if (role.empty() && names.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("a \"role\" must be given, or a \"scope\" with one of ",
                     absl::StrJoin(scopeNames(Scopes::all()), ", ")));
  }
  const absl::StatusOr<Scopes> scopes = grantedScopes(role, names);
  if (!scopes.ok()) {
    return scopes.status();
  }
  Caller caller{author, *scopes, expiry};
  if (absl::Status status = readRestrictions(claims, caller); !status.ok()) {
    return status;
  }
  return caller;
}

}  // namespace

std::string makeSecret() {
  std::string bytes(kMinSecretBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), kMinSecretBytes) != 1) {
    throw std::runtime_error("the system gives no random numbers");
  }
  return absl::BytesToHexString(bytes);
}

absl::Status checkSecrets(std::span<const std::string> secrets) {
  for (std::size_t index = 0; index < secrets.size(); ++index) {
    const std::string& secret = secrets[index];
    const bool repeatsItself = (secret + secret).find(secret, 1) < secret.size();
    if (secret.size() < kMinSecretBytes || repeatsItself ||
        std::set(secret.begin(), secret.end()).size() < kMinSecretSymbols) {
      return absl::InvalidArgumentError(
          absl::StrCat("secret ", index + 1, " is too easy to guess: it needs ", kMinSecretBytes,
                       " or more random characters. `voxelforge token --new-secret` makes one"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> issueToken(const TokenClaims& claims, const std::string& secret) {
  Json json = {{"sub", claims.author},
               {"aud", core::formatHash(claims.worldId)},
               {"exp", claims.expirySeconds}};
  if (!claims.role.empty()) {
    json["role"] = claims.role;
  }
  if (!claims.scopes.empty()) {
    json["scope"] = absl::StrJoin(claims.scopes, " ");
  }
  if (claims.area) {
    const auto& [low, high] = *claims.area;
    json["area"] = {low.x, low.y, low.z, high.x, high.y, high.z};
  }
  if (claims.maxPower) {
    json["power"] = *claims.maxPower;
  }
  Json readable = json;
  absl::Status status = checkSecrets({&secret, 1});
  status.Update(grantedScopes(claims.role, claims.scopes).status());
  status.Update(readClaims(readable).status());
  if (!status.ok()) {
    return status;
  }

  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::ignore);
  if (Json::parse(text) != json) {
    return absl::InvalidArgumentError("the author must be UTF-8 text");
  }
  const std::string signedPart =
      absl::StrCat(absl::WebSafeBase64Escape(R"({"alg":"HS256","typ":"JWT"})"), ".",
                   absl::WebSafeBase64Escape(text));
  return absl::StrCat(signedPart, ".", signatureOf(signedPart, secret));
}

absl::StatusOr<Caller> verifyToken(const std::string& token, std::span<const std::string> secrets,
                                   std::uint64_t worldId, std::int64_t nowMicroseconds) {
  if (token.size() > kMaxTokenBytes) {
    return absl::UnauthenticatedError(
        absl::StrCat("the token is longer than ", kMaxTokenBytes, " bytes"));
  }
  // Nothing is parsed until the signature is known to be good.
  const std::vector<std::string> parts = absl::StrSplit(token, '.');
  const std::string* signer = parts.size() == 3 ? findSigner(token, secrets) : nullptr;
  Json header = signer != nullptr ? decodePart(parts[0]) : Json();
  if (signer == nullptr || header["alg"] != "HS256") {
    return absl::UnauthenticatedError(
        "the token is not a JWT signed with HS256 and one of this server's secrets");
  }
  if (absl::Status status = checkHeader(header); !status.ok()) {
    return status;
  }
  Json claims = decodePart(parts[1]);
  const std::string world = core::formatHash(worldId);
  // The audience may be an array or one string, which `Json` iterates as a single element.
  if (const Json& audience = claims["aud"];
      audience.is_object() || std::count(audience.begin(), audience.end(), world) == 0) {
    return absl::UnauthenticatedError(
        absl::StrCat("the token is for another world: its \"aud\" must be \"", world, "\""));
  }
  if (const Json& start = claims["nbf"];
      !start.is_null() &&
      microsecondsOf(start).value_or(INT64_MAX) > nowMicroseconds + kClockSkewMicroseconds) {
    return absl::UnauthenticatedError("the token is not valid yet, going by its \"nbf\"");
  }
  absl::StatusOr<Caller> caller = readClaims(claims);
  if (!caller.ok()) {
    return absl::UnauthenticatedError(absl::StrCat("in the token, ", caller.status().message()));
  }
  caller->secretId = idOf(*signer);
  if (absl::Status status = checkStillValid(*caller, secrets, nowMicroseconds); !status.ok()) {
    return status;
  }
  return caller;
}

absl::Status checkStillValid(const Caller& caller, std::span<const std::string> secrets,
                             std::int64_t nowMicroseconds) {
  if (!secrets.empty() && std::ranges::count(secrets, caller.secretId, idOf) == 0) {
    return absl::UnauthenticatedError("the secret that signed the token has been withdrawn");
  }
  if (nowMicroseconds < caller.expiryMicroseconds.value_or(INT64_MAX)) {
    return absl::OkStatus();
  }
  return absl::UnauthenticatedError("the token expired at " +
                                    core::formatTime(*caller.expiryMicroseconds));
}

}  // namespace voxelforge::server
