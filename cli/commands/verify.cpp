#include <fmt/format.h>

#include "VoxelForgeCore/tile.h"
#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/jobs/progress.h"
#include "cli/options/store_options.h"
#include "server/history/verification.h"
#include "server/log/first_world.h"

namespace voxelforge::cli {
namespace {

server::ReadingProgress shownAs(const char* label, std::optional<Progress>& progress) {
  return [label, &progress, done = std::uint64_t{0}](std::uint64_t sequence,
                                                     std::uint64_t last) mutable {
    if (done == 0) {
      progress.emplace(label, last);
    }
    progress->advance(sequence - std::exchange(done, sequence));
  };
}

int verify(const Arguments& arguments) {
  const server::StoreLocation location = storeLocation(arguments);
  const std::string name = server::describeStore(location);
  absl::StatusOr<server::StoreSource> source = server::readStore(location);
  check(source.status());
  const absl::StatusOr<VoxelForgeCore::ResolvedWorldSnapshot> first =
      server::firstWorldOf(source, name, std::nullopt);
  check(first.status());

  std::optional<Progress> progress;
  if (arguments.has("--rebuild")) {
    const absl::StatusOr<server::OpenStore> opened = server::openStore(location, *first);
    check(opened.status());
    check(server::locatedAt(
        name, server::rebuildPages(*opened->store, *first, shownAs("entries indexed", progress))));
    source = server::readStore(location);
    check(source.status());
  }
  const absl::StatusOr<server::Verified> verified =
      server::verifyStore(*source, *first, shownAs("entries checked", progress));
  progress.reset();
  check(server::locatedAt(name, verified.status()));
  print(fmt::format(R"({{"world_id":"{}","sequence":{},"paged_sequence":{},"pages":{}}})"
                    "\n",
                    VoxelForgeCore::formatHash(source->world.identity.worldId),
                    verified->head.sequence, verified->pagedSequence, verified->pageCount));
  return kExitSuccess;
}

}  // namespace

Command verifyCommand() {
  return {
      .name = "verify",
      .summary = "Check every entry of a store, and its derived pages against them",
      .options = Options{{"--data", "DIR", "The data directory to check"}} +
                 databaseOptions("The PostgreSQL database to check a world in") +
                 Options{{"--rebuild", "", "First make the derived pages again from the log"}},
      .notes =
          "Give one of --data and --database. Servers may go on running, but --rebuild needs a\n"
          "data directory to itself. It exits with 1 if anything is damaged.\n\n"
          "Example:\n  voxelforge verify --data data",
      .run = verify};
}

}  // namespace voxelforge::cli
