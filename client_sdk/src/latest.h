#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>

namespace voxelforge::client {

/// A value that threads share, of which only the newest matters. Thread-safe.
template <typename Value>
class Latest {
 public:
  Value get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  /// Calls `change` on the value under the lock, and gives the result.
  template <typename Change>
  Value update(const Change& change) {
    const std::lock_guard lock(mutex_);
    change(value_);
    changed_.notify_all();
    return value_;
  }

  void set(Value value) {
    update([&](Value& held) { held = std::move(value); });
  }

  /// Waits for a value that `isWanted`. Empty if stopped first.
  template <typename Predicate>
  std::optional<Value> waitFor(const Predicate& isWanted, const std::stop_token& stop) const {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return isWanted(value_); });
    return stop.stop_requested() ? std::nullopt : std::optional<Value>(value_);
  }

  /// The same, but also empty at the deadline.
  template <typename Predicate>
  std::optional<Value> waitFor(const Predicate& isWanted, const std::stop_token& stop,
                               std::chrono::steady_clock::time_point deadline) const {
    std::unique_lock lock(mutex_);
    const bool isThere =
        changed_.wait_until(lock, stop, deadline, [&] { return isWanted(value_); });
    return isThere && !stop.stop_requested() ? std::optional<Value>(value_) : std::nullopt;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  Value value_{};
};

}  // namespace voxelforge::client
