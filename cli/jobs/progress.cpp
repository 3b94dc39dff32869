#include "cli/jobs/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

namespace voxelforge::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{300};
constexpr std::chrono::milliseconds kRedraw{100};
constexpr std::chrono::milliseconds kBetweenLines{10'000};
constexpr std::size_t kBarWidth = 30;
constexpr const char* kEraseLine = "\r\033[K";

}  // namespace

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)),
      total_(total),
      onTerminal_(isatty(STDERR_FILENO) != 0),
      sharesTerminalWithStdout_(isatty(STDOUT_FILENO) != 0),
      nextDraw_(std::chrono::steady_clock::now() + (onTerminal_ ? kFirstDraw : kBetweenLines)) {}

Progress::~Progress() {
  if (visible_) {
    std::fputs(kEraseLine, stderr);
  }
}

void Progress::advance(std::size_t steps) {
  done_ += steps;
  const auto now = std::chrono::steady_clock::now();
  if (now < nextDraw_) {
    return;
  }
  nextDraw_ = now + (onTerminal_ ? kRedraw : kBetweenLines);
  std::string line = fmt::format("{} {}", label_, done_);
  if (total_ > 0) {
    const std::string filled(kBarWidth * std::min(done_, total_) / total_, '#');
    line += fmt::format("/{} [{:<{}}]", total_, filled, kBarWidth);
  }
  // The cursor goes back, so that a message is written over the bar and not after it.
  std::fputs((onTerminal_ ? kEraseLine + line + "\r" : line + "\n").c_str(), stderr);
  visible_ = onTerminal_;
}

void Progress::hide() {
  if (visible_ && sharesTerminalWithStdout_) {
    std::fputs(kEraseLine, stderr);
    visible_ = false;
  }
}

}  // namespace voxelforge::cli
