// Connects a Feed to a gRPC stream.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "server/rpc/calls.h"
#include "server/work/feed.h"
#include "voxelforge/proto/status.h"

namespace voxelforge::server {

/// Writes what a feed sends. Only the feed finishes the call, and the stream then deletes itself.
template <typename Reactor, typename Message>
class Stream : public Reactor, public Outlet<Message> {
 protected:
  Stream(Timeline& timeline, prometheus::Gauge& openCount)
      : timeline_(timeline), openCount_(openCount) {
    openCount_.Increment();
  }

  /// Starts the feed, or ends it at once with an error. Call this once, when the stream is ready.
  void attach(std::shared_ptr<Feed<Message>> feed, const absl::Status& error = {}) {
    feed_ = std::move(feed);
    if (!error.ok()) {
      feed_->end(error);
    }
    timeline_.subscribe(feed_);
    feed_->wake();
  }

  /// Reads the client's next message, unless the call is over.
  void readInto(Bytes* bytes) {
    const std::lock_guard lock(mutex_);
    if (!isFinished_) {
      this->StartRead(bytes);
    }
  }

 private:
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
    this->Finish(proto::toGrpc(status));
  }

  /// Takes no buffer hint: a hinted write may not complete until a later one flushes it.
  void writeNext() { this->StartWrite(&responses_[startedCount_++]); }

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

  void OnCancel() final { feed_->end(absl::CancelledError()); }

  void OnDone() final {
    openCount_.Decrement();
    delete this;
  }

  Timeline& timeline_;
  prometheus::Gauge& openCount_;
  std::shared_ptr<Feed<Message>> feed_;
  std::vector<Bytes> responses_;
  std::size_t startedCount_ = 0;

  std::mutex mutex_;
  bool isFinished_ = false;
};

using BidiReactor = grpc::ServerBidiReactor<Bytes, Bytes>;
using WriteReactor = grpc::ServerWriteReactor<Bytes>;

}  // namespace voxelforge::server
