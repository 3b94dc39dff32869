#pragma once

#include <chrono>
#include <ctime>

namespace voxelforge::server {

/// Measures the processor time that its thread has used since it was made.
class ThreadStopwatch {
 public:
  std::chrono::nanoseconds elapsed() const { return now() - start_; }

 private:
  static std::chrono::nanoseconds now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  std::chrono::nanoseconds start_ = now();
};

}  // namespace voxelforge::server
