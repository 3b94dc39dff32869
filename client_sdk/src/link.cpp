// Each connection starts by checking that the server's log is still the one that the client knew.
// Then edits and tiles flow side by side, and when either stream ends both start again.
#include "link.h"

#include <absl/random/random.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "local_tiles.h"
#include "streamed_tiles.h"
#include "task_group.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using std::chrono::milliseconds;
using Code = absl::StatusCode;

constexpr milliseconds kFirstReconnectDelay{50};

bool isAnyOf(const absl::Status& status, std::initializer_list<Code> codes) {
  return std::ranges::find(codes, status.code()) != codes.end();
}

bool isPermanent(const absl::Status& status) {
  return isAnyOf(status, {Code::kInvalidArgument, Code::kUnimplemented, Code::kOutOfRange,
                          Code::kPermissionDenied, Code::kUnauthenticated});
}

/// Whether local mode failed in a way that the server's own meshes would get around.
bool callsForStreaming(const absl::Status& status) {
  return isAnyOf(status, {Code::kUnimplemented, Code::kDataLoss, Code::kPermissionDenied});
}

absl::Status exchangeEdits(ClientState& state, Connection& connection, std::uint64_t worldId,
                           const std::stop_token& stop) {
  state.outbox.rewind();
  const std::unique_ptr<EditStream> stream = connection.submitEdits(worldId, stop);
  {
    const std::jthread writer([&](const std::stop_token& stopWriting) {
      const auto write = [&](const EditRequest& edit) { return stream->write(edit); };
      while (!stopWriting.stop_requested() &&
             std::ranges::all_of(state.outbox.takeUnsent(stopWriting), write)) {
      }
    });
    while (const std::optional<EditAnswer> answer = stream->read()) {
      if (answer->receipt.ok()) {
        state.witness(answer->receipt->cursor);
        state.outbox.answer(answer->receipt->cursor.sequence);
      } else {
        state.outbox.answer(answer->receipt.status());
      }
    }
  }
  return endOfEndlessCall(stream->finish());
}

class Link {
 public:
  explicit Link(ClientState& state) : state_(state) {}

  void run(const Client::Connector& connector, const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    const milliseconds longestDelay = state_.options.maxReconnectDelay;
    absl::BitGen random;
    for (milliseconds delay{0};;) {
      const Clock::time_point start = Clock::now();
      const absl::Status status = serve(*connector(), stop);
      if (stop.stop_requested()) {
        return;
      }
      if (isPermanent(status)) {
        state_.outbox.close(status);
        report({ConnectionState::failed, status});
        return;
      }
      if (absl::IsFailedPrecondition(status)) {
        reset(status);
      }
      const bool wasSteady =
          reported_.state == ConnectionState::connected && Clock::now() - start > longestDelay;
      delay = std::min(wasSteady ? kFirstReconnectDelay : std::max(2 * delay, kFirstReconnectDelay),
                       longestDelay);
      report({ConnectionState::reconnecting, status});
      // The jitter spreads out the clients of a server that has just come back.
      if (!sleepFor(milliseconds(absl::Uniform(random, delay.count() / 2, delay.count())), stop)) {
        return;
      }
    }
  }

 private:
  /// Uses one connection until it fails. FAILED_PRECONDITION means that the log is another one.
  absl::Status serve(Connection& connection, const std::stop_token& stop) {
    const absl::StatusOr<WorldInfo> info = connection.worldInfo(stop);
    if (!info.ok()) {
      return info.status();
    }
    if (absl::Status status = checkLog(connection, *info, stop); !status.ok()) {
      return status;
    }
    state_.witness(info->head);
    report({ConnectionState::connected});
    if (!identity_) {
      join(*info);
    }
    return runUntilFirstEnds(
        {[&](const std::stop_token& ended) { return feedTiles(connection, *info, ended); },
         [&](const std::stop_token& ended) {
           return exchangeEdits(state_, connection, info->identity.worldId, ended);
         }},
        stop);
  }

  absl::Status checkLog(Connection& connection, const WorldInfo& info,
                        const std::stop_token& stop) const {
    if (identity_ && identity_ != info.identity) {
      return absl::FailedPreconditionError(
          absl::StrCat("the server holds world ", formatHash(info.identity.worldId),
                       " in place of world ", formatHash(identity_->worldId)));
    }
    const std::optional<LogCursor> known = state_.newestCursor.get();
    if (!known || known == info.head) {
      return absl::OkStatus();
    }
    const std::unique_ptr<Reader<LogBatch>> log = connection.watchEdits(*known, stop);
    if (log->read()) {
      return absl::OkStatus();
    }
    // Even an entry that this client cannot read shows that the server took the cursor.
    const absl::Status status = endOfEndlessCall(log->finish());
    return callsForStreaming(status) ? absl::OkStatus() : status;
  }

  absl::Status feedTiles(Connection& connection, const WorldInfo& info,
                         const std::stop_token& stop) {
    if (local_) {
      absl::Status status = local_->follow(connection, info, stop);
      if (!callsForStreaming(status)) {
        return status;
      }
      streamed_.emplace(state_, local_->stopMeshing());
      local_.reset();
      state_.events.push(FellBackToStreaming{std::move(status)});
    }
    return streamed_->follow(connection, info, stop);
  }

  void join(const WorldInfo& info) {
    identity_ = info.identity;
    state_.events.push(Joined{info});
    if (state_.options.mode == Mode::local) {
      local_.emplace(state_);
    } else {
      streamed_.emplace(state_, std::vector<HeldTile>());
    }
  }

  /// Pending edits were aimed at terrain that is gone, so they are not carried over.
  void reset(const absl::Status& reason) {
    local_.reset();
    streamed_.reset();
    identity_.reset();
    state_.newestCursor.set(std::nullopt);
    state_.outbox.abandon(reason);
    state_.events.push(Reset{reason});
  }

  void report(const ConnectionChanged& change) {
    if (change.state != reported_.state || change.reason.code() != reported_.reason.code()) {
      reported_ = change;
      state_.events.push(change);
    }
  }

  ClientState& state_;
  /// Starts as one that is never reported.
  ConnectionChanged reported_{ConnectionState::failed};
  /// Of the joined world. Once it is set, so is exactly one source of tiles.
  std::optional<WorldIdentity> identity_;
  std::optional<LocalTiles> local_;
  std::optional<StreamedTiles> streamed_;
};

}  // namespace

void keepLinked(ClientState& state, const Client::Connector& connector,
                const std::stop_token& stop) {
  Link(state).run(connector, stop);
}

}  // namespace voxelforge::client
