#include "cli/commands/commands.h"
#include "cli/options/store_options.h"

namespace voxelforge::cli {
namespace {

int restore(const Arguments& arguments) {
  const server::RestoreAs identity =
      arguments.has("--new-world") ? server::RestoreAs::newWorld : server::RestoreAs::sameWorld;
  return runCopy(std::bind_front(server::restore, *arguments.text("BACKUP"),
                                 storeLocation(arguments), identity));
}

}  // namespace

Command restoreCommand() {
  return {
      .name = "restore",
      .summary = "Make a store from a backup",
      .options = Options{{.name = "BACKUP", .help = "A file from `backup`", .required = true},
                         {"--new-world", "", "Give the copy an id, and so tokens, of its own"},
                         {"--data", "DIR", "Make the store in this directory"}} +
                 databaseOptions("Make the store in this PostgreSQL database"),
      .notes =
          "Give one of --data and --database. A place that holds a world is refused.\n"
          "Without --new-world it keeps its id, so stop its old servers before you serve it.\n\n"
          "Examples:\n  voxelforge restore monday.sqlite --data restored\n"
          "  voxelforge restore monday.sqlite --database postgresql://game@db1/worlds",
      .run = restore};
}

}  // namespace voxelforge::cli
