#include "server/access/accounts.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>

namespace voxelforge::server {
namespace {

constexpr std::int64_t kMaxCalls = 16'384;

/// A large request counts as several calls, so that the limits on calls also bound memory.
std::int64_t weightOf(std::size_t requestBytes) {
  return 1 + static_cast<std::int64_t>(requestBytes / (64 << 10));
}

bool isLimited(const Caller& caller) { return !caller.scopes.has(Scope::unlimited); }

absl::Status authorAtLimit(std::int64_t limit, const char* unit) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the author is at the limit of ", limit, " ", unit));
}

absl::Status serverAtLimit(std::int64_t limit, const char* unit) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the server is at its limit of ", limit, " ", unit));
}

absl::Status checkBucket(double secondsToFill, std::int64_t rate, const char* unit) {
  if (secondsToFill < Accounts::kBurstSeconds) {
    return absl::OkStatus();
  }
  const auto waitMilliseconds = std::llround((secondsToFill - Accounts::kBurstSeconds) * 1000) + 1;
  return absl::ResourceExhaustedError(absl::StrCat("the author is past the limit of ", rate, " ",
                                                   unit, " a second; try again in ",
                                                   waitMilliseconds, " ms"));
}

}  // namespace

void Accounts::Account::refill(std::int64_t nowMicroseconds) {
  // A clock that is set back must not drain a bucket.
  const double seconds =
      std::max(0.0, static_cast<double>(nowMicroseconds - refilledMicroseconds) / 1e6);
  brushSeconds = std::max(0.0, brushSeconds - seconds);
  voxelSeconds = std::max(0.0, voxelSeconds - seconds);
  refilledMicroseconds = nowMicroseconds;
}

void Accounts::Account::take(const EditCost& cost, const Limits& limits) {
  brushSeconds += cost.brushes / static_cast<double>(limits.brushesPerSecond);
  voxelSeconds += cost.voxels / static_cast<double>(limits.voxelsPerSecond);
}

absl::Status Accounts::spend(const std::string& author, const EditCost& cost,
                             std::int64_t nowMicroseconds) {
  const std::lock_guard lock(mutex_);
  Account& account = accounts_[author];
  account.refill(nowMicroseconds);
  absl::Status status = account.brushSeconds > account.voxelSeconds
                            ? checkBucket(account.brushSeconds, limits_.brushesPerSecond, "brushes")
                            : checkBucket(account.voxelSeconds, limits_.voxelsPerSecond, "voxels");
  if (status.ok()) {
    account.take(cost, limits_);
  }
  return status;
}

void Accounts::spendAfterwards(const std::string& author, const EditCost& cost,
                               std::int64_t nowMicroseconds) {
  const std::lock_guard lock(mutex_);
  Account& account = accounts_[author];
  account.refill(nowMicroseconds);
  account.take(cost, limits_);
}

absl::Status Accounts::enterCall(const Caller& caller, std::size_t requestBytes) {
  const std::lock_guard lock(mutex_);
  if (callCount_ >= kMaxCalls) {
    return absl::UnavailableError("the server is overloaded");
  }
  Account& account = accounts_[caller.author];
  if (isLimited(caller) && account.callCount >= limits_.callsPerAuthor) {
    return authorAtLimit(limits_.callsPerAuthor, "unanswered calls");
  }
  account.callCount += weightOf(requestBytes);
  callCount_ += weightOf(requestBytes);
  return absl::OkStatus();
}

void Accounts::leaveCall(const Caller& caller, std::size_t requestBytes) {
  const std::lock_guard lock(mutex_);
  accounts_.at(caller.author).callCount -= weightOf(requestBytes);
  callCount_ -= weightOf(requestBytes);
}

absl::Status Accounts::openStream(const Caller& caller, Interrupt interrupt) {
  const std::lock_guard lock(mutex_);
  Account& account = accounts_[caller.author];
  if (isLimited(caller) && streamCount_ >= limits_.streams) {
    return serverAtLimit(limits_.streams, "open streams");
  }
  if (isLimited(caller) && std::ssize(account.streams) >= limits_.streamsPerAuthor) {
    return authorAtLimit(limits_.streamsPerAuthor, "open streams");
  }
  account.streams.emplace(&caller, Stream{std::move(interrupt)});
  ++streamCount_;
  return absl::OkStatus();
}

absl::Status Accounts::resizeView(const Caller& caller, std::int64_t bytes) {
  const std::lock_guard lock(mutex_);
  Account& account = accounts_[caller.author];
  const auto stream = account.streams.find(&caller);
  if (stream == account.streams.end()) {
    return absl::CancelledError();
  }
  const std::int64_t growth = bytes - stream->second.viewBytes;
  if (isLimited(caller) && growth > 0) {
    const std::int64_t limit = std::min(limits_.viewMebibytesPerAuthor, limits_.viewMebibytes);
    if (bytes > limit << 20) {
      return absl::InvalidArgumentError(
          absl::StrCat("the view needs over ", bytes >> 20, " MiB, and an author may have ", limit,
                       ": ask for fewer viewpoints or levels, or a smaller radius"));
    }
    if (account.viewBytes + growth > limits_.viewMebibytesPerAuthor << 20) {
      return authorAtLimit(limits_.viewMebibytesPerAuthor, "MiB for views");
    }
    if (viewBytes_ + growth > limits_.viewMebibytes << 20) {
      return serverAtLimit(limits_.viewMebibytes, "MiB for views");
    }
  }
  stream->second.viewBytes = bytes;
  account.viewBytes += growth;
  viewBytes_ += growth;
  return absl::OkStatus();
}

void Accounts::closeStream(const Caller& caller) {
  const std::lock_guard lock(mutex_);
  Account& account = accounts_[caller.author];
  if (const auto stream = account.streams.extract(&caller)) {
    --streamCount_;
    account.viewBytes -= stream.mapped().viewBytes;
    viewBytes_ -= stream.mapped().viewBytes;
  }
}

void Accounts::interruptStreams(const Check& check, const std::optional<std::string>& author) {
  const std::lock_guard lock(mutex_);
  const auto [first, end] =
      author ? accounts_.equal_range(*author) : std::pair(accounts_.begin(), accounts_.end());
  for (auto account = first; account != end; ++account) {
    for (const auto& [caller, stream] : account->second.streams) {
      if (const absl::Status status = check(*caller); !status.ok()) {
        stream.interrupt(status);
      }
    }
  }
}

void Accounts::dropIdle(std::int64_t nowMicroseconds) {
  const std::lock_guard lock(mutex_);
  for (auto entry = accounts_.begin(); entry != accounts_.end();) {
    const Account& account = entry->second;
    const double seconds =
        static_cast<double>(nowMicroseconds - account.refilledMicroseconds) / 1e6;
    const bool isIdle = account.callCount == 0 && account.streams.empty() &&
                        seconds >= std::max(account.brushSeconds, account.voxelSeconds);
    entry = isIdle ? accounts_.erase(entry) : std::next(entry);
  }
}

std::size_t Accounts::size() const {
  const std::lock_guard lock(mutex_);
  return accounts_.size();
}

std::int64_t Accounts::callCount() const {
  const std::lock_guard lock(mutex_);
  return callCount_;
}

}  // namespace voxelforge::server
