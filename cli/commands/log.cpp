#include <algorithm>
#include <limits>
#include <thread>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/jobs/progress.h"
#include "cli/options/filter.h"
#include "cli/options/store_options.h"
#include "cli/remote/retry.h"
#include "cli/remote/server_connection.h"
#include "server/history/entry_match.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

constexpr std::int64_t kMaxSequence = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t kLargestPage = 1000;

struct Selection {
  explicit Selection(const Arguments& arguments)
      : filter(readFilter(arguments)),
        from(arguments.integer("--from", 0, kMaxSequence).value_or(0)),
        limit(arguments.integer("--limit", 1, kMaxSequence).value_or(kMaxSequence)),
        rollbacksOf(arguments.integer("--rollbacks-of", 1, kMaxSequence).value_or(0)),
        newestFirst(arguments.has("--newest-first")),
        follow(arguments.has("--follow")) {
    if (follow && (newestFirst || arguments.has("--limit"))) {
      throw UsageError("--follow goes with neither --newest-first nor --limit");
    }
  }

  /// Whether the selection leaves no gaps in the log, so that each entry can be checked against the
  /// one before it.
  bool isUnbroken() const {
    return filter == EditFilter() && rollbacksOf == 0 && !newestFirst && limit == kMaxSequence;
  }

  EditFilter filter;
  std::uint64_t from;
  std::uint64_t limit;
  std::uint64_t rollbacksOf;
  bool newestFirst;
  bool follow;
};

/// Prints a log across any number of connections. An unbroken selection is streamed. Any other is
/// listed from the server's indexes up to the log's head, and then followed through the filter.
class LogPrinter {
 public:
  LogPrinter(const client::WorldInfo& world, Selection selection)
      : identity_(world.identity),
        selection_(std::move(selection)),
        last_(selection_.follow ? kMaxSequence : world.head.sequence),
        listedUpTo_(selection_.newestFirst || selection_.from == 0 ? 0 : selection_.from - 1) {
    if (!selection_.isUnbroken() || selection_.from > world.head.sequence) {
      position_ = world.head;
    } else if (selection_.from <= 1) {
      position_ = logStart(identity_);
    } else {
      position_ = selection_.from - 1;
    }
  }

  /// OK once the last entry is printed.
  absl::Status printFrom(client::Connection& connection) {
    if (!selection_.isUnbroken()) {
      if (absl::Status status = listUpTo(std::get<LogCursor>(position_).sequence, connection);
          !status.ok() || !selection_.follow) {
        return status;
      }
    }
    const auto log = connection.watchMatchingEdits(position_, selection_.filter);
    while (const std::optional<client::LogBatch> batch = log->read()) {
      if (std::exchange(isWaiting_, false)) {
        printNote("the server is back");
      }
      for (const LogEntry& entry : batch->entries) {
        if (!selection_.isUnbroken()) {
          passMatch(entry);
        } else if (entry.sequence <= last_) {
          passEntry(entry);
        }
      }
      if (!selection_.isUnbroken() && batch->passed) {
        position_ = *batch->passed;
      }
      const auto* cursor = std::get_if<LogCursor>(&position_);
      flushOutput();
      if (cursor != nullptr && cursor->sequence == last_) {
        return absl::OkStatus();
      }
    }
    absl::Status status = log->finish();
    status.Update(absl::UnavailableError("it ended the stream"));
    return status;
  }

  void waitForServer(const std::string& cause) {
    if (!std::exchange(isWaiting_, true)) {
      printNote(cause + "; waiting for it");
    }
    std::this_thread::sleep_for(kRetryDelay);
  }

 private:
  void printEntry(const LogEntry& entry) {
    progress_.hide();
    print(formatLogLine(entry, identity_) + "\n");
    if (!selection_.follow) {
      progress_.advance();
    }
  }

  void passEntry(const LogEntry& entry) {
    std::string error;
    if (const auto* previous = std::get_if<LogCursor>(&position_);
        previous != nullptr && !verifyEntry(*previous, entry, error)) {
      throw Failure("the server's log does not verify: " + error);
    }
    position_ = LogCursor{entry.sequence, entry.chain};
    if (entry.sequence >= selection_.from) {
      printEntry(entry);
    }
  }

  void passMatch(const LogEntry& entry) {
    const auto* rollback = actionAs<Rollback>(entry.request);
    if (entry.sequence > listedUpTo_ &&
        (selection_.rollbacksOf == 0 ||
         (rollback != nullptr && holdsSequence(rollback->entries, selection_.rollbacksOf)))) {
      printEntry(entry);
      listedUpTo_ = entry.sequence;
    }
  }

