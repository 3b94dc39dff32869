// A map that forgets what has not been used for a while.
#pragma once

#include <cstddef>
#include <mutex>
#include <utility>

namespace VoxelForgeCore::detail {

/// `Map` is a standard map whose values are cheap to copy and count their memory in `bytes()`,
/// which is 0 for a default one. Safe to share between threads. What it forgets is freed with the
/// lock released, so each call declares its holders before it takes the lock.
template <typename Map>
class RecentMap {
 public:
  using Key = typename Map::key_type;
  using Value = typename Map::mapped_type;

  /// It holds up to about twice `generationBytes`, and keeps at least the newest half.
  explicit RecentMap(std::size_t generationBytes) : generationBytes_(generationBytes) {}

  /// A default value if there is none.
  Value find(const Key& key) {
    Map forgotten;
    const std::lock_guard lock(mutex_);
    const Value* value = use(key, forgotten);
    return value != nullptr ? *value : Value();
  }

  /// Calls `change`, under the lock, with the key's value, which starts out as a default one.
  template <typename Change>
  void update(const Key& key, Change change) {
    Map forgotten;
    Value replaced{};
    const std::lock_guard lock(mutex_);
    makeRoom(forgotten);
    Value* const known = use(key, forgotten);
    Value& value = known != nullptr ? *known : newer_[key];
    replaced = value;
    change(value);
    newerBytes_ += value.bytes();
    newerBytes_ -= replaced.bytes();
  }

 private:
  Value* use(const Key& key, Map& forgotten) {
    if (const auto found = newer_.find(key); found != newer_.end()) {
      return &found->second;
    }
    auto aged = older_.extract(key);
    if (!aged) {
      return nullptr;
    }
    makeRoom(forgotten);
    newerBytes_ += aged.mapped().bytes();
    return &newer_.insert(std::move(aged)).position->second;
  }

  void makeRoom(Map& forgotten) {
    if (newerBytes_ >= generationBytes_) {
      forgotten = std::exchange(older_, std::exchange(newer_, {}));
      newerBytes_ = 0;
    }
  }

  std::size_t generationBytes_;
  std::mutex mutex_;
  /// When `newer_` is full it replaces `older_`, which hands back each entry that is used again.
  Map newer_;
  Map older_;
  std::size_t newerBytes_ = 0;
};

}  // namespace VoxelForgeCore::detail
