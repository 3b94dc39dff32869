#include <fmt/format.h>

#include "VoxelForgeCore/tile.h"
#include "cli/commands/commands.h"
#include "cli/io.h"
#include "cli/world_file.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

void printField(std::string_view label, std::string_view value) {
  print(fmt::format("{:<13}{}\n", label, printable(value)));
}

void printStratum(std::size_t index, const StratumInfo& stratum) {
  print("\n");
  printField(fmt::format("stratum {}", index), stratum.name);
  if (!stratum.archetype.empty()) {
    printField("  archetype", stratum.archetype);
  }
  printField("  z", fmt::format("{} to {}{}", stratum.bottomZ, stratum.topZ,
                                stratum.openSky ? ", open sky" : ""));
  if (stratum.waterZ) {
    printField("  water", fmt::format("below z = {}", *stratum.waterZ));
  }
  printField("  landmark", fmt::format("{:.1f},{:.1f},{:.1f}", stratum.landmark.x,
                                       stratum.landmark.y, stratum.landmark.z));
  printField("  ops", fmt::format("{}", fmt::join(stratum.ops, ", ")));
}

int check(const Arguments& arguments) {
  const ResolvedWorldSnapshot snapshot = loadWorld(arguments, "FILE");
  if (arguments.has("--resolved")) {
    print(snapshot.toJson());
    print(snapshot.toJson().ends_with('\n') ? "" : "\n");
    return kExitSuccess;
  }
  const WorldConfiguration& world = snapshot.configuration();
  std::vector<std::string> materials;
  for (const Material& material : world.palette) {
    materials.push_back(material.name);
  }
  printField("name", world.name);
  printField("seed", std::to_string(world.seed));
  printField("fingerprint", formatHash(snapshot.fingerprint()));
  printField("streaming",
             fmt::format("{} levels, radius {}", world.streaming.lodCount, world.streaming.radius));
  printField("materials", fmt::format("{}", fmt::join(materials, ", ")));
  for (std::size_t index = 0; index < world.strata.size(); ++index) {
    printStratum(index, world.strata[index]);
  }
  return kExitSuccess;
}

}  // namespace

Command checkCommand() {
  return {
      .name = "check",
      .summary = "Validate a world file and print its summary",
      .options = {{.name = "FILE", .help = "The world file (- for stdin)", .required = true},
                  {"--resolved", "", "Print the world with every op and parameter spelt out"},
                  seedOption()},
      .notes =
          "The summary gives the fingerprint, and each stratum's heights and landmark in voxels.\n"
          "A landmark is a place on a floor: aim `render --camera` or a first edit "
          "there.\n\nExample:\n  voxelforge check worlds/demo.json",
      .run = check};
}

}  // namespace voxelforge::cli
