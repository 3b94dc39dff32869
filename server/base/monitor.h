// What the backend reports about its work.
#pragma once

#include <absl/status/status.h>

#include <cstddef>

namespace voxelforge::server {

enum class Counted {
  editAccepted,
  editDuplicate,
  editRefused,
  editFailed,
  editRemeasured,
  cubeHealed,
  cubePostponed,
  tileWithSurface,
  tileEmpty,
  tileSkipped,
  tileCacheHit,
  tileCacheMiss,
  patchBuilt,
  patchShared,
  patchWithoutBase,
};

/// A server overrides these with its metrics and its log. A game leaves them as they are, and so
/// links neither. They are called from any thread, and must not block.
class Monitor {
 public:
  virtual ~Monitor() = default;

  virtual void count(Counted /*what*/, std::size_t /*amount*/) {}
  void count(Counted what) { count(what, 1); }

  virtual void noteCommit(double /*seconds*/) {}
  virtual void noteTileBuild(int /*lod*/, double /*seconds*/) {}
  virtual void noteTileCacheSize(std::size_t /*bytes*/) {}
  /// The store has begun to fail, fails in another way, or has recovered.
  virtual void noteStoreStatus(const absl::Status& /*status*/) {}
};

}  // namespace voxelforge::server
