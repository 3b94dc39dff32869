// A map that forgets what has not been used for a while.
#pragma once

#include <cstddef>
#include <map>
#include <utility>

namespace VoxelForgeCore::detail {

/// Keeps little more than `kMostBytes`, by its values' `bytes()`. For one thread at a time.
template <typename Key, typename Value, std::size_t kMostBytes>
class RecentMap {
 public:
  /// A default value if there is none.
  Value find(const Key& key) {
    const Value* value = use(key);
    return value != nullptr ? *value : Value();
  }

  /// Calls `change` with the key's value, which starts out as a default one.
  template <typename Change>
  void update(const Key& key, Change change) {
    Value* const known = use(key);
    Value& value = known != nullptr ? *known : recent_[key];
    recentBytes_ -= value.bytes();
    change(value);
    recentBytes_ += value.bytes();
  }

 private:
  Value* use(const Key& key) {
    if (recentBytes_ > kMostBytes / 2) {
      older_ = std::exchange(recent_, {});
      recentBytes_ = 0;
    }
    if (auto old = older_.extract(key)) {
      recentBytes_ += old.mapped().bytes();
      recent_.insert(std::move(old));
    }
    const auto found = recent_.find(key);
    return found != recent_.end() ? &found->second : nullptr;
  }

  /// When `recent_` is full it becomes `older_`, from which a value moves back if it is used.
  std::map<Key, Value> recent_;
  std::map<Key, Value> older_;
  std::size_t recentBytes_ = 0;
};

}  // namespace VoxelForgeCore::detail
