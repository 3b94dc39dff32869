// A list that one thread extends while others read it, with no lock.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <vector>

namespace VoxelForgeCore::detail {

/// Elements never move: they live in segments that double in size.
template <typename T>
class AppendOnly {
 public:
  std::size_t size() const { return size_.load(std::memory_order_acquire); }

  const T& operator[](std::size_t index) const {
    return segments_[segmentOf(index)][offsetOf(index)];
  }
  T& operator[](std::size_t index) { return segments_[segmentOf(index)][offsetOf(index)]; }

  /// The first index whose `sequence` is at least this, or the size. Sequences must rise.
  std::size_t lowerBound(std::uint64_t sequence) const {
    const std::ranges::iota_view all(std::size_t{0}, size());
    const auto isBefore = [&](std::size_t index) { return (*this)[index].sequence < sequence; };
    return static_cast<std::size_t>(std::ranges::partition_point(all, isBefore) - all.begin());
  }

  /// Has `fill` set up the next element before any reader can see it.
  template <typename Fill>
  void append(Fill fill) {
    const std::size_t index = size();
    if (offsetOf(index) == 0) {
      segments_[segmentOf(index)] = std::vector<T>(index + 1);
    }
    fill((*this)[index]);
    size_.store(index + 1, std::memory_order_release);
  }

 private:
  static std::size_t segmentOf(std::size_t index) { return std::bit_width(index + 1) - 1; }
  static std::size_t offsetOf(std::size_t index) { return index + 1 - std::bit_floor(index + 1); }

  std::array<std::vector<T>, 48> segments_;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace VoxelForgeCore::detail
