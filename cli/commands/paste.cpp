#include "cli/commands/commands.h"
#include "cli/io/input_file.h"
#include "cli/io/streams.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

Vec3d readRotation(const Arguments& arguments) {
  const auto angles = parseNumbers(arguments.text("--rotation").value_or("0,0,0"), 3);
  if (!angles) {
    arguments.refuse("--rotation", "YAW,PITCH,ROLL in degrees");
  }
  return {(*angles)[0], (*angles)[1], (*angles)[2]};
}

int pasteFile(const Arguments& arguments) {
  arguments.onlyWith("--server", {"--retry"});
  const Vec3d rotation = readRotation(arguments);
  const std::optional<std::string> direction =
      arguments.choice("--direction", {"both", "down", "up"});
  InputFile file(*arguments.text("FILE"));
  std::string error;
  const Stamp stamp =
      valueOrFail(Stamp::fromBytes(file.readAll(kMaxStampBytes), error), file.name(), error);

  EditBrush brush = pasteBrush(stamp, *arguments.position("--to"), rotation);
  brush.direction = direction == "down" ? EditBrush::Direction::down
                    : direction == "up" ? EditBrush::Direction::up
                                        : EditBrush::Direction::both;
  const std::string author = arguments.text("--actor").value_or("");
  const EditRequest upload{.author = author, .action = AddAsset{stamp}};
  const EditRequest paste =
      valueOrFail(normalizeRequest({.author = author, .brushes = {brush}}, error), "paste", error);
  if (!arguments.has("--server")) {
    print(formatRequestLine(upload) + "\n" + formatRequestLine(paste) + "\n");
    return kExitSuccess;
  }
  // A token that may not upload can still paste a stamp that the world already has.
  ServerConnection server(arguments);
  return submitRequests(
      arguments, server,
      server.world().access.allows("upload") ? std::vector{upload, paste} : std::vector{paste});
}

}  // namespace

Command pasteCommand() {
  return {
      .name = "paste",
      .summary = "Place a prefab that `copy` saved",
      .options =
          Options{{"FILE", "", "The stamp file (- for stdin)", true},
                  {"--to", "X,Y,Z", "Where its anchor goes", true},
                  {"--rotation", "YAW,PITCH,ROLL", "Turn it about its anchor, in degrees"},
                  {"--direction", "both|down|up",
                   "With down it only digs, and with up it only fills (default: both)"},
                  {"--actor", "NAME", "Record this name as the author (default: the token's)"}} +
          submitOptions(false),
      .notes = R"(It uploads the stamp, which a world stores once, and then pastes it as one edit.
Without --server it prints those two lines, for an edit file.

Example:
  voxelforge paste peak.stamp --to 120,32,-70 --rotation 90,0,0 --server 127.0.0.1:50051)",
      .run = pasteFile};
}

}  // namespace voxelforge::cli
