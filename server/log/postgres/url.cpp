#include "server/log/postgres/url.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <libpq-fe.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

#include "voxelforge/proto/address.h"

namespace voxelforge::server::postgres {
namespace {

/// An empty host, like a directory, stands for a Unix socket.
bool isLocal(const std::string& host) {
  return host.empty() || host.starts_with('/') || proto::isLoopbackHost(host);
}

}  // namespace

absl::StatusOr<Url> Url::parse(const std::string& text) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(text.c_str(), nullptr), PQconninfoFree);
  std::map<std::string, std::string> given;
  for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
    const char* inherited = option->envvar != nullptr ? std::getenv(option->envvar) : nullptr;
    if (option->val != nullptr || inherited != nullptr) {
      given[option->keyword] = option->val != nullptr ? option->val : inherited;
    }
  }
  // libpq's errors could leak the password, so such URLs are refused here. The errors quote a URL
  // that does not parse, and otherwise its host, port and database. An unescaped @ or / in a
  // password puts part of it into those fields.
  if (options == nullptr || absl::StripAsciiWhitespace(text).empty() ||
      given["port"].find_first_not_of("0123456789,") != std::string::npos ||
      absl::StrContains(given["host"] + given["dbname"], '@')) {
    return absl::InvalidArgumentError(
        "the URL is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @, / or % in the password as %40, %2F or %25");
  }
  const std::vector<std::string> hosts =
      absl::StrSplit(given["host"] + "," + given["hostaddr"], ',');
  const bool isRemote = !given["service"].empty() || !std::ranges::all_of(hosts, isLocal);
  return Url{.hasSeveralHosts = hosts.size() > 2,
             .needsVerifiedTls = isRemote && given["sslmode"].empty()};
}

}  // namespace voxelforge::server::postgres
