#include "server/access/gate.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "VoxelForgeCore/tile.h"
#include "server/access/tokens.h"

namespace voxelforge::server {
namespace {

constexpr std::chrono::milliseconds kRecheckInterval{250};
constexpr absl::string_view kScheme = "Bearer ";

}  // namespace

Gate::Gate(WorkerPool& pool, const Timeline& timeline, std::vector<std::string> secrets,
           const Limits& limits, Clock clock)
    : SerialTask(pool),
      timeline_(timeline),
      limits_(limits),
      clock_(std::move(clock)),
      accounts_(limits) {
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

absl::Status Gate::openStream(const Caller& caller, Accounts::Interrupt interrupt) {
  absl::Status status = accounts_.openStream(caller, std::move(interrupt));
  // The author may have been banned since `admit`, so check again. The stream is registered first,
  // so that any later ban interrupts it.
  status.Update(recheck(caller));
  return status;
}

void Gate::noteEntry(const core::LogEntry& entry) {
  if (const auto* added = core::actionAs<core::AddBan>(entry.request)) {
    accounts_.interruptStreams(std::bind_front(&Gate::recheck, this), added->ban.author);
  }
}

std::map<std::string, double> Gate::limitsOn(const Caller& caller) const {
  std::map<std::string, double> binding;
  for (const LimitSetting& setting : limitSettings()) {
    if (setting.bindsAll || !caller.scopes.has(Scope::unlimited)) {
      binding[setting.name] = static_cast<double>(limits_.*setting.value);
    }
  }
  return binding;
}

void Gate::run() {
  wakeBy(SteadyClock::now() + kRecheckInterval);
  accounts_.dropIdle(clock_());
  accounts_.interruptStreams(std::bind_front(&Gate::recheck, this));
}

}  // namespace voxelforge::server
