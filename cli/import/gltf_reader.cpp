#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <tiny_gltf.h>

#include <cstring>
#include <filesystem>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <span>

#include "cli/arguments/command.h"
#include "cli/import/model.h"
#include "files/world_files.h"

namespace voxelforge::cli {
namespace {

[[noreturn]] void failDamaged(std::string_view cause) {
  throw Failure(fmt::format("it is damaged or cut short: {}", cause));
}

template <typename T>
const T& itemOf(const std::vector<T>& list, int index) {
  if (index < 0 || index >= std::ssize(list)) {
    failDamaged("it names a part that it lacks");
  }
  return list[index];
}

/// A model reaches only the files under its own directory, as a world file does.
bool readBeside(std::vector<unsigned char>* into, std::string* error, const std::string& path,
                void* readFile) {
  const absl::StatusOr<std::string> bytes =
      (*static_cast<files::ReadFile*>(readFile))(path, kMaxModelBytes);
  if (!bytes.ok()) {
    *error += std::string(bytes.status().message());
    return false;
  }
  into->assign(bytes->begin(), bytes->end());
  return true;
}

/// These change the geometry. Other extensions are about looks, which a stamp does not keep.
void checkExtensions(const std::vector<std::string>& required) {
  for (const std::string& extension : required) {
    if (extension.ends_with("_compression") || extension == "KHR_mesh_quantization" ||
        extension == "EXT_mesh_gpu_instancing") {
      throw Failure(fmt::format("it uses {}: export it without that", extension));
    }
  }
}

tinygltf::Model parseGltf(const std::filesystem::path& path) {
  const std::filesystem::path file = std::filesystem::canonical(path);
  files::ReadFile readFile = files::filesUnder(file.parent_path());
  const absl::StatusOr<std::string> bytes = readFile(file.filename(), kMaxModelBytes);
  if (!bytes.ok()) {
    throw Failure(std::string(bytes.status().message()));
  }
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  loader.SetFsCallbacks({[](const std::string&, void*) { return true; },
                         [](const std::string& name, void*) { return name; }, readBeside, nullptr,
                         &readFile});
  tinygltf::Model gltf;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes->size());
  const bool isLoaded =
      bytes->starts_with("glTF")
          ? loader.LoadBinaryFromMemory(&gltf, &error, &warning,
                                        reinterpret_cast<const unsigned char*>(bytes->data()), size)
          : loader.LoadASCIIFromString(&gltf, &error, &warning, bytes->data(), size, "");
  checkExtensions(gltf.extensionsUsed);
  if (!isLoaded) {
    failDamaged(std::string(absl::StripAsciiWhitespace(error)));
  }
  return gltf;
}

/// Each element of an accessor, whose bytes are checked to lie in its buffer.
template <typename Element>
std::vector<Element> elementsOf(const tinygltf::Model& gltf, const tinygltf::Accessor& accessor) {
  if (accessor.sparse.isSparse) {
    throw Failure("it uses sparse accessors: export it without them");
  }
  const tinygltf::BufferView& view = itemOf(gltf.bufferViews, accessor.bufferView);
  const std::vector<unsigned char>& buffer = itemOf(gltf.buffers, view.buffer).data;
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : sizeof(Element);
  if (std::max({view.byteOffset, view.byteLength, accessor.byteOffset, accessor.count}) >
          buffer.size() ||
      view.byteOffset + view.byteLength > buffer.size() ||
      accessor.byteOffset + accessor.count * stride + sizeof(Element) > view.byteLength + stride) {
    failDamaged("an accessor runs past its buffer");
  }
  std::vector<Element> elements(accessor.count);
  for (std::size_t index = 0; index < elements.size(); ++index) {
    std::memcpy(&elements[index], &buffer[view.byteOffset + accessor.byteOffset + index * stride],
                sizeof(Element));
  }
  return elements;
}

std::vector<std::uint32_t> indicesOf(const tinygltf::Model& gltf,
                                     const tinygltf::Primitive& primitive,
                                     std::size_t vertexCount) {
  if (primitive.indices < 0) {
    std::vector<std::uint32_t> indices(vertexCount);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  const tinygltf::Accessor& accessor = itemOf(gltf.accessors, primitive.indices);
  const auto widened = [](const auto& narrow) {
    return std::vector<std::uint32_t>(narrow.begin(), narrow.end());
  };
  switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return widened(elementsOf<std::uint8_t>(gltf, accessor));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return widened(elementsOf<std::uint16_t>(gltf, accessor));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return elementsOf<std::uint32_t>(gltf, accessor);
    default:
      failDamaged("its indices are not unsigned integers");
  }
}

/// Where one triangle's corners stand among a primitive's indices.
std::array<std::size_t, 3> cornersOfTriangle(int mode, std::size_t triangle) {
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
    return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
  }
  return mode == TINYGLTF_MODE_TRIANGLE_FAN
             ? std::array<std::size_t, 3>{triangle + 1, triangle + 2, 0}
             : std::array{3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
}

void addPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive,
                  const glm::dmat4& transform, Model& model) {
  const auto attribute = primitive.attributes.find("POSITION");
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES || attribute == primitive.attributes.end()) {
    return;  // Points and lines enclose nothing.
  }
  const tinygltf::Accessor& accessor = itemOf(gltf.accessors, attribute->second);
  if (accessor.componentType != TINYGLTF_COMPONENT_TYPE_FLOAT ||
      accessor.type != TINYGLTF_TYPE_VEC3) {
    failDamaged("its positions are not three floats each");
  }
  const std::vector<glm::vec3> positions = elementsOf<glm::vec3>(gltf, accessor);
  const std::vector<std::uint32_t> indices = indicesOf(gltf, primitive, positions.size());
  const std::string material =
      primitive.material >= 0 ? itemOf(gltf.materials, primitive.material).name : "";
  // A transform that mirrors turns the triangles inside out.
  const bool mirrors = glm::determinant(transform) < 0;
  for (std::size_t triangle = 0;; ++triangle) {
    const std::array<std::size_t, 3> places = cornersOfTriangle(primitive.mode, triangle);
    if (std::ranges::max(places) >= indices.size()) {
      return;
    }
    std::array<glm::dvec3, 3> corners{};
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const glm::vec3& position = itemOf(positions, static_cast<int>(indices[places[corner]]));
      corners[mirrors ? 2 - corner : corner] = transform * glm::dvec4(position, 1);
    }
    model.add(corners, material);
  }
}

