// Connects a Feed to a gRPC stream.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "server/rpc/calls.h"
#include "server/schedule/feed.h"

namespace voxelforge::server {

/// Writes what a feed sends. Only the feed finishes the call, and the stream then deletes itself.
template <typename Message>
class Stream : public Reactor, public Outlet<Message> {
 protected:
  Stream(Call call, prometheus::Gauge& openCount) : call_(std::move(call)), openCount_(openCount) {
    openCount_.Increment();
  }

  const Call& call() const { return call_; }

  /// Starts the feed, or ends it at once with an error or because there are too many streams. Call
  /// this once, when the stream is ready.
  void attach(std::shared_ptr<Feed<Message>> feed, absl::Status error = {}) {
    // Whatever wakes the feed meanwhile, it cannot finish the call until this is done.
    const std::lock_guard lock(mutex_);
    feed_ = std::move(feed);
    feed_->chargeTo(call_.caller.flow());
    error.Update(call_.gate.openStream(
        call_.caller,
        [&target = *feed_](const absl::Status& status) { target.interrupt(status); }));
    error.Update(isCancelled_ ? absl::CancelledError() : absl::OkStatus());
    if (!error.ok()) {
      feed_->interrupt(error);
    }
    feed_->wake();
  }

  /// Arranges for `onRead` to get the client's next message, unless the call is over. If a
  /// constructor calls this, the read starts only once gRPC has the fully constructed object.
  void readNext() {
    const std::lock_guard lock(mutex_);
    if (!isFinished_) {
      this->StartRead(&received_);
    }
  }

 private:
  /// Empty once the client has no more to send.
  virtual void onRead(std::optional<Bytes> message) = 0;
  /// The responses that carry a message: at least one.
  virtual std::vector<Bytes> encode(const Message& message) = 0;
  virtual void onWritten(std::size_t /*responseCount*/) {}

  void send(Message message) final {
    responses_ = encode(message);
    startedCount_ = 0;
    writeNext();
  }

  void finish(const absl::Status& status) final {
    {
      const std::lock_guard lock(mutex_);
      isFinished_ = true;
    }
    call_.gate.accounts().closeStream(call_.caller);
    this->Finish(call_.conclude(status));
  }

  /// Takes no buffer hint: a hinted write may not complete until a later one flushes it.
  void writeNext() {
    call_.method.countSent(responses_[startedCount_].Length());
    this->StartWrite(&responses_[startedCount_++]);
  }

  void OnReadDone(bool ok) final {
    call_.countRead(received_);
    onRead(ok ? std::optional(std::exchange(received_, {})) : std::nullopt);
  }

  void OnWriteDone(bool ok) final {
    if (ok && startedCount_ < responses_.size()) {
      writeNext();
      return;
    }
    responses_.clear();
    if (ok) {
      onWritten(startedCount_);
    } else {
      feed_->end(absl::CancelledError());
    }
    feed_->sent();
  }

  void OnCancel() final {
    std::unique_lock lock(mutex_);
    isCancelled_ = true;
    const std::shared_ptr<Feed<Message>> feed = feed_;
    lock.unlock();
    if (feed) {
      feed->end(absl::CancelledError());
    }
  }

  void OnDone() final {
    openCount_.Decrement();
    delete this;
  }

  const Call call_;
  prometheus::Gauge& openCount_;
  std::shared_ptr<Feed<Message>> feed_;
  Bytes received_;
  std::vector<Bytes> responses_;
  std::size_t startedCount_ = 0;

  std::mutex mutex_;
  bool isFinished_ = false;
  bool isCancelled_ = false;
};

/// For a stream whose client sends one request.
inline absl::Status parseRequest(const std::optional<Bytes>& message,
                                 google::protobuf::MessageLite& request) {
  return message ? parse(*message, request) : missingRequestError();
}

}  // namespace voxelforge::server
