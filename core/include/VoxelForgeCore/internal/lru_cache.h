// The eviction policy of every cache.
// For VoxelForge's own server and SDK. It is not part of the supported API.
#pragma once

#include <cstddef>
#include <iterator>
#include <list>
#include <map>
#include <utility>

namespace VoxelForgeCore {

/// A map that evicts its least recently used entries when the sum of their charges exceeds its
/// capacity. `Map` and `MapOptions` choose the standard map that indexes them. A pointer to an
/// entry is valid until that entry is evicted. For one thread at a time.
template <typename Key, typename Value, template <typename...> class Map = std::map,
          typename... MapOptions>
class LruCache {
 public:
  struct Entry {
    const Key key;
    Value value{};
    std::size_t charge = 0;
  };
  using Entries = std::list<Entry>;

  /// The capacity and the charges share any one unit, such as bytes.
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}
  LruCache(const LruCache&) = delete;
  LruCache& operator=(const LruCache&) = delete;

  std::size_t totalCharge() const { return totalCharge_; }

  /// Null if the key is absent. This does not count as a use.
  Value* peek(const Key& key) {
    const auto found = index_.find(key);
    return found != index_.end() ? &found->second->value : nullptr;
  }

  /// The first entry whose key is not less than `key`, or null. This does not count as a use, and
  /// needs an ordered `Map`.
  Entry* peekLowerBound(const Key& key) {
    const auto found = index_.lower_bound(key);
    return found != index_.end() ? &*found->second : nullptr;
  }

  /// Makes the key the most recently used. Null if it is absent.
  Value* find(const Key& key) {
    const auto found = index_.find(key);
    if (found == index_.end()) {
      return nullptr;
    }
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->value;
  }

  /// Like `find`, but adds a default value with no charge if the key is absent.
  Value& findOrAdd(const Key& key) {
    if (Value* value = find(key)) {
      return *value;
    }
    entries_.push_front(Entry{key});
    index_.emplace(key, entries_.begin());
    return entries_.front().value;
  }

  /// Sets the charge of a key that is present, and evicts down to the capacity, which may evict
  /// that key too. Returns the evicted entries, so that a caller can free them outside its lock.
  Entries setCharge(const Key& key, std::size_t charge) {
    totalCharge_ -= std::exchange(index_.at(key)->charge, charge);
    totalCharge_ += charge;
    Entries evicted;
    while (totalCharge_ > capacity_) {
      const auto oldest = std::prev(entries_.end());
      totalCharge_ -= oldest->charge;
      index_.erase(oldest->key);
      evicted.splice(evicted.end(), entries_, oldest);
    }
    return evicted;
  }

 private:
  std::size_t capacity_;
  std::size_t totalCharge_ = 0;
  /// The most recently used comes first.
  Entries entries_;
  Map<Key, typename Entries::iterator, MapOptions...> index_;
};

}  // namespace VoxelForgeCore
