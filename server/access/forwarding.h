// A server with no secret trusts whoever can reach its loopback address. A proxy would extend that
// trust to all who can reach the proxy.
#pragma once

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

namespace voxelforge::server {

/// UNAUTHENTICATED if a request has one of the headers that proxies add. `hasHeader` takes a name
/// in lower case.
template <typename HasHeader>
absl::Status refuseForwarded(HasHeader hasHeader) {
  static constexpr std::array kHeaders = {
      "forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"};
  const auto header = std::ranges::find_if(kHeaders, hasHeader);
  if (header == kHeaders.end()) {
    return absl::OkStatus();
  }
  return absl::UnauthenticatedError(
      absl::StrCat("this call came through a proxy (it has the header ", *header,
                   "), and with no secret it would be an admin's. Give the server --secret-file, "
                   "or --no-auth to allow that"));
}

}  // namespace voxelforge::server
