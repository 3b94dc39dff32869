#include <chrono>

#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/remote/author_check.h"
#include "cli/remote/server_connection.h"

namespace voxelforge::cli {
namespace {

/// The store is searched and may be rewritten, which on a long log outlasts any other call.
constexpr std::chrono::hours kForgetTimeout{1};

int forget(const Arguments& arguments) {
  const ServerConnection server(arguments);
  client::ConnectionOptions patient = server.options();
  patient.callTimeout = kForgetTimeout;
  printNote("searching " + std::to_string(server.world().head.sequence) + " entries");
  const std::uint64_t count =
      server.valueOf(client::connect(patient)->forgetAuthor(*arguments.text("AUTHOR")));
  print("{\"entries\":" + std::to_string(count) + "}\n");
  if (count == 0) {
    printNote("the log does not hold that name");
    noteUnknownAuthors(server, {*arguments.text("AUTHOR")});
  } else {
    printNote("the name is erased, and any ban on it stays in force");
  }
  return kExitSuccess;
}

}  // namespace

Command forgetCommand() {
  return {
      .name = "forget",
      .summary = "Erase an author's name and metadata from a world, for good",
      .options = Options{{"AUTHOR", "", "The name to erase", true}} + connectionOptions(true),
      .notes =
          R"(The terrain stays as it is. The name also leaves every claim. A ban on it stays in force.
Roll back the author's edits first if you want them gone.

Example:
  voxelforge forget ann --server 127.0.0.1:50051)",
      .run = forget};
}

}  // namespace voxelforge::cli
