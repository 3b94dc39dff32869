// What each author is using, held against the limits.
#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "server/access/caller.h"
#include "server/access/limits.h"

namespace voxelforge::server {

struct EditCost {
  double brushes{};
  double voxels{};
};

/// One account for each author: a token bucket for each edit rate, and its calls, streams and view
/// memory. What is past a limit gets RESOURCE_EXHAUSTED and is not counted. Callers with the scope
/// `unlimited` are counted, and not refused. Thread-safe.
class Accounts {
 public:
  /// Ends a stream. It must not block, and may be called again until the stream has ended.
  using Interrupt = std::function<void(const absl::Status&)>;
  using Check = std::function<absl::Status(const Caller&)>;

  /// A bucket's capacity is this many seconds of its rate.
  static constexpr double kBurstSeconds = 5;

  explicit Accounts(const Limits& limits) : limits_(limits) {}

  /// An edit passes unless a bucket is empty, so even one that is larger than a bucket gets its
  /// turn. A refusal gives the time to wait.
  absl::Status spend(const std::string& author, const EditCost& cost, std::int64_t nowMicroseconds);

  /// Takes a cost that was known only afterwards. It is never refused, and delays later edits.
  void spendAfterwards(const std::string& author, const EditCost& cost,
                       std::int64_t nowMicroseconds);

  /// Counts an unanswered call; a large request counts as several. UNAVAILABLE if the server is
  /// overloaded.
  absl::Status enterCall(const Caller& caller, std::size_t requestBytes);
  /// Undoes an `enterCall` that succeeded.
  void leaveCall(const Caller& caller, std::size_t requestBytes);

  /// Counts a stream until `closeStream`. The address of the `caller` object identifies the stream.
  absl::Status openStream(const Caller& caller, Interrupt interrupt);
  /// Sets the memory of an open stream's view. INVALID_ARGUMENT if it could never fit.
  absl::Status resizeView(const Caller& caller, std::int64_t bytes);
  /// Does nothing if `openStream` refused.
  void closeStream(const Caller& caller);
  /// Interrupts the streams that fail a check: those of one author, or of all.
  void interruptStreams(const Check& check, const std::optional<std::string>& author = {});

  /// Drops the accounts that hold nothing and whose buckets are full, which changes no answer.
  void dropIdle(std::int64_t nowMicroseconds);
  std::size_t size() const;
  /// The unanswered calls of all accounts, as `enterCall` counts them.
  std::int64_t callCount() const;

 private:
  struct Stream {
    Interrupt interrupt;
    std::int64_t viewBytes{};
  };

  struct Account {
    void refill(std::int64_t nowMicroseconds);
    void take(const EditCost& cost, const Limits& limits);

    // The time that each bucket needs to fill.
    double brushSeconds{};
    double voxelSeconds{};
    std::int64_t refilledMicroseconds{};

    std::int64_t callCount{};
    std::map<const Caller*, Stream> streams;
    std::int64_t viewBytes{};
  };

  const Limits limits_;

  mutable std::mutex mutex_;
  std::map<std::string, Account> accounts_;
  std::int64_t callCount_ = 0;
  std::int64_t streamCount_ = 0;
  std::int64_t viewBytes_ = 0;
};

}  // namespace voxelforge::server
