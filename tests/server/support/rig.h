// What the server's tests share.
#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include "server/authority/sequencer.h"
#include "server/metrics/metrics.h"
#include "server/moderation/eraser.h"
#include "server/query/route_auditor.h"
#include "server/schedule/feed.h"
#include "server/tiles/tile_cache.h"
#include "tests/server/support/faulty_store.h"

namespace voxelforge::server {

/// One stratum of maze, with any further top-level fields.
core::ResolvedWorldSnapshot mazeWorld(int seed = 7, const std::string& fields = "");

/// Inside the maze's stratum, clear of its spine.
inline constexpr core::Vec3d kInMaze{80, 80, -100};

/// A normalised request to carve a sphere.
core::EditRequest dig(const std::string& requestId, const core::Vec3d& centre = kInMaze,
                      double radius = 4);
/// A request with as many brushes as one may have.
core::EditRequest largestEdit(const std::string& requestId);

/// As the gate hands a request to the sequencer.
absl::StatusOr<core::EditRequest> asSubmitted(core::EditRequest request);

/// Commits the requests as one batch.
std::vector<core::LogEntry> append(LogStore& store, const std::vector<core::EditRequest>& requests);
std::vector<core::LogEntry> entriesOf(const LogPage& page);

std::vector<core::VoxelBox> reachesOf(std::span<const core::EditBrush> brushes);
std::uint64_t tileHash(const core::WorldView& view, const core::TileKey& key);

/// Throws if the condition does not come true within a generous time.
void waitUntil(const std::function<bool()>& condition);

inline const absl::Status& statusOf(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& statusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

using Code = absl::StatusCode;

/// Whether a status, or a StatusOr, has the code and a message for operators that holds the text.
template <typename Result>
testing::AssertionResult failed(const Result& result, Code code, const std::string& text = "") {
  const absl::Status status = withDetail(statusOf(result));
  const bool matches = status.code() == code && status.message().find(text) != std::string::npos;
  return testing::AssertionResult(matches) << status;
}

/// A server without its transport, on a store that it does not own.
struct Rig {
  explicit Rig(LogStore& realStore, const core::ResolvedWorldSnapshot& world = mazeWorld(),
               std::size_t historyCacheBytes = kDefaultHistoryCacheBytes);
  ~Rig();

  std::future<Outcome> submit(core::EditRequest request, std::shared_ptr<Lane> lane = nullptr,
                              Caller caller = Caller::admin());
  Outcome edit(core::EditRequest request) { return submit(std::move(request)).get(); }
  absl::StatusOr<std::uint64_t> forget(const std::string& author) { return eraser->forget(author); }

  Metrics metrics;
  FaultyStore store;
  Timeline timeline;
  std::optional<TileCache> cache;
  WorkerPool pool{2};
  RouteAuditor routes{timeline};
  std::optional<Sequencer> sequencer;
  std::optional<Eraser> eraser;
};

/// Submits the requests so that they share a batch, after one entry of its own.
std::vector<Outcome> inOneBatch(Rig& target, const std::vector<core::EditRequest>& requests);

std::unique_ptr<LogStore> emptyMazeStore();

/// The client's end of a feed. The feed may send again only after `next` has taken its message.
template <typename FeedType, typename Message>
class Reader final : public Outlet<Message> {
 public:
  template <typename... Arguments>
  explicit Reader(Rig& rig, Arguments&&... arguments)
      : feed(std::make_shared<FeedType>(rig.pool, *this, std::forward<Arguments>(arguments)...)) {
    feed->wake();
  }

  ~Reader() {
    feed->end(absl::CancelledError());
    while (next()) {
    }
  }

  /// Empty once the stream has ended.
  std::optional<Message> next() {
    waitUntil([this] { return hasMessage_ || isFinished_; });
    if (!hasMessage_) {
      return std::nullopt;
    }
    Message message = std::move(message_);
    hasMessage_ = false;
    feed->sent();
    return message;
  }

  /// Expects no further message.
  absl::Status finalStatus() {
    EXPECT_FALSE(next());
    return status_;
  }

  bool hasMessage() const { return hasMessage_; }

 private:
  void send(Message message) override {
    EXPECT_FALSE(hasMessage_ || isFinished_);
    message_ = std::move(message);
    hasMessage_ = true;
  }

  void finish(const absl::Status& status) override {
    EXPECT_FALSE(hasMessage_ || isFinished_);
    status_ = status;
    isFinished_ = true;
  }

  Message message_;
  absl::Status status_;
  std::atomic<bool> hasMessage_ = false;
  std::atomic<bool> isFinished_ = false;

 public:
  const std::shared_ptr<FeedType> feed;
};

}  // namespace voxelforge::server
