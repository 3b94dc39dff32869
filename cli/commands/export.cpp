#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/export/formats.h"
#include "cli/io/output_file.h"
#include "cli/io/streams.h"

namespace voxelforge::cli {
namespace {

int exportModel(const Arguments& arguments) {
  const std::string path = *arguments.text("--out");
  const std::string extension = extensionOf(path);
  if (extension != ".glb" && extension != ".obj") {
    arguments.refuse("--out", "a name that ends in .glb or .obj");
  }
  const OutputFile out(path);
  const std::unique_ptr<Source> source = openSource(arguments);
  const std::vector<DisplayedTile> tiles = displayedTiles(*source, readArea(arguments, *source));
  if (tiles.empty()) {
    throw Failure(
        "the area is all rock or all air, so there is nothing to export; `voxelforge check` "
        "prints a landmark in each stratum");
  }
  const auto writeModel = extension == ".glb" ? writeGlb : writeObj;
  out.write([&](std::ostream& stream) { writeModel(tiles, stream); });
  std::size_t triangles = 0;
  for (const DisplayedTile& tile : tiles) {
    triangles += tile.indices.size() / 3;
  }
  printNote(fmt::format("{}: {} triangles in {} tiles", path, triangles, tiles.size()));
  return kExitSuccess;
}

}  // namespace

Command exportCommand() {
  return {.name = "export",
          .summary = "Write what a client would draw as a glTF or OBJ model",
          .options = sourceOptions() + areaOptions() + meshingOptions() +
                     Options{{"--out", "FILE", "The .glb or .obj file to write", true}},
          .notes =
              "Give --world or --server, and --camera or --box, in voxels of 25 cm.\n"
              "glTF is in metres with Y up; OBJ is in exact world voxels with Z up.\n\nExample:\n"
              "  voxelforge export --world worlds/demo.json --box -64,-64,-256,64,64,0 "
              "--out terrain.glb",
          .run = exportModel};
}

}  // namespace voxelforge::cli
