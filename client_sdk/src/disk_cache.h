// Tiles and segments that outlast a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/clipmap.h"

namespace voxelforge::server::sqlite {
class Connection;
}

namespace voxelforge::client {

/// One SQLite file, which any number of processes may share. Past its size, the entries used least
/// recently go. No call fails: whatever cannot be read is not found, whatever cannot be written is
/// not kept, and a damaged file is replaced. The caller checks each entry against its hash.
/// Thread-safe.
class DiskCache {
 public:
  enum class Kind : std::uint8_t { tile, segment };

  /// The entries of one kind for one world. A shelf holds at most one entry for each key.
  struct Shelf {
    std::uint64_t worldId{};
    Kind kind{};
  };

  struct Entry {
    std::uint64_t hash{};
    std::string bytes;
  };

  static constexpr const char* kFileName = "voxelforge-cache.sqlite";

  /// With no directory it keeps nothing. The file is opened on first use.
  DiskCache(std::filesystem::path directory, std::uint64_t maxBytes);
  ~DiskCache();

  std::optional<Entry> find(const Shelf& shelf, const VoxelForgeCore::TileKey& key);
  /// The keys and hashes of up to `most` entries, most recently used first.
  std::vector<VoxelForgeCore::HeldTile> list(const Shelf& shelf, std::size_t most);
  void keep(const Shelf& shelf, const VoxelForgeCore::TileKey& key, std::uint64_t hash,
            std::string_view bytes);

 private:
  /// Calls `work` under the lock with the open file, if there is one.
  template <typename Work>
  void use(const Work& work);
  void removeFiles();

  const std::filesystem::path directory_;
  const std::uint64_t maxBytes_;
  std::mutex mutex_;
  std::unique_ptr<server::sqlite::Connection> database_;
  int failedOpenCount_ = 0;
};

}  // namespace voxelforge::client
