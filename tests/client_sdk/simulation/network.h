// What lies between the clients and the servers of a Cluster.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <stop_token>

namespace voxelforge::test {

enum class Traffic {
  /// An edit on its way to a server, and the answer on its way back.
  edit,
  answer,
  /// Entries, and the updates of an area.
  log,
  /// View requests and tiles.
  view,
  /// The answer to a call that is not a stream.
  reply,
};

/// Delays and loses messages. As with TCP, a lost message breaks its call. Thread-safe.
class Network {
 public:
  void hold(Traffic traffic) {
    const std::lock_guard lock(mutex_);
    held_.insert(traffic);
  }

  void release(Traffic traffic) {
    const std::lock_guard lock(mutex_);
    held_.erase(traffic);
    released_.notify_all();
  }

  void setLoss(std::uint32_t percent, std::uint32_t seed = 0) {
    const std::lock_guard lock(mutex_);
    lossPercent_ = percent;
    random_.seed(seed);
  }

  /// Waits while such messages are held. False if this one is lost, or its call stops first.
  bool carry(Traffic traffic, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    released_.wait(lock, stop, [&] { return !held_.contains(traffic); });
    const bool isLost = random_() % 100 < lossPercent_;
    ++carriedCounts_[traffic];
    lostCount_ += isLost ? 1 : 0;
    return !isLost && !stop.stop_requested();
  }

  std::size_t carriedCount(Traffic traffic) {
    const std::lock_guard lock(mutex_);
    return carriedCounts_[traffic];
  }

  std::size_t lostCount() const {
    const std::lock_guard lock(mutex_);
    return lostCount_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any released_;
  std::set<Traffic> held_;
  std::uint32_t lossPercent_ = 0;
  std::mt19937 random_;
  std::map<Traffic, std::size_t> carriedCounts_;
  std::size_t lostCount_ = 0;
};

}  // namespace voxelforge::test
