// The yields of a large edit, measured on a thread of their own so that other edits need not wait.
#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <thread>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "server/authority/boxes.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// Thread-safe. Destroying it waits for its thread.
class Survey {
 public:
  /// `onDone` runs on that thread, once `isDone`.
  Survey(core::WorldView view, std::vector<core::EditBrush> brushes, std::function<void()> onDone);

  /// Whether a brush with this reach could change the yields.
  bool isDisturbedBy(const core::VoxelBox& reach) const;
  /// Whether an entry could that a later view has gained.
  bool isDisturbedIn(const core::WorldView& later) const;

  bool isDone() const { return isDone_; }
  // Only once it is done.
  const core::Yields& yields() const { return yields_; }
  double processorSeconds() const { return processorSeconds_; }

 private:
  const std::uint64_t sequence_;
  std::vector<core::VoxelBox> reaches_;
  core::Yields yields_;
  double processorSeconds_ = 0;
  std::atomic<bool> isDone_ = false;
  std::jthread thread_;
};

}  // namespace voxelforge::server
