#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/jobs/progress.h"
#include "cli/source/source.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

int tiles(const Arguments& arguments) {
  const std::unique_ptr<Source> source = openSource(arguments);
  const Area area = readArea(arguments, *source);
  const bool offline = arguments.has("--world");
  Progress progress("tiles", area.keys.size());
  source->forEachSummary(area, [&](const TileSummary& tile) {
    const Vec3i& place = tile.key.coordinate;
    const char* skipped = tile.skipped ? R"(,"skipped":true)" : R"(,"skipped":false)";
    progress.hide();
    print(fmt::format(R"({{"lod":{},"x":{},"y":{},"z":{},"triangles":{},"hash":"{}"{}}})"
                      "\n",
                      tile.key.lod, place.x, place.y, place.z, tile.triangleCount,
                      formatHash(tile.hash), offline ? skipped : ""));
    progress.advance();
  });
  return kExitSuccess;
}

}  // namespace

Command tilesCommand() {
  return {.name = "tiles",
          .summary = "Print each tile's triangle count and hash, as JSON lines",
          .options = sourceOptions() + areaOptions() + meshingOptions() +
                     Options{{"--reference", "", "Turn off all culling, caching and grid noise"}},
          .notes =
              "Give --world or --server, and --camera or --box, in voxels of 25 cm.\n\nExample:\n  "
              "voxelforge tiles --world worlds/demo.json --camera 0,0,-40",
          .run = tiles};
}

}  // namespace voxelforge::cli
