// Each connection starts by checking that the server's log holds all that the client knows. Then
// edits, queries and tiles flow side by side, and when one of them ends they all start again.
#include "link.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <random>
#include <utility>

#include "checks.h"
#include "exchanges.h"
#include "local_tiles.h"
#include "streamed_tiles.h"
#include "task_group.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;
using Code = absl::StatusCode;

bool isAnyOf(const absl::Status& status, std::initializer_list<Code> codes) {
  return std::ranges::find(codes, status.code()) != codes.end();
}

/// The client makes no call that its scopes forbid, so PERMISSION_DENIED is a ban.
bool isPermanent(const absl::Status& status) {
  return isAnyOf(status, {Code::kInvalidArgument, Code::kUnimplemented, Code::kOutOfRange,
                          Code::kPermissionDenied});
}

absl::Status checkAccessForLocalMode(const Access& access) {
  if (access.area) {
    return absl::PermissionDeniedError("local mode would see past the token's area");
  }
  for (const char* scope : {"view", "snapshot"}) {
    if (!access.allows(scope)) {
      return absl::PermissionDeniedError(
          absl::StrCat("local mode needs the scope \"", scope, "\", which the token lacks"));
    }
  }
  return absl::OkStatus();
}

/// Which address to try next, and when.
class Attempts {
 public:
  explicit Attempts(const ClientOptions& options)
      : addresses_(addressesOf(options.connection)), longestDelay_(options.maxReconnectDelay) {}

  const std::string& address() const { return addresses_[failures_ % addresses_.size()]; }

  /// Moves on to the next address, and gives the pause before trying it. The pause doubles only
  /// when every address has failed.
  milliseconds fail(const absl::Status& status, Clock::duration connectedFor) {
    ++failures_;
    if (connectedFor > longestDelay_) {
      steadyAt_ = failures_;
    }
    const std::size_t rounds = std::min((failures_ - steadyAt_) / addresses_.size(), kMaxDoublings);
    // A limit on streams or rates does not lift within moments.
    const milliseconds delay = absl::IsResourceExhausted(status)
                                   ? longestDelay_
                                   : std::min(kFirstDelay * (1 << rounds), longestDelay_);
    // The jitter spreads out the clients of a server that has just come back.
    return milliseconds(std::uniform_int_distribution(delay.count() / 2, delay.count())(random_));
  }

 private:
  static constexpr milliseconds kFirstDelay{50};
  static constexpr std::size_t kMaxDoublings = 30;

  const std::vector<std::string> addresses_;
  const milliseconds longestDelay_;
  std::random_device random_;
  std::size_t failures_ = 0;
  /// The value of `failures_` from which the pause starts doubling: that of the failure which ended
  /// the last long-lived connection, or else 1.
  std::size_t steadyAt_ = 1;
};

class Link {
 public:
  explicit Link(ClientState& state) : state_(state) {}

  void run(const Connector& connector, const std::stop_token& stop) {
    Attempts attempts(state_.options);
    ConnectionOptions options = state_.options.connection;
    while (!stop.stop_requested()) {
      const Token token = state_.token.newest();
      options.address = attempts.address();
      options.token = token.text;
      connectedAt_.reset();
      absl::StatusOr<std::unique_ptr<Transport>> connection = connector(options);
      if (!connection.ok()) {
        fail(connection.status(), stop);
        continue;
      }
      const absl::Status status = serve(**connection, token, stop);
      connection->reset();  // It may be long until the next attempt.
      if (status.ok() || stop.stop_requested()) {
        continue;
      }
      if (isPermanent(status)) {
        fail(status, stop);
      } else if (absl::IsUnauthenticated(status)) {
        awaitToken(token, status, stop);
      } else {
        if (absl::IsFailedPrecondition(status)) {
          reset(status);
        }
        report({ConnectionState::reconnecting, status});
        const Clock::time_point now = Clock::now();
        sleepFor(attempts.fail(status, now - connectedAt_.value_or(now)), stop);
      }
    }
  }

 private:
  /// Uses one connection until it fails, or returns OK when the game sets a new token.
  /// FAILED_PRECONDITION means that the server's log is not the one that the client knows.
  absl::Status serve(Transport& connection, const Token& token, const std::stop_token& stop) {
    const absl::StatusOr<WorldInfo> info = connection.worldInfo(stop);
    if (absl::Status status = info.ok() ? checkLog(connection, *info, stop) : info.status();
        !status.ok()) {
      return status;
    }
    state_.witness(info->head);
    connectedAt_ = Clock::now();
    report({ConnectionState::connected});
    if (identity_) {
      state_.world.rejoin(*info);
    } else {
      join(*info);
    }
    takeAccess(info->access);
    state_.brushLimits.update(
        [&](VoxelForgeCore::BrushLimits& limits) { limits = info->access.brushLimits(); });
    state_.token.accept(token, info->access);

    std::vector<Task> tasks{
        [&](const std::stop_token& ended) { return feedTiles(connection, *info, ended); },
        [&](const std::stop_token& ended) {
          return exchangeEdits(state_, connection, info->identity.worldId, ended);
        },
        [&](const std::stop_token& ended) { return answerQueries(state_, connection, ended); },
        [&](const std::stop_token& ended) { return followPaths(state_, connection, ended); },
        [&](const std::stop_token& ended) { return state_.token.watch(ended); }};
    if (state_.options.watchRoutes && info->access.allows("view")) {
      tasks.emplace_back([&](const std::stop_token& ended) {
        return followRoutes(state_, connection, routesSequence_, ended);
      });
    }
    return runUntilFirstEnds(tasks, stop);
  }

