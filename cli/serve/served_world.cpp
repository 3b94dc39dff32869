#include "cli/serve/served_world.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "cli/io/streams.h"
#include "cli/options/secrets.h"
#include "cli/options/world_file.h"

namespace voxelforge::cli {

ServedWorld::ServedWorld(const Arguments& arguments, server::ServerOptions options)
    : arguments_(arguments), options_(std::move(options)), snapshot_(loadWorld(arguments)) {
  start();
}

void ServedWorld::reloadIfSaved() {
  const FileStamp stamp = readStamp();
  if (std::exchange(lastStamp_, stamp) != stamp || std::exchange(loadedStamp_, stamp) == stamp) {
    return;
  }
  const std::string served = snapshot_.toJson();
  try {
    snapshot_ = loadWorld(arguments_);
  } catch (const Failure& failure) {
    spdlog::error("keeping the last good world: {}", printable(failure.what()));
    server_->showWorldError(failure.what());
    return;
  }
  if (snapshot_.toJson() == served) {
    spdlog::info("the file was saved, and the world is the same");
    server_->showWorldError("");
    return;
  }
  server_.reset();
  start();
  spdlog::info("reloaded the world from its file");
}

void ServedWorld::reloadCredentials() {
  server_->reloadCertificate();
  if (!rereadsSecrets_) {
    return;
  }
  try {
    std::vector<std::string> secrets = readSecrets(arguments_);
    server_->reloadSecrets(secrets);
    if (std::exchange(options_.secrets, secrets) != secrets) {
      spdlog::info("reloaded the secrets, of which there are {}", secrets.size());
    }
  } catch (const Failure& failure) {
    server_->reloadSecrets(absl::InvalidArgumentError(printable(failure.what())));
  }
}

ServedWorld::FileStamp ServedWorld::readStamp() const {
  const std::filesystem::path path = arguments_.text("--world").value();
  std::error_code error;
  // A pipe cannot be read twice. It has no stamp, like a file that is missing.
  if (!std::filesystem::is_regular_file(path, error)) {
    return {};
  }
  return {std::filesystem::last_write_time(path, error), std::filesystem::file_size(path, error)};
}

void ServedWorld::start() {
  absl::StatusOr<std::unique_ptr<server::Server>> started =
      server::Server::start(snapshot_, options_);
  if (!started.ok()) {
    throw Failure(std::string(started.status().message()));
  }
  server_ = *std::move(started);
  options_.grpcAddress = server_->grpcAddress();
  options_.httpAddress = server_->httpAddress();
}

}  // namespace voxelforge::cli
