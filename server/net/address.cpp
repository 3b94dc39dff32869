#include "server/net/address.h"

#include <absl/strings/str_cat.h>

#include "voxelforge/proto/address.h"

namespace voxelforge::server {

absl::StatusOr<Address> Address::parse(const std::string& text) {
  const std::optional<proto::HostAndPort> parts = proto::splitAddress(text);
  if (!parts) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", text, "\" is not an address such as 127.0.0.1:50051 or [::1]:50051"));
  }
  return Address{parts->host, parts->port};
}

std::string Address::text() const {
  const bool isIpv6 = host.find(':') != std::string::npos;
  return isIpv6 ? absl::StrCat("[", host, "]:", port) : absl::StrCat(host, ":", port);
}

bool Address::isLoopback() const { return proto::isLoopbackHost(host); }

}  // namespace voxelforge::server
