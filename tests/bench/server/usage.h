// What a running process has used, as Linux reports it.
#pragma once

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>

namespace voxelforge::bench {

struct Usage {
  double residentMegabytes{};
  double peakMegabytes{};
  /// User and system time, of all its threads.
  double cpuSeconds{};
};

inline Usage usageOf(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("the process has ended");
  }
  Usage usage{.cpuSeconds =
                  static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9};
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; (word == "VmRSS:" || word == "VmHWM:") && status >> kibibytes) {
      (word == "VmRSS:" ? usage.residentMegabytes : usage.peakMegabytes) = kibibytes * 1024 / 1e6;
    }
  }
  return usage;
}

}  // namespace voxelforge::bench
