#include "task_group.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace voxelforge::client {

absl::Status runUntilFirstEnds(const std::vector<Task>& tasks, const std::stop_token& stop) {
  std::stop_source ended;
  const std::stop_callback relay(stop, [&] { ended.request_stop(); });
  absl::Status first = absl::CancelledError();
  const auto run = [&](const Task& task) {
    absl::Status status = task(ended.get_token());
    if (ended.request_stop()) {  // True for one caller only.
      first = std::move(status);
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t index = 1; index < tasks.size(); ++index) {
      others.emplace_back(run, std::cref(tasks[index]));
    }
    run(tasks.front());
  }
  return first;
}

bool sleepFor(std::chrono::milliseconds duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

absl::Status endOfEndlessCall(absl::Status status) {
  return status.ok() ? absl::UnavailableError("the server ended the stream") : std::move(status);
}

}  // namespace voxelforge::client
