// Statuses on both sides of gRPC. Codes and messages carry over unchanged.
#pragma once

#include <absl/status/status.h>
#include <grpcpp/support/status.h>

namespace voxelforge::proto {

inline grpc::Status toGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

inline absl::Status fromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace voxelforge::proto
