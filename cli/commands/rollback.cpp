#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/options/filter.h"
#include "cli/remote/author_check.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

/// Finds every matching entry in one state of the log, with as many calls as that takes.
std::vector<client::RollbackPreview> findEntries(const ServerConnection& server,
                                                 const EditFilter& filter) {
  const std::uint64_t head = server.world().head.sequence;
  if (!filter.sequences.empty() && filter.sequences.back().first > head) {
    throw Failure(fmt::format("--sequence {}: the log ends at sequence {}",
                              filter.sequences.back().first, head));
  }
  std::vector<client::RollbackPreview> parts{
      server.valueOf(server.calls().previewRollback(filter))};
  while (parts.back().more) {
    parts.push_back(server.valueOf(server.calls().previewRollback(
        filter, {.atSequence = parts.back().sequence}, parts.back().entries.back().last)));
  }
  return parts;
}

int rollBack(const Arguments& arguments) {
  const EditFilter filter = readFilter(arguments);
  if (filter == EditFilter()) {
    throw UsageError("say what to roll back, with --author, --since, --until, --box or --sequence");
  }
  const bool isDryRun = arguments.has("--dry-run");
  ServerConnection server(arguments);
  noteUnknownAuthors(server, filter.authors);
  const std::vector<client::RollbackPreview> parts = findEntries(server, filter);
  if (parts.front().entries.empty()) {
    printNote("no active entry matches, so there is nothing to roll back");
    if (!filter.sequences.empty()) {
      printNote("routes, claims and bans cannot be rolled back; remove them instead");
      printNote(
          "to undo a revision, give --sequence only its own number, the last that `revise` "
          "printed");
    }
    return kExitSuccess;
  }

  std::vector<EditRequest> requests;
  std::uint64_t count = 0;
  std::uint64_t restoredCount = 0;
  for (const client::RollbackPreview& part : parts) {
    requests.push_back(
        makeRequest(arguments, Rollback{part.entries, arguments.text("--reason").value_or("")}));
    count += countSequences(part.entries);
    restoredCount += part.restoredCount;
    if (isDryRun) {
      print(formatRequestLine(requests.back(), part.yields, part.collapseYields) + "\n");
    }
  }
  flushOutput();
  printNote(fmt::format("{} {} {}, between sequences {} and {}",
                        isDryRun ? "would roll back" : "rolling back", count,
                        count == 1 ? "entry" : "entries", parts.front().entries.front().first,
                        parts.back().entries.back().last));
  if (restoredCount > 0) {
    printNote(fmt::format("that brings back {} {}", restoredCount,
                          restoredCount == 1 ? "edit" : "edits"));
  }
  return isDryRun ? kExitSuccess : submitRequests(arguments, server, std::move(requests));
}

}  // namespace

Command rollbackCommand() {
  return {
      .name = "rollback",
      .summary = "Take edits out of the world, exactly as if they had never been made",
      .options = filterOptions() +
                 Options{{"--reason", "TEXT", "Why, for the log; it can never be erased"},
                         {"--dry-run", "", "Print the rollback for `edit`, and change nothing"}} +
                 actionOptions(),
      .notes = R"(An entry must match every filter that is given, and at least one is needed.
`log` takes the same filters, and shows the entries themselves.

Below are a preview, applying it, and undoing the rollback that got sequence 42.

Examples:
  voxelforge rollback --server 127.0.0.1:50051 --author mallory --since 2h --dry-run > plan.jsonl
  voxelforge edit --server 127.0.0.1:50051 plan.jsonl
  voxelforge rollback --server 127.0.0.1:50051 --sequence 42)",
      .run = rollBack};
}

}  // namespace voxelforge::cli
