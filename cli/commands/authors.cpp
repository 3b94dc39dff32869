#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/io/json_text.h"
#include "cli/io/streams.h"
#include "cli/options/filter.h"
#include "cli/remote/server_connection.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

constexpr std::int64_t kMaxSummarizedEntries = 50'000;

void printAuthorsContaining(const std::string& text, const ServerConnection& server) {
  for (std::optional<std::string> after = ""; after;) {
    const client::AuthorPage page = server.valueOf(server.calls().listAuthors(text, *after));
    for (const std::string& author : page.authors) {
      print("{\"author\":" + quoteJson(author) + "}\n");
    }
    after = page.next;
  }
}

void printBusiestAuthors(const client::EditSummary& summary) {
  for (const client::AuthorActivity& each : summary.authors) {
    print(fmt::format(R"({{"author":{},"edits":{},"dug":{},"added":{},"last":"{}"}})",
                      quoteJson(each.author), each.editCount, each.dug, each.added,
                      formatTime(each.lastMicroseconds)) +
          "\n");
  }
  flushOutput();
  if (summary.authorCount > summary.authors.size()) {
    printNote(fmt::format("these are the busiest of {} authors", summary.authorCount));
  }
  if (summary.more) {
    printNote(fmt::format("only the newest {} edits are counted", summary.editCount));
  }
}

int runAuthors(const Arguments& arguments) {
  const EditFilter filter = readFilter(arguments);
  const std::int64_t limit = arguments.integer("--limit", 1, kMaxSummarizedEntries).value_or(0);
  const std::optional<std::string> text = arguments.text("--containing");
  if (text && (limit != 0 || filter != EditFilter())) {
    throw UsageError("--containing goes with neither a filter nor --limit");
  }
  const ServerConnection server(arguments);
  if (text) {
    printAuthorsContaining(*text, server);
  } else {
    printBusiestAuthors(
        server.valueOf(server.calls().summarizeEdits(filter, static_cast<std::uint32_t>(limit))));
  }
  return kExitSuccess;
}

}  // namespace

Command authorsCommand() {
  return {
      .name = "authors",
      .summary = "Print the busiest authors, or find a name by a part of it",
      .options = filterOptions() +
                 Options{{"--limit", "N", "Read the newest N entries that match (default: 10000)"},
                         {"--containing", "TEXT", "Print every name in the log that holds this"}} +
                 connectionOptions(true),
      .notes = R"(Edits that are rolled back are not counted.

Example:
  voxelforge authors --since 1h --server 127.0.0.1:50051)",
      .run = runAuthors};
}

}  // namespace voxelforge::cli
