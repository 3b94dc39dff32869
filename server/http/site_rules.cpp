#include "server/http/site_rules.h"

#include <absl/strings/match.h>
#include <arpa/inet.h>

#include "server/net/address.h"

namespace voxelforge::server {

bool isSameOrigin(const std::string& fetchSite, const std::string& origin,
                  const std::string& host) {
  // The browser's own verdict also holds behind a proxy that rewrites Host.
  if (!fetchSite.empty()) {
    return fetchSite == "same-origin";
  }
  return origin.empty() || origin == "http://" + host || origin == "https://" + host;
}

bool isOwnHost(const std::string& host, const std::string& listeningName) {
  const bool hasPort = host.find(':') != std::string::npos && !host.ends_with(']');
  const absl::StatusOr<Address> address = Address::parse(hasPort ? host : host + ":80");
  if (!address.ok()) {
    return false;
  }
  const std::string& name = address->host;
  in6_addr number{};
  return inet_pton(AF_INET, name.c_str(), &number) == 1 ||
         inet_pton(AF_INET6, name.c_str(), &number) == 1 ||
         absl::EqualsIgnoreCase(name, "localhost") || absl::EqualsIgnoreCase(name, listeningName);
}

}  // namespace voxelforge::server
