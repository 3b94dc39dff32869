#include "server/address.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

namespace voxelforge::server {

absl::StatusOr<Address> Address::parse(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  Address address{.host = text.substr(0, colon)};
  std::string& host = address.host;
  const bool hasBrackets = host.starts_with('[') && host.ends_with(']');
  if (hasBrackets) {
    host = host.substr(1, host.size() - 2);
  }
  const auto isAllowed = [&](char letter) {
    return absl::ascii_isalnum(letter) || letter == '.' || letter == '-' || letter == '_' ||
           (hasBrackets && (letter == ':' || letter == '%'));
  };
  if (colon == std::string::npos || host.empty() || !std::ranges::all_of(host, isAllowed) ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > UINT16_MAX) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", text, "\" is not an address such as 127.0.0.1:50051 or [::1]:50051"));
  }
  return address;
}

std::string Address::text() const {
  const bool isIpv6 = host.find(':') != std::string::npos;
  return isIpv6 ? absl::StrCat("[", host, "]:", port) : absl::StrCat(host, ":", port);
}

bool Address::isLoopback() const {
  const bool isIpv4 = host.find_first_not_of("0123456789.") == std::string::npos;
  return host == "localhost" || host == "::1" || (isIpv4 && host.starts_with("127."));
}

absl::Status cannotListen(const char* protocol, const Address& address) {
  return absl::UnavailableError(
      absl::StrCat("cannot listen for ", protocol, " on ", address.text(),
                   ": the port is taken or privileged, or the host is not this machine"));
}

}  // namespace voxelforge::server
