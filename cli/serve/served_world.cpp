#include "cli/serve/served_world.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "cli/edit_files/log_import.h"
#include "cli/io/streams.h"
#include "cli/options/secrets.h"
#include "cli/options/store_options.h"
#include "cli/options/world_file.h"

namespace voxelforge::cli {

using VoxelForgeCore::ResolvedWorldSnapshot;

namespace {

/// Carries an edit file or a log over to a world, as `replay --rebase` does.
void importEdits(const std::string& path, const ResolvedWorldSnapshot& world,
                 server::LogBatch& batch) {
  EditFile file(path, world.configuration().palette);
  std::optional<VoxelForgeCore::LogLine> line = file.next();
  LogImport import(file, batch, world, line ? line->identity : std::nullopt, Revisions::drop);
  for (; line; line = file.next()) {
    import.add(*line);
  }
}

}  // namespace

ServedWorld::ServedWorld(const Arguments& arguments, server::ServerOptions options)
    : arguments_(arguments), options_(std::move(options)) {
  const std::optional<ResolvedWorldSnapshot> file =
      arguments.has("--world") ? std::optional(load()) : std::nullopt;
  if (const std::optional<std::string> edits = arguments.text("--edits")) {
    options_.fillLog = [&, edits](server::LogBatch& batch) {
      importEdits(*edits, file.value(), batch);
      return absl::OkStatus();
    };
  }
  absl::StatusOr<std::unique_ptr<server::Server>> started = server::Server::start(file, options_);
  options_.fillLog = nullptr;
  check(started.status());
  server_ = *std::move(started);
}

void ServedWorld::reloadIfSaved() {
  FileStamps stamps;
  for (const auto& [path, stamp] : loadedStamps_) {
    stamps[path] = readStamp(path);
  }
  if (std::exchange(lastStamps_, stamps) != stamps || stamps == loadedStamps_) {
    return;
  }
  try {
    const ResolvedWorldSnapshot saved = load();
    if (saved.toJson() == server_->snapshot().toJson()) {
      spdlog::info("the file was saved, and the world is the same");
    } else {
      check(server_->revise(saved, "the file was saved"));
      spdlog::info("reloaded the world from its file, and kept its edits");
    }
    server_->showWorldError("");
  } catch (const Failure& failure) {
    spdlog::error("keeping the last good world: {}", printable(failure.what()));
    server_->showWorldError(failure.what());
  }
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

ServedWorld::FileStamp ServedWorld::readStamp(const std::filesystem::path& path) {
  std::error_code error;
  // A pipe cannot be read twice. It has no stamp, like a file that is missing.
  if (!std::filesystem::is_regular_file(path, error)) {
    return {};
  }
  return {std::filesystem::last_write_time(path, error), std::filesystem::file_size(path, error)};
}

ResolvedWorldSnapshot ServedWorld::load() {
  loadedStamps_.clear();
  return loadWorld(arguments_, "--world", [this](const std::filesystem::path& path) {
    loadedStamps_.emplace(path, readStamp(path));
  });
}

}  // namespace voxelforge::cli
