#include <fmt/format.h>

#include "VoxelForgeCore/edit_log.h"
#include "cli/commands/commands.h"
#include "cli/io.h"
#include "cli/source.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

constexpr std::size_t kBatchSize = 4096;
constexpr std::size_t kMaxLineBytes = 4096;

void answer(Source& source, std::vector<Vec3d>& positions) {
  if (positions.empty()) {
    return;
  }
  for (const float density : source.densitiesAt(positions)) {
    print(fmt::format("{}\n", density));
  }
  flushOutput();
  positions.clear();
}

int density(const Arguments& arguments) {
  if (arguments.text("--edits") == "-" || arguments.text("--world") == "-") {
    throw UsageError("stdin holds the positions, so --world and --edits must name files");
  }
  const std::unique_ptr<Source> source = openSource(arguments);
  InputFile input("-");
  std::vector<Vec3d> positions;
  while (const std::optional<std::string> line = input.readLine(kMaxLineBytes)) {
    if (!isBlankLine(*line)) {
      const auto numbers = parseNumbers(*line, 3);
      if (!numbers || !isInWorld({(*numbers)[0], (*numbers)[1], (*numbers)[2]})) {
        answer(*source, positions);
        throw Failure(
            fmt::format("stdin:{}: expected `x y z`, each within {} of zero, found \"{:.60}\"",
                        input.lineNumber(), kCoordinateLimitVoxels, printable(*line)));
      }
      positions.push_back({(*numbers)[0], (*numbers)[1], (*numbers)[2]});
    }
    // A caller that waits for each answer before it asks again must not be kept waiting.
    if (positions.size() == kBatchSize || !input.hasLineReady()) {
      answer(*source, positions);
    }
  }
  answer(*source, positions);
  return kExitSuccess;
}

}  // namespace

Command densityCommand() {
  return {.name = "density",
          .summary = "Print the density at each `x y z` line of stdin",
          .options = sourceOptions(),
          .notes =
              "Positions are in voxels. Negative density is solid.\n\nExample:\n"
              "  echo 0 0 -40 | voxelforge density --world worlds/demo.json",
          .run = density};
}

}  // namespace voxelforge::cli
