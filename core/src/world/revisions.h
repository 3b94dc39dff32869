// Which world file is in force at each sequence of a log.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "VoxelForgeCore/internal/lru_cache.h"
#include "VoxelForgeCore/revision.h"
#include "VoxelForgeCore/rollback.h"
#include "VoxelForgeCore/snapshot.h"
#include "history/append_only.h"

namespace VoxelForgeCore::detail {

/// Only grows. It keeps the first snapshot and the few that were used last, and compiles any other
/// from its assets when it is asked for. One thread may add while any others read.
class Revisions {
 public:
  using FindAsset = std::function<Asset(std::uint64_t hash)>;

  /// From `sequence` on, a world file is in force. 0 stands for the first.
  struct Change {
    std::uint64_t sequence{};
    std::uint64_t worldFile{};
  };

  explicit Revisions(ResolvedWorldSnapshot first);

  const ResolvedWorldSnapshot& first() const { return first_; }
  /// The last change at or before a sequence.
  Change changeAt(std::uint64_t sequence) const;
  /// As in WorldView.
  std::uint64_t countRevising(const SequenceRange& entries) const;
  std::optional<ResolvedWorldSnapshot> load(std::uint64_t worldFile, const FindAsset& findAsset,
                                            std::string& error) const;

  // The writer calls one of these just after it has added the same entry to the history.
  void addRevision(std::uint64_t sequence, std::uint64_t worldFile);
  void addRollback(std::uint64_t sequence, const SequenceSet& named, const RollbackEffect& effect);

  // These are only for the writer too. `decode` needs an object that has no entries yet.
  std::string encode() const;
  void decode(std::string_view bytes);

 private:
  struct Entry {
    std::uint64_t sequence{};
    /// 0 for a rollback.
    std::uint64_t worldFile{};
    /// Whether a revision is active at the newest entry. Only the writer reads it.
    bool isActive{};
  };

  /// Each has its own lock, so threads that want the same file wait for one compilation, and other
  /// threads do not wait.
  struct Compiled {
    std::mutex mutex;
    std::optional<ResolvedWorldSnapshot> snapshot;
  };

  std::shared_ptr<Compiled> slotFor(std::uint64_t worldFile) const;

  const ResolvedWorldSnapshot first_;
  /// The revisions, and the rollbacks that name any entry in this list.
  AppendOnly<Entry> entries_;
  AppendOnly<Change> changes_;

  mutable std::mutex mutex_;
  mutable LruCache<std::uint64_t, std::shared_ptr<Compiled>> compiled_;
};

}  // namespace VoxelForgeCore::detail
