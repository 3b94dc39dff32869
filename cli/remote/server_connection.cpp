#include "cli/remote/server_connection.h"

#include <fmt/format.h>

namespace voxelforge::cli {
namespace {

client::ConnectionOptions readOptions(const Arguments& arguments) {
  client::ConnectionOptions options{.address = *arguments.text("--server")};
  if (!client::checkOptions(options).ok()) {
    arguments.refuse(
        "--server",
        "HOST:PORT, the gRPC address that `serve` prints, or several with commas between them");
  }
  options.token = arguments.text("--token").value_or("");
  options.tls = arguments.has("--tls");
  options.caFile = arguments.text("--tls-ca").value_or("");
  options.allowCleartextToken = arguments.has("--allow-cleartext-token");
  if (const absl::Status status = client::checkOptions(options); !status.ok()) {
    throw UsageError(std::string(status.message()));
  }
  return options;
}

}  // namespace

Options connectionOptions(bool required) {
  return {{"--server", "HOST:PORT[,...]", "Use the first of these gRPC addresses that answers",
           required},
          {.name = "--token",
           .value = "TOKEN",
           .help = "Call the server with this token",
           .environment = "VOXELFORGE_TOKEN"},
          {"--tls", "", "Use TLS, and trust the system's root certificates"},
          {"--tls-ca", "FILE", "Use TLS, and trust only the certificates in this PEM file"},
          {"--allow-cleartext-token", "", "Send the token without TLS, even to another machine"}};
}

ServerConnection::ServerConnection(const Arguments& arguments)
    : options_(readOptions(arguments)),
      connection_(client::connect(options_)),
      world_(valueOf(connection_->worldInfo())) {}

absl::Status ServerConnection::reconnect() {
  // Move the first address to the end, since a server that answers may still fail at the job.
  std::string& addresses = options_.address;
  if (const std::size_t comma = addresses.find(','); comma != std::string::npos) {
    addresses = addresses.substr(comma + 1) + "," + addresses.substr(0, comma);
  }
  connection_ = client::connect(options_);
  return connection_->worldInfo().status();
}

std::string ServerConnection::describe(const absl::Status& status) const {
  const bool lacksToken = absl::IsUnauthenticated(status) && options_.token.empty();
  return fmt::format(
      "server {}{}: {}{}", options_.address, absl::IsUnavailable(status) ? " is unavailable" : "",
      std::string(status.message()), lacksToken ? "; give --token, or set VOXELFORGE_TOKEN" : "");
}

}  // namespace voxelforge::cli
