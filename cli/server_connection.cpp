#include "cli/server_connection.h"

#include <fmt/format.h>

namespace voxelforge::cli {
namespace {

client::ConnectionOptions readOptions(const Arguments& arguments) {
  const std::string address = *arguments.text("--server");
  // Without a port, gRPC would try 443.
  const std::size_t colon = address.rfind(':');
  const bool isWebAddress = address.starts_with("http://") || address.starts_with("https://");
  if (colon == 0 || colon == std::string::npos || isWebAddress) {
    arguments.refuse("--server", "HOST:PORT, the gRPC address that `serve` prints");
  }
  return {.address = address};
}

}  // namespace

Option serverOption(bool required) {
  return {"--server", "HOST:PORT", "Use the server at this gRPC address", required};
}

ServerConnection::ServerConnection(const Arguments& arguments)
    : options_(readOptions(arguments)),
      connection_(client::connect(options_)),
      world_(valueOf(connection_->worldInfo())) {}

std::string ServerConnection::describe(const absl::Status& status) const {
  return fmt::format("server {}{}: {}", options_.address,
                     absl::IsUnavailable(status) ? " is unavailable" : "",
                     std::string(status.message()));
}

}  // namespace voxelforge::cli
