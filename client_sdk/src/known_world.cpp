#include "known_world.h"

namespace voxelforge::client {

RevisedWorld revisedWorldOf(const VoxelForgeCore::WorldView& view) {
  return {view.revisedAt(), view.snapshot().fingerprint(), view.snapshot().configuration()};
}

void KnownWorld::join(const WorldInfo& info) {
  const std::lock_guard lock(mutex_);
  info_ = info;
  tellParts();
  events_.push(Joined{info_});
}

void KnownWorld::rejoin(const WorldInfo& info) {
  const std::lock_guard lock(mutex_);
  const bool isRevised = followsLog_ && info.revisedAt > info_.revisedAt;
  if (isRevised || info.revisedAt == info_.revisedAt) {
    info_ = info;
  }
  info_.access = info.access;
  tellParts();
  if (isRevised) {
    events_.push(Revised{info_});
  }
}

void KnownWorld::revise(const RevisedWorld& revised) {
  const std::lock_guard lock(mutex_);
  // A stream that is catching up may repeat revisions that the game was told of on connecting.
  if (followsLog_ ? revised.revisedAt <= info_.revisedAt : revised.revisedAt == info_.revisedAt) {
    return;
  }
  info_.revisedAt = revised.revisedAt;
  info_.fingerprint = revised.fingerprint;
  info_.configuration = revised.configuration;
  tellParts();
  events_.push(Revised{info_});
}

void KnownWorld::tellParts() {
  predictions_.setAccess(info_);
  display_.setWorld(info_.revisedAt, info_.configuration.scatter.size());
}

VoxelForgeCore::Palette KnownWorld::palette() const {
  const std::lock_guard lock(mutex_);
  return info_.configuration.palette;
}

VoxelForgeCore::StreamingSettings KnownWorld::streaming() const {
  const std::lock_guard lock(mutex_);
  return info_.configuration.streaming;
}

}  // namespace voxelforge::client
