#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "VoxelForgeCore/internal/reference.h"
#include "VoxelForgeCore/snapshot.h"
#include "VoxelForgeCore/tile.h"
#include "cli/commands/commands.h"
#include "cli/import/model.h"
#include "cli/import/orientation.h"
#include "cli/import/voxelize.h"
#include "cli/io/input_file.h"
#include "cli/io/output_file.h"
#include "cli/io/streams.h"
#include "files/world_files.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

Model readModel(const std::string& path) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::canonical(path, error);
  if (error) {
    throw Failure(error.message());
  }
  const std::string extension = extensionOf(path);
  if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
    throw Failure("expected a .gltf, .glb or .obj file");
  }
  // A model reaches only the files under its own directory, as a world file does.
  const files::ReadFile readFile = files::filesUnder(file.parent_path());
  const absl::StatusOr<std::string> bytes = readFile(file.filename(), kMaxModelBytes);
  if (!bytes.ok()) {
    throw Failure(std::string(bytes.status().message()));
  }
  return extension == ".obj" ? readObj(*bytes) : readGltf(*bytes, readFile);
}

/// Converts from the file's units and axes to voxels with z up. A model that Blender exported with
/// Y up gets back the axes that it had in Blender.
void moveToVoxels(Model& model, double metresPerUnit, bool isYUp) {
  for (ModelTriangle& triangle : model.triangles) {
    for (glm::dvec3& corner : triangle.corners) {
      corner = (isYUp ? glm::dvec3(corner.x, -corner.z, corner.y) : corner) *
               (metresPerUnit * 100 / kCentimetresPerVoxel);
    }
  }
}

/// A world may name the very stamp that is being made, so its strata are left unread.
Palette paletteOf(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("--world");
  std::string error;
  return valueOrFail(
      readWorldPalette(path ? InputFile(*path).readAll(kMaxWorldFileBytes) : "{}", error),
      path.value_or(""), error);
}

const Material* materialNamed(const Palette& palette, std::string_view name) {
  const auto found = std::ranges::find_if(palette, [&](const Material& material) {
    return nameDistance(material.name, name) == 0 || std::to_string(material.id) == name;
  });
  return found != palette.end() ? &*found : nullptr;
}

/// The `--material` choices, keyed by the model's name for each material. The key with no name
/// holds the choice for all other materials.
using MaterialChoices = std::map<std::optional<std::string>, const Material*>;

MaterialChoices readMaterialChoices(const Arguments& arguments, const Model& model,
                                    const Palette& palette) {
  MaterialChoices choices;
  for (const std::string& choice : arguments.texts("--material")) {
    const std::size_t equals = choice.rfind('=');
    const bool isNamed = equals != std::string::npos;
    const std::optional<std::string> name =
        isNamed ? std::optional(choice.substr(0, equals)) : std::nullopt;
    const std::string material = choice.substr(isNamed ? equals + 1 : 0);
    if (name && std::ranges::count(model.materials, *name) == 0) {
      throw Failure(fmt::format(R"(it has no material "{}"; it has "{}")", *name,
                                fmt::join(model.materials, R"(", ")")));
    }
    if ((choices[name] = materialNamed(palette, material)) == nullptr) {
      throw Failure(fmt::format(
          R"(--material: the palette has no "{}"; give --world for a world's own materials)",
          material));
    }
  }
  return choices;
}

const Material& chooseMaterial(const std::string& name, const MaterialChoices& choices,
                               const Palette& palette) {
  if (choices.contains(name)) {
    return *choices.at(name);
  }
  // Blender numbers a name that is taken, as in "Slate.001".
  static const std::regex kNumbering(R"(\.\d{3}$)");
  if (const Material* namesake = materialNamed(palette, std::regex_replace(name, kNumbering, ""))) {
    return *namesake;
  }
  return choices.contains(std::nullopt) ? *choices.at(std::nullopt) : palette.front();
}

int importModel(const Arguments& arguments) {
  const std::string path = *arguments.text("MESH");
  const double metresPerUnit = arguments.number("--scale", 1e-6, 1e6).value_or(1);
  const bool isYUp = arguments.choice("--up", {"y", "z"}).value_or("y") == "y";
  const OutputFile out(*arguments.text("--out"));
  const Palette palette = paletteOf(arguments);

  nlohmann::ordered_json materials;
  std::size_t openEdgeCount = 0;
  Stamp stamp;
  try {
    Model model = readModel(path);
    const MaterialChoices choices = readMaterialChoices(arguments, model, palette);
    std::vector<std::uint8_t> materialIds;
    for (const std::string& name : model.materials) {
      const Material& material = chooseMaterial(name, choices, palette);
      materialIds.push_back(material.id);
      materials[name] = material.name;
    }
    moveToVoxels(model, metresPerUnit, isYUp);
    openEdgeCount = orientConsistently(model.triangles);
    if (openEdgeCount > 0 && model.endsInMidLine) {
      throw Failure("it seems cut short, as it has holes and no line end after its last line");
    }
    stamp = voxelize(std::move(model.triangles), materialIds);
  } catch (const Failure& failure) {
    throw Failure(path + ": " + failure.what());
  }
  out.write([&](std::ostream& stream) { stream << stamp.bytes(); });
  if (openEdgeCount > 0) {
    printNote(fmt::format("{} is open along {} edges, and the stamp closes its holes", path,
                          openEdgeCount));
  }
  const Vec3i counts = stamp.counts();
  const nlohmann::ordered_json summary{{"asset", formatHash(stamp.hash())},
                                       {"samples", {counts.x, counts.y, counts.z}},
                                       {"materials", materials},
                                       {"bytes", stamp.bytes().size()}};
  print(summary.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  return kExitSuccess;
}

}  // namespace

Command importCommand() {
  return {
      .name = "import",
      .summary = "Turn a glTF or OBJ model into a stamp",
      .options = {{.name = "MESH", .help = "A .gltf, .glb or .obj file", .required = true},
                  {"--out", "FILE", "The stamp file to write", true},
                  {"--scale", "N", "Metres in one of the model's units (default: 1)"},
                  {"--up", "y|z", "The model's upward axis (default: y)"},
                  {.name = "--material",
                   .value = "[NAME=]MATERIAL",
                   .help = "What one of the model's materials becomes, or else all the rest",
                   .repeatable = true},
                  {"--world", "FILE", "Take the materials from this world's palette"}},
      .notes =
          R"(A material that is named like one of the palette's becomes that, and any other becomes
stone. The anchor is the middle of the model's base. Place the stamp with `paste`, or with a
`stamp` op in a world file.

Example:
  voxelforge import worlds/island/temple.obj --material Roof=slate --out temple.stamp)",
      .run = importModel};
}

}  // namespace voxelforge::cli