  /// The listing may go past `end`, since stopping there would need the scope to read the past.
  absl::Status listUpTo(std::uint64_t end, client::Connection& connection) {
    for (bool more = true; more && printedCount_ < selection_.limit;) {
      const absl::StatusOr<client::HistoryPage> page = connection.listEdits(
          {.filter = selection_.filter,
           .newestFirst = selection_.newestFirst,
           .pageSize =
               static_cast<std::uint32_t>(std::min(selection_.limit - printedCount_, kLargestPage)),
           .resume = listedUpTo_,
           .rollbacksOf = selection_.rollbacksOf},
          {.minSequence = end});
      if (!page.ok()) {
        return page.status();
      }
      for (const LogEntry& entry : page->entries) {
        if (entry.sequence < selection_.from) {
          return absl::OkStatus();
        }
        printEntry(entry);
        listedUpTo_ = entry.sequence;
      }
      printedCount_ += page->entries.size();
      listedUpTo_ = page->next.value_or(std::max(end, listedUpTo_));
      more = page->next.has_value();
    }
    return absl::OkStatus();
  }

  WorldIdentity identity_;
  Selection selection_;
  std::uint64_t last_;
  std::uint64_t listedUpTo_;
  std::uint64_t printedCount_ = 0;
  client::LogStart position_;
  bool isWaiting_ = false;
  Progress progress_{"entries", 0};
};

/// Reads a page at a time, and tries the filter on every entry.
void printStoredLog(const server::StoreLocation& location, const Selection& selection) {
  const absl::StatusOr<server::StoreSource> source = server::readStore(location);
  check(source.status());
  check(server::checkFilter(selection.filter));
  const std::uint64_t last = source->head.sequence;
  const std::uint64_t count = last - std::min(last, std::max<std::uint64_t>(selection.from, 1) - 1);
  Progress progress("entries", count);
  for (std::uint64_t passed = 0, left = selection.limit; passed < count && left > 0;) {
    std::vector<std::uint64_t> wanted;
    for (std::uint64_t step = passed; step < std::min(count, passed + kLargestPage); ++step) {
      wanted.push_back(selection.newestFirst ? last - step : last - count + 1 + step);
    }
    const absl::StatusOr<server::LogPage> page = source->readEach(wanted);
    check(server::locatedAt(server::describeStore(location), page.status()));
    progress.hide();
    for (const server::SharedEntry& entry : page->entries()) {
      if (left > 0 && server::matches(selection.filter, *entry)) {
        print(formatLogLine(*entry, source->world.identity) + "\n");
        --left;
      }
    }
    passed += page->entries().size();
    progress.advance(page->entries().size());
  }
}

int printLog(const Arguments& arguments) {
  const std::string source = arguments.exactlyOne({"--server", "--data", "--database"});
  arguments.onlyWith("--server", {"--follow", "--rollbacks-of"});
  arguments.onlyWith("--database", {"--schema", "--database-timeout"});
  const Selection selection(arguments);
  if (source != "--server") {
    printStoredLog(storeLocation(arguments), selection);
    return kExitSuccess;
  }
  ServerConnection server(arguments);
  LogPrinter printer(server.world(), selection);
  absl::Status status = printer.printFrom(server.calls());
  while (selection.follow && isRetryable(status)) {
    printer.waitForServer(server.describe(status));
    status = server.reconnect();
    if (status.ok()) {
      status = printer.printFrom(server.calls());
    }
  }
  if (!status.ok()) {
    throw Failure(server.describe(status));
  }
  return kExitSuccess;
}

}  // namespace

Command logCommand() {
  return {
      .name = "log",
      .summary = "Print a world's edit log, in the form that --edits and replay read",
      .options =
          Options{
              {"--from", "SEQUENCE", "Leave out the entries before this one"},
              {"--follow", "", "Go on printing new entries, also after a restart of the server"},
              {"--newest-first", "", "Print the entries backwards"},
              {"--limit", "N", "Stop after this many entries"},
              {"--rollbacks-of", "SEQUENCE", "Only the active rollbacks that name this entry"}} +
          filterOptions() + connectionOptions(false) +
          Options{{"--data", "DIR", "Read this data directory, and no server"}} +
          databaseOptions("The same, for this PostgreSQL database"),
      .notes =
          "An entry must match every filter that is given. A TIME is a date, a date and time\n"
          "(in UTC unless it has an offset), or a duration before now. A box is in "
          "voxels.\n\nExample:\n  voxelforge log --server 127.0.0.1:50051 > edits.jsonl",
      .run = printLog};
}

}  // namespace voxelforge::cli
