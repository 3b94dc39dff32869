// A world that a client keeps itself, with no server.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace voxelforge::client {

struct OfflineOptions {
  /// Give this or `worldText`. The maps and stamps that it names are read from its directory.
  std::filesystem::path worldFile;
  /// The contents of a world file that names no other file.
  std::string worldText;
  /// In place of the world file's. Another seed than a save's makes other terrain.
  std::optional<std::int64_t> seed;
  /// Made if it is missing. It is a data directory, which `voxelforge serve --data` can host.
  /// Without one, the edits end with the client.
  std::filesystem::path saveDirectory;
  /// Reads `worldFile` and all that it names in place of the file system, as from an engine's pack.
  /// Each path is UTF-8: `worldFile` itself, or that with a named path in place of its last part.
  /// It should refuse a file of over `maxBytes`. One of the client's threads calls it.
  std::function<absl::StatusOr<std::string>(const std::string& path, std::size_t maxBytes)>
      readFile;
  /// Revises a save whose world differs from the file's or from `seed`, and keeps its edits.
  /// Without this, a save of other terrain is refused.
  bool reviseSave = false;
};

}  // namespace voxelforge::client
