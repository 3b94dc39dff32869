#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace voxelforge::server {

/// Where to listen, or where a connection comes from.
struct Address {
  /// Reads `host:port`, or `[host]:port` for IPv6.
  static absl::StatusOr<Address> parse(const std::string& text);

  std::string text() const;
  /// Whether only this machine can connect.
  bool isLoopback() const;

  /// Without brackets.
  std::string host;
  /// 0 asks for any free port.
  int port{};
};

}  // namespace voxelforge::server
