#include <algorithm>

#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/options/world_file.h"
#include "cli/revise/dry_run.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

int submitPlan(const Arguments& arguments, ServerConnection& server, const RevisionPlan& plan) {
  const EditRequest revision = makeRequest(arguments, plan.revision);
  std::vector<EditRequest> uploads;
  uploads.reserve(plan.assets.size());
  for (const AddAsset& addition : plan.assets) {
    uploads.push_back(makeRequest(arguments, addition));
  }
  // With the assets published first, the server compiles the world without holding up edits.
  const int outcome = submitRequests(arguments, server, std::move(uploads));
  return outcome == kExitSuccess ? submitRequests(arguments, server, {revision}) : outcome;
}

int revise(const Arguments& arguments) {
  const ResolvedWorldSnapshot next = loadWorld(arguments, "FILE");
  ServerConnection server(arguments);
  const client::WorldInfo& world = server.world();
  if (std::ranges::count(world.features, "entry.revision") == 0) {
    throw Failure(fmt::format("the server is release {}, which has no revisions",
                              printable(world.serverVersion)));
  }
  const ResolvedWorldSnapshot served =
      server.valueOf(server.calls().snapshotAt(world.head.sequence));
  if (served.toJson() == next.toJson()) {
    printNote("the server already has this world, so there is nothing to revise");
    return kExitSuccess;
  }
  if (served.configuration().seed != next.configuration().seed) {
    printNote(fmt::format("the seed changes from {} to {}; to keep it, give --seed {}",
                          served.configuration().seed, next.configuration().seed,
                          served.configuration().seed));
  }
  std::string error;
  const RevisionPlan plan =
      valueOrFail(planRevision(served, next, arguments.text("--reason").value_or(""), error),
                  *arguments.text("FILE"), error);
  if (!arguments.has("--dry-run")) {
    return submitPlan(arguments, server, plan);
  }
  reportRevision(server, plan);
  return kExitSuccess;
}

}  // namespace

Command reviseCommand() {
  return {
      .name = "revise",
      .summary = "Put a changed world file under the edits of a served world",
      .options =
          Options{{"FILE", "", "The changed world file", true},
                  seedOption(),
                  {"--reason", "TEXT", "Why, for the log; it can never be erased"},
                  {"--dry-run", "",
                   "List the edits, claims and routes on changed terrain, and change nothing"}} +
          actionOptions(),
      .notes = R"(Players stay connected, keep their edits, and are sent the tiles that change.
It prints a line for each asset that it uploads, and last the revision's own.
`rollback --sequence` with that line's sequence undoes the revision.

Examples:
  voxelforge revise island.json --server 127.0.0.1:50051 --dry-run
  voxelforge revise island.json --server 127.0.0.1:50051 --reason "More gold")",
      .run = revise};
}

}  // namespace voxelforge::cli
