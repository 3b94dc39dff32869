#include "offline/world_loading.h"

#include <algorithm>
#include <fstream>

#include "files/world_files.h"
#include "server/base/platform.h"
#include "server/log/stored_world.h"

namespace voxelforge::client {
namespace {

namespace fs = std::filesystem;
using namespace VoxelForgeCore;

absl::StatusOr<std::string> readWorldFile(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    return absl::NotFoundError(fs::exists(path, error) ? "it is not a file" : "it does not exist");
  }
  // One byte more than a world may have is enough for the core to refuse it.
  std::string text(std::min<std::uintmax_t>(fs::file_size(path), kMaxWorldFileBytes + 1), '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    return absl::UnavailableError("it cannot be read");
  }
  return text;
}

/// Reads the files that the world file names.
files::ReadFile readerFor(const OfflineOptions& options) {
  if (!options.readFile) {
    return files::filesUnder(fs::absolute(options.worldFile).parent_path());
  }
  // It may be an engine's path, such as res://world.json, which is not ours to normalise.
  const std::string world = server::toUtf8(options.worldFile);
  return [&options, directory = world.substr(0, world.find_last_of("/\\") + 1)](
             const std::string& path, std::size_t maxBytes) {
    return options.readFile(directory + path, maxBytes);
  };
}

absl::StatusOr<std::string> readNothing(const std::string& /*path*/, std::size_t /*maxBytes*/) {
  return absl::InvalidArgumentError("a world that names files must be given as a worldFile");
}

}  // namespace

absl::StatusOr<ResolvedWorldSnapshot> loadWorld(const OfflineOptions& options) {
  const std::string path = server::toUtf8(options.worldFile);
  absl::StatusOr<ResolvedWorldSnapshot> world;
  if (path.empty()) {
    world = files::loadWorld(options.worldText, options.seed, readNothing);
  } else {
    const absl::StatusOr<std::string> text = options.readFile
                                                 ? options.readFile(path, kMaxWorldFileBytes)
                                                 : readWorldFile(options.worldFile);
    world = text.ok() ? files::loadWorld(*text, options.seed, readerFor(options)) : text.status();
  }
  if (!world.ok()) {
    return server::locatedAt(path.empty() ? "worldText" : "world file " + path, world.status());
  }
  return world;
}

}  // namespace voxelforge::client
