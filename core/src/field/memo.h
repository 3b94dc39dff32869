// Caches the intermediate results that neighbouring tiles of one field share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "VoxelForgeCore/internal/lru_cache.h"

namespace VoxelForgeCore::detail {

/// The memory that a value owns outside itself. A class that owns any says so in `heapBytes()`.
template <typename T>
std::size_t heapBytesOf(const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return 0;
  } else {
    return value.heapBytes();
  }
}

template <typename T>
std::size_t heapBytesOf(const std::vector<T>& values) {
  std::size_t bytes = values.capacity() * sizeof(T);
  for (const T& value : values) {
    bytes += heapBytesOf(value);
  }
  return bytes;
}

/// Holds values that depend on the field and their key alone, so it may evict any of them at any
/// time. Thread-safe. Values are made and freed outside its lock.
class Memo {
 public:
  struct Key {
    const void* owner;
    /// The owner chooses what these numbers mean.
    std::array<std::int32_t, 4> place;

    friend bool operator==(const Key&, const Key&) = default;
  };

  /// The minimum charge of an entry, which bounds the number of entries too.
  static constexpr std::size_t kLeastEntryBytes = 4096;

  explicit Memo(std::size_t capacityBytes) : entries_(capacityBytes) {}

  /// The cached value, or else the result of `make()`. Two threads may both make the same value.
  template <typename Make>
  auto recall(const Key& key, Make make) {
    using Value = const decltype(make());
    std::shared_ptr<const void> value = find(key);
    if (!value) {
      const auto made = std::make_shared<Value>(make());
      value = made;
      insert(key, made, std::max(heapBytesOf(*made), kLeastEntryBytes));
    }
    return std::static_pointer_cast<Value>(std::move(value));
  }

 private:
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };

  std::shared_ptr<const void> find(const Key& key);
  void insert(const Key& key, std::shared_ptr<const void> value, std::size_t bytes);

  std::mutex mutex_;
  LruCache<Key, std::shared_ptr<const void>, std::unordered_map, KeyHash> entries_;
};

}  // namespace VoxelForgeCore::detail
