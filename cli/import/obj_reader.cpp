#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <tiny_obj_loader.h>

#include <cmath>
#include <set>

#include "cli/arguments/command.h"
#include "cli/import/model.h"
#include "cli/io/input_file.h"

namespace voxelforge::cli {
namespace {

/// The library would read a coordinate that is missing or misspelt as 0.
void checkVertices(const std::string& text) {
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    if (!absl::ConsumePrefix(&line, "v ")) {
      continue;
    }
    std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t#"), absl::SkipEmpty());
    words.resize(3);
    for (const absl::string_view word : words) {
      if (double number = 0; !absl::SimpleAtod(word, &number) || !std::isfinite(number)) {
        throw Failure("it is damaged or cut short: the vertex \"" +
                      std::string(line.substr(0, 60)) + "\" is not three numbers");
      }
    }
  }
}

/// The library names only the materials that a material file defines, so this makes one up.
std::string materialFileFor(const std::string& text) {
  std::set<absl::string_view> names;
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&line, "usemtl")) {
      names.insert(line);
    }
  }
  return "newmtl" + absl::StrJoin(names, "\nnewmtl") + "\n";
}

}  // namespace

Model readObj(const std::string& path) {
  std::string text = InputFile(path).readAll(kMaxModelBytes);
  text.replace(0, text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0, "mtllib names\n");
  checkVertices(text);
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(text, materialFileFor(text))) {
    throw Failure("it is damaged: " + std::string(absl::StripAsciiWhitespace(reader.Error())));
  }
  // The library leaves out a face whose vertices are missing, and only warns.
  if (reader.Warning().find("Vertex indices out of bounds") != std::string::npos ||
      reader.Warning().find("invalid vertex index") != std::string::npos) {
    throw Failure("it is damaged or cut short: a face names a vertex that it lacks");
  }
  const std::vector<tinyobj::real_t>& numbers = reader.GetAttrib().vertices;
  Model model{.endsInMidLine = !absl::ascii_isspace(text.back())};
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    for (std::size_t face = 0; face < shape.mesh.material_ids.size(); ++face) {
      std::array<glm::dvec3, 3> corners{};
      for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const auto vertex =
            static_cast<std::size_t>(shape.mesh.indices.at(3 * face + corner).vertex_index);
        if (vertex >= numbers.size() / 3) {
          throw Failure("it is damaged: a face names a vertex that it lacks");
        }
        corners[corner] = {numbers[3 * vertex], numbers[3 * vertex + 1], numbers[3 * vertex + 2]};
      }
      const int material = shape.mesh.material_ids[face];
      model.add(corners, material >= 0 ? reader.GetMaterials()[material].name : std::string());
    }
  }
  return model;
}

}  // namespace voxelforge::cli
