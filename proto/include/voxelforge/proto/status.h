// Statuses on both sides of gRPC.
#pragma once

#include <absl/status/status.h>
#include <grpcpp/support/status.h>

#include <cstddef>
#include <string>

namespace voxelforge::proto {

/// A message travels in the trailers, at up to three bytes for each of its own. Past 8 KiB of
/// those, a client sees RESOURCE_EXHAUSTED in place of the status.
inline constexpr std::size_t kMaxStatusBytes = 2048;

/// Cuts a longer message short, between two characters.
inline grpc::Status toGrpc(const absl::Status& status) {
  std::string message(status.message());
  if (message.size() > kMaxStatusBytes) {
    std::size_t size = kMaxStatusBytes;
    while (size > 0 && (static_cast<unsigned char>(message[size]) & 0xC0U) == 0x80U) {
      --size;
    }
    message = message.substr(0, size) + "...";
  }
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

inline absl::Status fromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace voxelforge::proto
