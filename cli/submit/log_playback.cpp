#include "cli/submit/log_playback.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <set>
#include <thread>
#include <utility>

#include "cli/edit_files/log_import.h"
#include "cli/remote/server_connection.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {

using namespace VoxelForgeCore;

namespace {

/// Gives hand-written lines the sequences that they have offline, which their rollbacks refer to.
class LineCounter {
 public:
  void number(LogLine& line) {
    const EditRequest& request = line.request;
    if (!line.sequence && !request.requestId.empty() &&
        !seen_.insert({request.author, request.requestId}).second) {
      line.sequence = kResend;
    } else {
      last_ = line.sequence.value_or(last_ + 1);
      line.sequence = last_;
    }
  }

 private:
  /// A resend takes no place in the file, so it gets a sequence that no rollback can name.
  static constexpr std::uint64_t kResend = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t last_ = 0;
  std::set<server::RequestKey> seen_;
};

/// Recognises a log's revisions, their packed data, and the rollbacks that name nothing else.
class RevisionFinder {
 public:
  /// Takes each line in turn, once it is numbered.
  bool isRevision(const LogLine& line) {
    const auto isFound = [this](const SequenceRange& range) {
      const auto count =
          std::distance(found_.lower_bound(range.first), found_.upper_bound(range.last));
      return std::cmp_greater(count, range.last - range.first);
    };
    const auto* rollback = actionAs<Rollback>(line.request);
    const bool isOne = rollback != nullptr ? std::ranges::all_of(rollback->entries, isFound)
                                           : belongsToRevision(line.request);
    if (isOne) {
      found_.insert(line.sequence.value());
    }
    return isOne;
  }

 private:
  std::set<std::uint64_t> found_;
};

/// Holds each entry back until its recorded time, counted from the first entry's.
class Pacer {
 public:
  explicit Pacer(double speed) : speed_(speed) {}

  void waitFor(std::int64_t timeMicroseconds) {
    if (!firstMicroseconds_) {
      firstMicroseconds_ = static_cast<double>(timeMicroseconds);
      start_ = std::chrono::steady_clock::now();
    }
    const std::chrono::duration<double, std::micro> offset(
        (static_cast<double>(timeMicroseconds) - *firstMicroseconds_) / speed_);
    std::this_thread::sleep_for(offset - (std::chrono::steady_clock::now() - start_));
  }

 private:
  double speed_;
  std::optional<double> firstMicroseconds_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace

int playIntoServer(const Arguments& arguments) {
  std::optional<Pacer> pacer;
  if (const std::optional<double> speed = arguments.number("--speed", 0.001, 1e9)) {
    pacer.emplace(*speed);
  }
  auto beforeEach = [pacer, counter = LineCounter(), revisions = RevisionFinder(),
                     rebase = arguments.has("--rebase"),
                     fingerprint = ServerConnection(arguments).world().identity.fingerprint,
                     mismatch = std::optional<std::string>()](LogLine& line) mutable {
    if (!rebase && !mismatch) {
      mismatch = terrainMismatch(line, fingerprint);
    }
    if (mismatch) {
      throw Failure(*mismatch);
    }
    counter.number(line);
    if (rebase && revisions.isRevision(line)) {
      return false;
    }
    if (pacer && line.timeMicroseconds) {
      pacer->waitFor(*line.timeMicroseconds);
    }
    return true;
  };
  return submitFile(arguments, *arguments.text("LOG"), std::move(beforeEach));
}

}  // namespace voxelforge::cli
