#include "VoxelForgeCore/internal/reference.h"
#include "cli/commands/commands.h"
#include "cli/io/streams.h"

namespace voxelforge::cli {

Command schemaCommand() {
  return {
      .name = "schema",
      .summary = "Print the JSON Schema of a world file",
      .options = {{"--markdown", "", "Print the reference of presets, materials and ops instead"}},
      .notes =
          "An editor completes a world file whose \"$schema\" names the schema.\n\nExample:\n  "
          "voxelforge schema > world.schema.json",
      .run = [](const Arguments& arguments) {
        print(arguments.has("--markdown") ? VoxelForgeCore::opReference()
                                          : VoxelForgeCore::worldSchema());
        return kExitSuccess;
      }};
}

}  // namespace voxelforge::cli
