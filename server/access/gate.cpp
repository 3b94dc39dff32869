#include "server/access/gate.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "VoxelForgeCore/tile.h"
#include "server/access/edit_checks.h"
#include "server/access/tokens.h"

namespace voxelforge::server {
namespace {

constexpr WorkerPool::Duration kSweepInterval{250};
constexpr absl::string_view kScheme = "Bearer ";

}  // namespace

Gate::Gate(WorkerPool& pool, const Timeline& timeline, std::vector<std::string> secrets,
           const Limits& limits, Clock clock)
    : SerialTask(pool),
      timeline_(timeline),
      limits_(limits),
      clock_(std::move(clock)),
      rates_(limits) {
  setSecrets(std::move(secrets));
}

void Gate::setSecrets(std::vector<std::string> secrets) {
  const std::lock_guard lock(secretsMutex_);
  secrets_ = std::make_shared<const std::vector<std::string>>(std::move(secrets));
}

Gate::Secrets Gate::secrets() const {
  const std::lock_guard lock(secretsMutex_);
  return secrets_;
}

absl::StatusOr<Caller> Gate::admit(absl::string_view authorization) const {
  const Secrets current = secrets();
  if (current->empty()) {
    return Caller::admin();
  }
  const std::uint64_t worldId = timeline_.identity().worldId;
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) {
    return absl::UnauthenticatedError(absl::StrCat("this server needs a token for the world ",
                                                   core::formatHash(worldId),
                                                   ", sent as \"authorization: Bearer TOKEN\""));
  }
  const std::string token(absl::StripAsciiWhitespace(authorization.substr(kScheme.size())));
  absl::StatusOr<Caller> caller = verifyToken(token, *current, worldId, clock_());
  if (absl::Status status = caller.ok() ? recheck(*caller) : caller.status(); !status.ok()) {
    return status;
  }
  return caller;
}

absl::Status Gate::recheck(const Caller& caller) const {
  absl::Status status = checkStillValid(caller, *secrets(), clock_());
  status.Update(timeline_.bans().check(caller.author));
  return status;
}

absl::Status Gate::openStream(const Caller& caller, Interrupt interrupt) {
  const std::lock_guard lock(streamsMutex_);
  // A ban may have come since `admit`. Under the lock, a later one finds this stream.
  if (absl::Status status = recheck(caller); !status.ok()) {
    return status;
  }
  const bool isLimited = !caller.scopes.has(Scope::unlimited);
  if (isLimited && streamCount_ >= limits_.streams) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the server is at its limit of ", limits_.streams, " open streams"));
  }
  Streams& streams = streamsByAuthor_[caller.author];
  if (isLimited && std::ssize(streams) >= limits_.streamsPerAuthor) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the author is at the limit of ", limits_.streamsPerAuthor, " open streams"));
  }
  streams.emplace(&caller, std::move(interrupt));
  ++streamCount_;
  return absl::OkStatus();
}

void Gate::closeStream(const Caller& caller) {
  const std::lock_guard lock(streamsMutex_);
  Streams& streams = streamsByAuthor_[caller.author];
  streamCount_ -= static_cast<std::int64_t>(streams.erase(&caller));
  if (streams.empty()) {
    streamsByAuthor_.erase(caller.author);
  }
}

void Gate::noteEntry(const core::LogEntry& entry) {
  if (const auto* added = core::actionAs<core::AddBan>(entry.request)) {
    const std::lock_guard lock(streamsMutex_);
    if (const auto found = streamsByAuthor_.find(added->ban.author);
        found != streamsByAuthor_.end()) {
      interruptRefused(found->second);
    }
  }
}

absl::Status Gate::charge(const Submission& submission) {
  const Caller& caller = submission.caller;
  if (caller.scopes.has(Scope::unlimited)) {
    return absl::OkStatus();
  }
  // What is refused costs its sender a little, or a flood of it would be free.
  if (!submission.request.ok() || !submission.objection.ok()) {
    return rates_.spend(caller.author, {.brushes = 1}, clock_());
  }
  return rates_.spend(submission.request->author, costOf(*submission.request, caller), clock_());
}

void Gate::run() {
  wakeBy(SteadyClock::now() + kSweepInterval);
  rates_.dropIdle(clock_());
  const std::lock_guard lock(streamsMutex_);
  for (const auto& [author, streams] : streamsByAuthor_) {
    interruptRefused(streams);
  }
}

void Gate::interruptRefused(const Streams& streams) const {
  for (const auto& [caller, interrupt] : streams) {
    if (const absl::Status status = recheck(*caller); !status.ok()) {
      interrupt(status);
    }
  }
}

}  // namespace voxelforge::server
