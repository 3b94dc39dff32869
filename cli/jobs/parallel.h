#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <mutex>
#include <vector>

#include "cli/jobs/progress.h"

namespace voxelforge::cli {

/// Calls `work` once for each index below `count`, on up to `threads` threads, of which the
/// caller's is one. An exception from `work` reaches the caller once all of them have stopped.
template <typename Work>
void parallelFor(std::size_t count, int threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      work(index);
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(count, static_cast<std::size_t>(threads))) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& other : others) {
    other.get();
  }
}

/// The same, with its progress shown under `label`.
template <typename Work>
void parallelFor(const char* label, std::size_t count, int threads, const Work& work) {
  Progress progress(label, count);
  std::mutex mutex;
  parallelFor(count, threads, [&](std::size_t index) {
    work(index);
    const std::lock_guard lock(mutex);
    progress.advance();
  });
}

}  // namespace voxelforge::cli
