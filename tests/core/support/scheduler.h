// A JobScheduler as a host would write it.
#pragma once

#include <atomic>
#include <thread>

#include "VoxelForgeCore/VoxelForgeCore.h"

namespace VoxelForgeCore::testing {

class TwoThreads final : public JobScheduler {
 public:
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) override {
    lastCount = count;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t index = next++; index < count; index = next++) {
        job(index);
      }
    };
    const std::jthread helper(work);
    work();
  }

  std::size_t lastCount = 0;
};

}  // namespace VoxelForgeCore::testing
