// Decides who may call.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/access/accounts.h"
#include "server/history/timeline.h"
#include "server/schedule/serial_task.h"

namespace voxelforge::server {

/// Thread-safe. Once woken it runs a few times a second, to end the streams of expired tokens and
/// to drop idle authors. The timeline must last until the pool is stopped.
class Gate final : public SerialTask {
 public:
  /// Gives the time since the Unix epoch, in microseconds.
  using Clock = std::function<std::int64_t()>;

  /// The secrets have passed `checkSecrets`. With none, every caller is an admin.
  Gate(WorkerPool& pool, const Timeline& timeline, std::vector<std::string> secrets = {},
       const Limits& limits = {}, Clock clock = nowMicroseconds);

  /// Replaces the secrets with at least one new secret, and ends the streams whose tokens none of
  /// them signed. Only for a gate that has secrets.
  void setSecrets(std::vector<std::string> secrets);

  /// Who sent this `authorization` header, which may be empty. UNAUTHENTICATED without a valid
  /// token, and PERMISSION_DENIED for a banned author.
  absl::StatusOr<Caller> admit(absl::string_view authorization) const;
  /// Whether `admit` would still let the caller in.
  absl::Status recheck(const Caller& caller) const;

  /// Opens a stream in the caller's account, and interrupts it once `recheck` fails.
  absl::Status openStream(const Caller& caller, Accounts::Interrupt interrupt);
  /// Interrupts the streams of an author that a published entry bans.
  void noteEntry(const core::LogEntry& entry);

  Accounts& accounts() { return accounts_; }
  const Limits& limits() const { return limits_; }
  /// The limits that bind a caller, by the names of their settings.
  std::map<std::string, double> limitsOn(const Caller& caller) const;
  std::int64_t timeMicroseconds() const { return clock_(); }

 private:
  using Secrets = std::shared_ptr<const std::vector<std::string>>;

  Secrets secrets() const;
  void run() override;

  const Timeline& timeline_;
  const Limits limits_;
  const Clock clock_;
  Accounts accounts_;

  mutable std::mutex secretsMutex_;
  Secrets secrets_;
};

}  // namespace voxelforge::server