  /// Checks that the server's log holds all that the client knows. A head that is behind the client
  /// proves nothing: only the server can tell whether it lags behind its store, which gives
  /// UNAVAILABLE, or the store was restored from a backup.
  absl::Status checkLog(Transport& connection, const WorldInfo& info,
                        const std::stop_token& stop) const {
    if (identity_ && identity_ != info.identity) {
      return absl::FailedPreconditionError(
          absl::StrCat("the server holds world ", formatHash(info.identity.worldId),
                       " in place of world ", formatHash(identity_->worldId)));
    }
    const std::optional<LogCursor> known = state_.newestCursor.get();
    return !known || known == info.head ? absl::OkStatus() : connection.checkCursor(*known, stop);
  }

  void join(const WorldInfo& info) {
    identity_ = info.identity;
    state_.world.join(info);
    if (state_.options.mode == Mode::local) {
      local_.emplace(state_, info.identity);
    }
  }

  /// Abandons the edits already sent if the token has another author or has lost a scope. A resend
  /// by another author would count as a second edit, and a resend without its scope would be
  /// refused even if the first try is in the log.
  void takeAccess(const Access& access) {
    const auto isKept = [&](const std::string& scope) { return access.allows(scope); };
    if (access.author != access_.author || !std::ranges::all_of(access_.scopes, isKept)) {
      state_.outbox.abandonSent(
          absl::AbortedError("the new token is for another author, or has fewer scopes"));
    }
    access_ = access;
  }

  absl::Status feedTiles(Transport& connection, const WorldInfo& info,
                         const std::stop_token& stop) {
    if (local_) {
      absl::Status status = checkAccessForLocalMode(info.access);
      if (status.ok()) {
        status = local_->follow(connection, info, stop);
        if (!isAnyOf(status, {Code::kUnimplemented, Code::kDataLoss})) {
          return status;
        }
      }
      local_.reset();
      state_.predictions.restart(/*capacity=*/0);
      state_.events.push(FellBackToStreaming{std::move(status)});
    }
    if (!streamed_) {
      streamed_.emplace(state_, info.configuration.palette);
    }
    return streamTiles(state_, *streamed_, connection, info, stop);
  }

  void awaitToken(const Token& refused, const absl::Status& reason, const std::stop_token& stop) {
    if (state_.token.newest().number == refused.number) {
      reported_.reset();  // The game must hear of each token that is refused.
      report({ConnectionState::needsToken, reason});
      state_.token.waitForNext(refused, stop);
    }
  }

  /// Pending edits were aimed at terrain that is gone, so they are not carried over.
  void reset(const absl::Status& reason) {
    local_.reset();
    streamed_.reset();
    identity_.reset();
    routesSequence_ = 0;
    state_.newestCursor.set(std::nullopt);
    state_.predictions.restart(state_.options.mode == Mode::local ? kMaxPredictedBrushes : 0);
    state_.outbox.abandon(reason);
    state_.display.show(Reset{reason});
  }

  /// Fails the client for good. It returns only when stopped, which keeps the tile threads alive so
  /// that they can still take predictions off the screen.
  void fail(const absl::Status& reason, const std::stop_token& stop) {
    state_.outbox.close(reason);
    state_.queries.close(reason);
    state_.pathWatches.close(reason);
    report({ConnectionState::failed, reason});
    while (sleepFor(kLongestWait, stop)) {
    }
  }

  void report(const ConnectionChanged& change) {
    if (!reported_ || change.state != reported_->state ||
        change.reason.code() != reported_->reason.code()) {
      reported_ = change;
      state_.events.push(change);
    }
  }

  ClientState& state_;
  std::optional<ConnectionChanged> reported_;
  /// Empty until the current attempt has connected.
  std::optional<Clock::time_point> connectedAt_;
  Access access_;
  /// Of the joined world.
  std::optional<WorldIdentity> identity_;
  std::uint64_t routesSequence_{};
  /// At most one of these two is in use.
  std::optional<LocalTiles> local_;
  std::optional<PredictedTiles> streamed_;
};

}  // namespace

void keepLinked(ClientState& state, const Connector& connector, const std::stop_token& stop) {
  Link(state).run(connector, stop);
}

}  // namespace voxelforge::client