glm::dmat4 transformOf(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) {
    return glm::make_mat4(node.matrix.data());
  }
  glm::dmat4 transform(1);
  if (node.translation.size() == 3) {
    transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
  }
  if (const std::vector<double>& turn = node.rotation; turn.size() == 4) {
    transform *= glm::mat4_cast(glm::dquat(turn[3], turn[0], turn[1], turn[2]));
  }
  return node.scale.size() == 3 ? glm::scale(transform, glm::make_vec3(node.scale.data()))
                                : transform;
}

}  // namespace

Model readGltf(const std::string& path) {
  const tinygltf::Model gltf = parseGltf(path);
  if (gltf.scenes.empty()) {
    throw Failure("it has no scene");
  }
  std::vector<std::pair<int, glm::dmat4>> waiting;
  for (const int root : itemOf(gltf.scenes, std::max(gltf.defaultScene, 0)).nodes) {
    waiting.emplace_back(root, 1);
  }
  Model model;
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    if (waiting.size() > gltf.nodes.size()) {
      failDamaged("its nodes do not form a tree");
    }
    const tinygltf::Node& node = itemOf(gltf.nodes, waiting[next].first);
    const glm::dmat4 transform = waiting[next].second * transformOf(node);
    for (const int child : node.children) {
      waiting.emplace_back(child, transform);
    }
    if (node.mesh >= 0) {
      // The transform of a skinned mesh's own node does not apply to it.
      for (const tinygltf::Primitive& primitive : itemOf(gltf.meshes, node.mesh).primitives) {
        addPrimitive(gltf, primitive, node.skin < 0 ? transform : glm::dmat4(1), model);
      }
    }
  }
  return model;
}

}  // namespace voxelforge::cli
