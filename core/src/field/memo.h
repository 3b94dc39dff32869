// What the jobs on one field have worked out, kept for the jobs nearby.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "field/recent_map.h"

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

/// Holds values that depend on the field and their key alone, so it may forget any of them at any
/// time. Safe to share between threads.
class Memo {
 public:
  struct Key {
    const void* owner;
    /// Means what the owner likes.
    std::array<std::int32_t, 4> place;

    friend bool operator==(const Key&, const Key&) = default;
  };

  /// What any entry counts for at least, so that their number is bounded too.
  static constexpr std::size_t kLeastEntryBytes = 4096;

  explicit Memo(std::size_t capacityBytes) : entries_(capacityBytes) {}

  /// What `make()` gives. No lock is held while it runs, so two threads may both make a value.
  template <typename Make>
  auto recall(const Key& key, Make make) {
    using Value = const decltype(make());
    std::shared_ptr<const void> value = find(key);
    if (!value) {
      const auto made = std::make_shared<Value>(make());
      value = made;
      keep(key, {made, std::max(heapBytesOf(*made), kLeastEntryBytes)});
    }
    return std::static_pointer_cast<Value>(std::move(value));
  }

 private:
  struct Entry {
    std::size_t bytes() const { return countedBytes; }

    std::shared_ptr<const void> value;
    std::size_t countedBytes;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };

  std::shared_ptr<const void> find(const Key& key);
  void keep(const Key& key, Entry entry);

  RecentMap<Key, Entry, std::unordered_map, KeyHash> entries_;
};

}  // namespace VoxelForgeCore::detail
