#include "cli/commands/commands.h"
#include "cli/options/store_options.h"

namespace voxelforge::cli {
namespace {

int backUp(const Arguments& arguments) {
  const std::string file = *arguments.text("--out");
  if (file.empty() || file == "-" || file.ends_with('/')) {
    arguments.refuse("--out", "the name of a new file");
  }
  return runCopy(std::bind_front(server::backUp, storeLocation(arguments), file));
}

}  // namespace

Command backupCommand() {
  return {.name = "backup",
          .summary = "Copy a store into a file, while it is being served",
          .options = Options{{"--data", "DIR", "The data directory to copy"}} +
                     databaseOptions("The PostgreSQL database to copy a world from") +
                     Options{{.name = "--out",
                              .value = "FILE",
                              .help = "The backup, which must not exist yet",
                              .required = true}},
          .notes =
              "Give one of --data and --database. The file appears only once it is complete.\n"
              "`restore` puts it into either kind of store. PGPASSWORD gives a password.\n\n"
              "Examples:\n  voxelforge backup --data data --out monday.sqlite\n"
              "  voxelforge backup --database postgresql://game@db1/worlds --out monday.sqlite",
          .run = backUp};
}

}  // namespace voxelforge::cli
