#include "cli/commands/commands.h"
#include "cli/submit/submit.h"

namespace voxelforge::cli {

Command editCommand() {
  return {
      .name = "edit",
      .summary = "Submit edits to a server, one JSON line each",
      .options = Options{{"FILE", "", "The edits (- for stdin)", true}} + submitOptions(),
      .notes =
          R"(Edits are applied in order, and each is answered by a line with its "sequence" and "yields",
or an "error". The exit code is 1 if any was refused. An edit with a request_id is applied only
once, however often it is sent.

A brush is in voxels of 25 cm, with z up:
  shape      sphere (centre a), capsule (from a to b) or rounded_box (centre a, half-extents b)
  radius     of the sphere, the capsule or the box's corners
  operation  carve, add_rock, paint (with a material) or density_offset (with a strength)

Example:
  echo '{"brushes": [{"shape": "sphere", "operation": "carve", "a": [56, 32, -66], "radius": 6}]}' |
    voxelforge edit --server 127.0.0.1:50051 -)",
      .run = [](const Arguments& arguments) {
        return submitFile(arguments, *arguments.text("FILE"));
      }};
}

}  // namespace voxelforge::cli
