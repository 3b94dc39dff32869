// A map that forgets what has not been used for a while.
#pragma once

#include <cstddef>
#include <iterator>
#include <list>
#include <map>
#include <mutex>
#include <utility>

namespace VoxelForgeCore::detail {

/// Values are cheap to copy and count their memory in `bytes()`. `Map` and `Options` choose the
/// standard map that finds them. Safe to share between threads. What it forgets is freed with the
/// lock released, so `update` declares its holders before it takes the lock.
template <typename Key, typename Value, template <typename...> class Map = std::map,
          typename... Options>
class RecentMap {
 public:
  /// Once full it forgets only as much as it gains, so its memory stays level.
  explicit RecentMap(std::size_t capacityBytes) : capacityBytes_(capacityBytes) {}

  /// A default value if there is none.
  Value find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const Value* value = use(key);
    return value != nullptr ? *value : Value();
  }

  /// Calls `change`, under the lock, with the key's value, which starts out as a default one.
  template <typename Change>
  void update(const Key& key, Change change) {
    Entries forgotten;
    Value replaced{};
    const std::lock_guard lock(mutex_);
    if (const Value* known = use(key)) {
      replaced = *known;
      bytes_ -= replaced.bytes();
    } else {
      entries_.emplace_front(key, Value());
      places_.emplace(key, entries_.begin());
    }
    Value& value = entries_.front().second;
    change(value);
    bytes_ += value.bytes();

    while (bytes_ > capacityBytes_) {
      const auto oldest = std::prev(entries_.end());
      bytes_ -= oldest->second.bytes();
      places_.erase(oldest->first);
      forgotten.splice(forgotten.end(), entries_, oldest);
    }
  }

 private:
  using Entries = std::list<std::pair<Key, Value>>;

  const Value* use(const Key& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) {
      return nullptr;
    }
    entries_.splice(entries_.begin(), entries_, found->second);
    return &entries_.front().second;
  }

  std::size_t capacityBytes_;
  std::mutex mutex_;
  /// The most recently used comes first.
  Entries entries_;
  Map<Key, typename Entries::iterator, Options...> places_;
  std::size_t bytes_ = 0;
};

}  // namespace VoxelForgeCore::detail
