// Scratch arrays with stack lifetime.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace VoxelForgeCore::detail {

/// The most lanes that a kernel works on at once.
inline constexpr std::size_t kMaxLanes = 16;

/// A copy for short rows, which costs less than a call to memmove. It reads and writes up to
/// kMaxLanes elements past the row, so rows are written in order. Returns the row's end.
template <typename T>
T* copyRow(const T* from, std::size_t count, T* to) {
  for (std::size_t i = 0; i < count; i += kMaxLanes) {
    std::memcpy(to + i, from + i, kMaxLanes * sizeof(T));
  }
  return to + count;
}

/// Hands out arrays that live until the innermost open Scope ends. Each has kMaxLanes spare
/// elements after it, so kernels run whole vectors with no tail loop. For one thread at a time.
class Arena {
 public:
  class Scope {
   public:
    explicit Scope(Arena& arena)
        : arena_(arena), nextChunk_(arena.nextChunk_), free_(arena.free_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      arena_.nextChunk_ = nextChunk_;
      arena_.free_ = free_;
    }

   private:
    Arena& arena_;
    std::size_t nextChunk_;
    std::span<std::byte> free_;
  };

  /// The contents are undefined.
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  std::span<T> array(std::size_t count) {
    return {static_cast<T*>(allocate((count + kMaxLanes) * sizeof(T))), count};
  }

  template <typename T>
  std::span<T> filled(std::size_t count, T value) {
    const std::span<T> values = array<T>(count);
    std::ranges::fill(values, value);
    return values;
  }

  template <typename T>
  std::span<std::remove_const_t<T>> copy(std::span<T> source) {
    const auto values = array<std::remove_const_t<T>>(source.size());
    std::ranges::copy(source, values.begin());
    return values;
  }

 private:
  static constexpr std::size_t kLineBytes = 64;
  /// Chunk sizes that suit a query, a bound and a whole tile. glibc keeps up to twice its largest
  /// freed block for reuse, but would hand many small ones back to the kernel, to be faulted in
  /// again each time.
  static constexpr std::array<std::size_t, 3> kChunkBytes{8 << 10, 96 << 10, 896 << 10};

  /// Aligns itself, since glibc seldom reuses what an aligned `new` has freed.
  struct Chunk {
    explicit Chunk(std::size_t bytes)
        : storage(std::make_unique_for_overwrite<std::byte[]>(bytes + kLineBytes)),
          start(
              &storage[kLineBytes - reinterpret_cast<std::uintptr_t>(storage.get()) % kLineBytes]),
          size(bytes) {}

    std::unique_ptr<std::byte[]> storage;
    std::byte* start;
    std::size_t size;
  };

  void* allocate(std::size_t bytes) {
    bytes = (bytes + kLineBytes - 1) / kLineBytes * kLineBytes;
    if (bytes > free_.size()) {
      openChunkFor(bytes);
    }
    return std::exchange(free_, free_.subspan(bytes)).data();
  }

  /// Moves on to the next chunk that is large enough, or to a new one.
  void openChunkFor(std::size_t bytes);

  std::vector<Chunk> chunks_;
  std::size_t nextChunk_ = 0;
  /// The unused part of the current chunk, which is the one before `nextChunk_`.
  std::span<std::byte> free_;
};

}  // namespace VoxelForgeCore::detail
