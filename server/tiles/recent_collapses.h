// The newest collapses of a log, whose pieces all viewers share.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "VoxelForgeCore/collapse.h"
#include "VoxelForgeCore/edit_log.h"

namespace voxelforge::server {

/// A viewer that falls behind by more `collapse` brushes than this misses the oldest ones' pieces.
inline constexpr std::size_t kMaxKeptCollapses = VoxelForgeCore::kMaxBrushesPerTransaction;

using SharedPiece = std::shared_ptr<const VoxelForgeCore::LoosePiece>;

/// One `collapse` brush of a log. Thread-safe.
class Collapse {
 public:
  Collapse(std::uint64_t sequence, VoxelForgeCore::EditBrush brush);

  std::uint64_t sequence() const { return sequence_; }
  const VoxelForgeCore::VoxelBox& reach() const { return reach_; }

  /// The pieces are built once, and shared for as long as any caller holds one of them. They are
  /// then freed.
  std::vector<SharedPiece> pieces(const VoxelForgeCore::Palette& palette) const;

 private:
  const std::uint64_t sequence_;
  const VoxelForgeCore::EditBrush brush_;
  const VoxelForgeCore::VoxelBox reach_;

  mutable std::mutex mutex_;
  mutable std::weak_ptr<const std::vector<VoxelForgeCore::LoosePiece>> built_;
};

using SharedCollapse = std::shared_ptr<const Collapse>;

/// Spares each viewer reading the log to learn that an edit had no collapse. Thread-safe.
class RecentCollapses {
 public:
  /// Takes the next entry, before any view holds it.
  void noteEntry(const VoxelForgeCore::LogEntry& entry);

  /// The collapses of the entries in (after, last], in order.
  std::vector<SharedCollapse> between(std::uint64_t after, std::uint64_t last) const;

 private:
  std::atomic<std::uint64_t> newestSequence_ = 0;
  mutable std::mutex mutex_;
  std::deque<SharedCollapse> collapses_;
};

}  // namespace voxelforge::server
