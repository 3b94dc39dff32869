#include <absl/strings/escaping.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/io/input_file.h"
#include "cli/io/streams.h"
#include "cli/source/source.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

constexpr std::size_t kBatchSize = 4096;
constexpr std::size_t kMaxLineBytes = 4096;

/// The line without its comment. Empty if nothing else is on it.
std::string_view withoutComment(std::string_view line) {
  line = line.substr(0, std::min(line.find('#'), line.find("//")));
  return line.find_first_not_of(" \t") == std::string_view::npos ? std::string_view() : line;
}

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
    if (const std::string_view text = withoutComment(*line); !text.empty()) {
      const auto numbers = parseNumbers(text, 3);
      if (!numbers || !isInWorld({(*numbers)[0], (*numbers)[1], (*numbers)[2]})) {
        answer(*source, positions);
        // Escapes show what looks like a space or a minus sign, and is not.
        throw Failure(fmt::format(
            "stdin:{}: expected `x y z` or `x,y,z`, each within {} of zero, found \"{}\"",
            input.lineNumber(), kCoordinateLimitVoxels, absl::CHexEscape(line->substr(0, 60))));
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
  return {
      .name = "density",
      .summary = "Print the density at each `x y z` line of stdin",
      .options = sourceOptions(),
      .notes =
          "Give --world or --server. Positions are in voxels of 25 cm, with z up. It prints one\n"
          "number for each, which is negative in rock.\n\nExample:\n"
          "  echo 0 0 -40 | voxelforge density --world worlds/demo.json",
      .run = density};
}

}  // namespace voxelforge::cli
