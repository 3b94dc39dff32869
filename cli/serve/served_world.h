#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "cli/arguments/command.h"
#include "server/server.h"

namespace voxelforge::cli {

/// Serves the world that a command line names, and can follow its files as they are saved. For one
/// thread.
class ServedWorld {
 public:
  /// Starts the server, or throws Failure. `arguments` must outlive this.
  ServedWorld(const Arguments& arguments, server::ServerOptions options);

  server::Server& server() { return *server_; }

  /// Call it a few times a second. Once the world file or one that it names has changed, and then
  /// stayed the same until the next call, the served world is revised. An invalid file is reported
  /// in the log and the console, and leaves the world as it is.
  void reloadIfSaved();
  /// Has the server take up its secrets and certificate as their files now stand.
  void reloadCredentials();

 private:
  /// Looked up by path, so it also follows a file that an editor replaces by renaming.
  struct FileStamp {
    bool operator==(const FileStamp&) const = default;

    std::filesystem::file_time_type modified;
    std::uintmax_t size{};
  };

  using FileStamps = std::map<std::filesystem::path, FileStamp>;

  static FileStamp readStamp(const std::filesystem::path& path);
  /// Records the files that it reads or tries to. Throws Failure.
  VoxelForgeCore::ResolvedWorldSnapshot load();

  const Arguments& arguments_;
  server::ServerOptions options_;
  /// Secrets are read again only from a regular file, since a pipe cannot be read twice.
  const bool rereadsSecrets_ =
      std::filesystem::is_regular_file(arguments_.text("--secret-file").value_or(""));
  FileStamps loadedStamps_;
  FileStamps lastStamps_;
  std::unique_ptr<server::Server> server_;
};

}  // namespace voxelforge::cli
