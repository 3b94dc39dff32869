// Decides who may call, and keeps each caller to its share.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/access/call_counts.h"
#include "server/access/caller.h"
#include "server/access/edit_rates.h"
#include "server/access/limits.h"
#include "server/authority/sequencer.h"
#include "server/work/serial_task.h"

namespace voxelforge::server {

/// Thread-safe. Once woken it runs a few times a second, to end the streams of expired tokens and
/// to drop idle authors. The timeline must last until the pool is stopped.
class Gate final : public SerialTask {
 public:
  /// Gives the time since the Unix epoch, in microseconds.
  using Clock = std::function<std::int64_t()>;
  /// Ends a stream. It must not block, and may be called again until the stream has ended.
  using Interrupt = std::function<void(const absl::Status&)>;

  /// The secrets have passed `checkSecrets`. With none, every caller is an admin.
  Gate(WorkerPool& pool, const Timeline& timeline, std::vector<std::string> secrets = {},
       const Limits& limits = {}, Clock clock = nowMicroseconds);

  /// Takes other secrets, of which there is at least one. Streams whose tokens they did not sign
  /// end. Only for a gate that has secrets.
  void setSecrets(std::vector<std::string> secrets);

  /// Who sent this `authorization` header, which may be empty. UNAUTHENTICATED without a valid
  /// token, and PERMISSION_DENIED for a banned author.
  absl::StatusOr<Caller> admit(absl::string_view authorization) const;
  /// Whether `admit` would still let the caller in.
  absl::Status recheck(const Caller& caller) const;

  /// Counts a stream until `closeStream`, and interrupts it once `recheck` fails. The caller's
  /// address is what names the stream. RESOURCE_EXHAUSTED if there are too many.
  absl::Status openStream(const Caller& caller, Interrupt interrupt);
  /// Does nothing if `openStream` refused.
  void closeStream(const Caller& caller);
  /// Interrupts the streams of an author that a published entry bans.
  void noteEntry(const core::LogEntry& entry);

  /// Charges a submission from `checkEdit` to its author, unless its caller is exempt.
  /// RESOURCE_EXHAUSTED if it has to wait.
  absl::Status charge(const Submission& submission);

  CallCounts& calls() { return calls_; }
  const Limits& limits() const { return limits_; }
  std::int64_t timeMicroseconds() const { return clock_(); }

 private:
  using Streams = std::map<const Caller*, Interrupt>;

  using Secrets = std::shared_ptr<const std::vector<std::string>>;

  Secrets secrets() const;
  void run() override;
  /// Needs the lock.
  void interruptRefused(const Streams& streams) const;

  const Timeline& timeline_;
  const Limits limits_;
  const Clock clock_;
  EditRates rates_;
  CallCounts calls_;

  mutable std::mutex secretsMutex_;
  Secrets secrets_;

  std::mutex streamsMutex_;
  /// Only the authors that have some.
  std::map<std::string, Streams> streamsByAuthor_;
  std::int64_t streamCount_ = 0;
};

}  // namespace voxelforge::server
