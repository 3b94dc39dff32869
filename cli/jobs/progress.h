#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace voxelforge::cli {

/// A job's progress on stderr, once it has run long enough to need it. A terminal gets a bar, which
/// is erased when the job ends. Anything else gets a line every ten seconds. For one thread at a
/// time.
class Progress {
 public:
  /// With a `total` of 0, for a job of unknown length, it shows only the count.
  Progress(std::string label, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::size_t steps = 1);
  /// Erases the bar until its next redraw. Call this before printing to stdout.
  void hide();

 private:
  std::string label_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool onTerminal_;
  bool sharesTerminalWithStdout_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point nextDraw_;
};

}  // namespace voxelforge::cli
