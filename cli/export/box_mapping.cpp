#include "cli/export/box_mapping.h"

#include <algorithm>
#include <array>
#include <span>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

/// 64 m. UVs start again this often, so that they stay small and precise far from the origin.
constexpr int kUvPeriodVoxels = 256;
constexpr double kMetresPerCentimetre = 0.01;

struct BoxSide {
  glm::dvec3 outward;
  /// Toward the top of the texture.
  glm::dvec3 up;

  glm::dvec3 right() const { return glm::cross(up, outward); }
};

const std::array<BoxSide, 6> kBoxSides{{{{0, 0, 1}, {0, 1, 0}},
                                        {{0, 0, -1}, {0, 1, 0}},
                                        {{1, 0, 0}, {0, 0, 1}},
                                        {{-1, 0, 0}, {0, 0, 1}},
                                        {{0, 1, 0}, {0, 0, 1}},
                                        {{0, -1, 0}, {0, 0, 1}}}};

glm::dvec3 toGlm(const Vec3f& vector) { return {vector.x, vector.y, vector.z}; }

std::size_t sideFacing(const glm::dvec3& direction) {
  const auto facing = [&](const BoxSide& side) { return glm::dot(side.outward, direction); };
  return std::ranges::max_element(kBoxSides, {}, facing) - kBoxSides.begin();
}

/// Chooses the side of the box for a triangle. It goes by the smooth normals, which give fewer and
/// straighter seams, unless that would stretch the texture on the triangle more than twofold.
std::size_t sideOf(const MeshVertex& a, const MeshVertex& b, const MeshVertex& c) {
  const glm::dvec3 flat =
      glm::cross(toGlm(b.position) - toGlm(a.position), toGlm(c.position) - toGlm(a.position));
  const std::size_t side = sideFacing(toGlm(a.normal) + toGlm(b.normal) + toGlm(c.normal));
  return 2 * glm::dot(flat, kBoxSides[side].outward) >= glm::length(flat) ? side : sideFacing(flat);
}

/// The direction in the surface along which u grows and v stays.
Vec3f tangentOf(const glm::dvec3& normal, const BoxSide& side) {
  glm::dvec3 level = glm::cross(side.up, normal);
  if (glm::length(level) < 1e-4) {
    level = side.right();
  }
  const glm::vec3 tangent = glm::normalize(glm::dot(level, side.right()) < 0 ? -level : level);
  return {tangent.x, tangent.y, tangent.z};
}

}  // namespace

MappedTile mapOntoBox(const DisplayedTile& tile) {
  const Vec3i origin = tileOrigin(tile.key);
  const glm::dvec3 originCentimetres =
      (glm::ivec3(origin.x, origin.y, origin.z) & (kUvPeriodVoxels - 1)) * kCentimetresPerVoxel;
  const auto project = [&](std::uint32_t index, const BoxSide& side) {
    const MeshVertex& vertex = tile.vertices[index];
    const glm::dvec3 metres = (originCentimetres + toGlm(vertex.position)) * kMetresPerCentimetre;
    return MappedVertex{index,
                        {static_cast<float>(glm::dot(metres, side.right())),
                         static_cast<float>(-glm::dot(metres, side.up))},
                        tangentOf(toGlm(vertex.normal), side)};
  };

  constexpr std::uint32_t kNoCopy = UINT32_MAX;
  std::vector<std::uint32_t> copies(tile.vertices.size() * kBoxSides.size(), kNoCopy);
  MappedTile mapped;
  for (std::size_t first = 0; first < tile.indices.size(); first += 3) {
    const std::span corners(&tile.indices[first], 3);
    const std::size_t side =
        sideOf(tile.vertices[corners[0]], tile.vertices[corners[1]], tile.vertices[corners[2]]);
    for (const std::uint32_t index : corners) {
      std::uint32_t& copy = copies[index * kBoxSides.size() + side];
      if (copy == kNoCopy) {
        copy = static_cast<std::uint32_t>(mapped.vertices.size());
        mapped.vertices.push_back(project(index, kBoxSides[side]));
      }
      mapped.indices.push_back(copy);
    }
  }
  return mapped;
}

}  // namespace voxelforge::cli
