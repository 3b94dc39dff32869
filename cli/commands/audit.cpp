#include "cli/audit/audit_report.h"
#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/source/source.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

int audit(const Arguments& arguments) {
  AuditReport report(arguments, [](const std::string& line) {
    print(line + "\n");
    flushOutput();
  });
  const std::unique_ptr<Source> source = openSource(arguments);
  for (const RouteAudit& route : source->auditRoutes()) {
    report.addRoute(route);
  }
  const ResolvedWorldSnapshot snapshot = source->snapshot();
  if (const WorldAssemblyManifest* manifest = snapshot.worldAssembly()) {
    for (std::size_t index = 0; index < manifest->plan.strata.size(); ++index) {
      report.addField(Heightfield2D(*manifest, index));
    }
  }
  int number = 0;
  for (const FloatingIslandManifestV1& cluster : snapshot.islandClusters()) {
    report.addField("island cluster " + std::to_string(++number), FloatingIslandFieldV1(cluster));
  }
  if (report.audits() == 0) {
    printNote("The world has no routes or manifests to audit.");
  }
  report.requirePassed();
  return kExitSuccess;
}

}  // namespace

Command auditCommand() {
  return {
      .name = "audit",
      .summary = "Run every audit that applies to a world, and exit with 1 if one fails",
      .options = sourceOptions() + Options{threadsOption(), minimumDepthOption()},
      .notes =
          "Give --world or --server. The routes of the world file and the log are swept through\n"
          "the terrain as edited. It prints a `pass` or `FAIL` line for each audit.\n\nExample:\n"
          "  voxelforge audit --world worlds/island_cluster.json",
      .run = audit};
}

}  // namespace voxelforge::cli
