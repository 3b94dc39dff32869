// A stream between a client and a backend in one process.
#pragma once

#include <absl/status/status.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "server/backend/backend.h"
#include "server/schedule/feed.h"

namespace voxelforge::client {

/// Runs a feed, and hands its messages to a reader that blocks. The feed makes the next one only
/// when the last has been taken, as it does for a socket. Thread-safe.
template <typename FeedType, typename Message>
class FeedCall final : public server::Outlet<Message> {
 public:
  /// The feed's constructor gets the pool, this outlet, and then `arguments`.
  template <typename... Arguments>
  FeedCall(std::shared_ptr<server::Backend> backend, std::stop_token stop, Arguments&&... arguments)
      : backend_(std::move(backend)),
        stop_(std::move(stop)),
        feed_(std::make_shared<FeedType>(backend_->pool, *this,
                                         std::forward<Arguments>(arguments)...)) {
    feed_->wake();
  }

  FeedCall(const FeedCall&) = delete;
  FeedCall& operator=(const FeedCall&) = delete;

  /// Waits until the feed has let go of this outlet.
  ~FeedCall() {
    feed_->end(absl::CancelledError());
    while (take({})) {
    }
  }

  FeedType& feed() { return *feed_; }

  /// Waits for a message. Empty once the feed has ended or the call is stopped.
  std::optional<Message> next() { return stop_.stop_requested() ? std::nullopt : take(stop_); }

  bool isOpen() {
    const std::lock_guard lock(mutex_);
    return !status_ && !stop_.stop_requested();
  }

  /// Why the feed ended. Offline, the player is also the operator, so the status includes the
  /// store's detailed message.
  absl::Status status() {
    const std::lock_guard lock(mutex_);
    return server::withDetail(status_.value_or(absl::CancelledError()));
  }

 private:
  std::optional<Message> take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return message_ || status_; });
    std::optional<Message> message = std::exchange(message_, std::nullopt);
    lock.unlock();
    if (message) {
      feed_->sent();
    }
    return message;
  }

  void send(Message message) override {
    const std::lock_guard lock(mutex_);
    message_ = std::move(message);
    changed_.notify_all();
  }

  void finish(const absl::Status& status) override {
    const std::lock_guard lock(mutex_);
    status_ = status;
    changed_.notify_all();
  }

  const std::shared_ptr<server::Backend> backend_;
  const std::stop_token stop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Message> message_;
  std::optional<absl::Status> status_;
  const std::shared_ptr<FeedType> feed_;
};

}  // namespace voxelforge::client
