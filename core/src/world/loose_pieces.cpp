// Meshes the piece in a collapse's stamp, by the same table as a tile, and weighs it.
#include <algorithm>
#include <array>

#include "VoxelForgeCore/collapse.h"
#include "edit/sculpting.h"
#include "json/reader.h"
#include "mesh/cube_cases.h"
#include "mesh/sites.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr double kMetresPerPieceVoxel = kCentimetresPerVoxel / 100.0;

Vec3d crossOf(const Vec3d& a, const Vec3d& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Positions are in voxels from the stamp's lowest sample.
class PieceBuilder {
 public:
  PieceBuilder(const StampGrid& grid, const Palette& palette)
      : grid_(grid),
        strides_{1, grid.counts.x, grid.counts.x * grid.counts.y},
        vertexOfEdge_(3 * grid.densities.size(), kNoVertex) {
    for (int id = 0; id < 256; ++id) {
      materials_[id].color = {128, 128, 128, static_cast<std::uint8_t>(id)};
    }
    for (const Material& material : palette) {
      materials_[material.id] = material;
    }
  }

  /// Nothing if the stamp holds no rock. `origin` is where its lowest sample lies.
  std::optional<LoosePiece> build(const Vec3d& origin) && {
    for (int z = 0; z + 1 < grid_.counts.z; ++z) {
      for (int y = 0; y + 1 < grid_.counts.y; ++y) {
        for (int x = 0; x + 1 < grid_.counts.x; ++x) {
          addCell({x, y, z});
        }
      }
    }
    if (piece_.indices.empty()) {
      return std::nullopt;
    }
    const Vec3d centre = weigh();
    piece_.centre = origin + centre;
    for (const Vertex& vertex : vertices_) {
      const Vec3f position = convert<float>((vertex.position - centre) * kCentimetresPerVoxel);
      const Vec3d outward = length(vertex.area) > 1e-12 ? vertex.area : vertex.alongEdge;
      piece_.vertices.push_back({position,
                                 convert<float>(outward * (1 / length(outward))),
                                 {position.x / 100, position.y / 100},
                                 materials_[vertex.material].color});
    }
    return std::move(piece_);
  }

 private:
  static constexpr std::uint32_t kNoVertex = UINT32_MAX;

  struct Vertex {
    Vec3d position;
    /// Toward the air.
    Vec3d alongEdge;
    std::uint8_t material{};
    /// The sum of the area vectors of the triangles around the vertex.
    Vec3d area;
  };

  /// As it was before the piece fell.
  int densityAt(const Vec3i& sample) const {
    return kStampUnits - grid_.densities[dot(sample, strides_)];
  }

  void addCell(const Vec3i& cell) {
    int solidCorners = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3i offset{corner & 1, corner >> 1 & 1, corner >> 2};
      solidCorners |= densityAt(cell + offset) < 0 ? 1 << corner : 0;
    }
    if ((solidCorners & 1) != 0) {
      const std::uint8_t material = grid_.materials[dot(cell, strides_)];
      ++sampleCounts_[material];
      sampleSums_[material] = sampleSums_[material] + convert<double>(cell);
    }
    const CubeCase& triangles = cubeCases()[solidCorners];
    for (const Site edge : std::span(triangles.edges).first(triangles.indexCount)) {
      piece_.indices.push_back(vertexOn(cell + sampleOf(edge), axisOf(edge)));
    }
  }

  std::uint32_t vertexOn(const Vec3i& start, int axis) {
    std::uint32_t& index = vertexOfEdge_[3 * dot(start, strides_) + axis];
    if (index == kNoVertex) {
      index = static_cast<std::uint32_t>(vertices_.size());
      const Vec3i end = start + alongAxis(axis, 1);
      const int fraction =
          fractionQ(static_cast<float>(densityAt(start)), static_cast<float>(densityAt(end)));
      const bool startsInRock = densityAt(start) < 0;
      vertices_.push_back({toVoxels(start * kVoxelQ + alongAxis(axis, fraction)),
                           alongAxis(axis, startsInRock ? 1.0 : -1.0),
                           grid_.materials[dot(startsInRock ? start : end, strides_)]});
    }
    return index;
  }

  /// Gives the centre of mass. The mesh's volume is shared among the materials by their samples.
  Vec3d weigh() {
    // From a corner on the piece, so that a crumb's volume is not lost in rounding.
    const Vec3d apex = vertices_.front().position;
    double volume = 0;
    Vec3d moment;
    for (std::size_t first = 0; first < piece_.indices.size(); first += 3) {
      const auto corners = std::span(piece_.indices).subspan(first, 3);
      const Vec3d a = vertices_[corners[0]].position - apex;
      const Vec3d b = vertices_[corners[1]].position - apex;
      const Vec3d c = vertices_[corners[2]].position - apex;
      const double tetrahedron = dot(a, crossOf(b, c)) / 6;
      volume += tetrahedron;
      moment = moment + (a + b + c) * (tetrahedron / 4);
      for (const std::uint32_t corner : corners) {
        vertices_[corner].area = vertices_[corner].area + crossOf(b - a, c - a);
      }
    }

    double count = 0;
    double weight = 0;
    Vec3d sum;
    Vec3d weightedSum;
    for (int id = 0; id < 256; ++id) {
      count += sampleCounts_[id];
      weight += sampleCounts_[id] * materials_[id].kilogramsPerCubicMetre;
      sum = sum + sampleSums_[id];
      weightedSum = weightedSum + sampleSums_[id] * materials_[id].kilogramsPerCubicMetre;
    }
    for (int id = 0; id < 256; ++id) {
      if (sampleCounts_[id] > 0) {
        const double units = std::ceil(volume * kYieldUnitsPerVoxel * sampleCounts_[id] / count);
        piece_.materials.push_back(
            {static_cast<std::uint8_t>(id), static_cast<std::int64_t>(units)});
      }
    }
    piece_.massKilograms = volume * kMetresPerPieceVoxel * kMetresPerPieceVoxel *
                           kMetresPerPieceVoxel * weight / count;
    const Vec3d towardHeavier =
        weight > 0 ? weightedSum * (1 / weight) - sum * (1 / count) : Vec3d{};
    return apex + moment * (1 / volume) + towardHeavier;
  }

  const StampGrid& grid_;
  const Vec3i strides_;
  std::array<Material, 256> materials_;
  std::vector<std::uint32_t> vertexOfEdge_;
  std::vector<Vertex> vertices_;
  // For each material, the number of its solid samples and the sum of their positions.
  std::array<int, 256> sampleCounts_{};
  std::array<Vec3d, 256> sampleSums_{};
  LoosePiece piece_;
};

}  // namespace

std::vector<LoosePiece> loosePiecesOf(const EditBrush& brush, std::uint64_t sequence,
                                      const Palette& palette) {
  if (brush.operation != EditBrush::Operation::collapse || !brush.stamp) {
    return {};
  }
  // No world takes a damaged stamp, so such a brush has removed nothing.
  std::string ignored;
  const std::optional<StampGrid> grid = reportErrors(ignored, [&] { return unpackChange(brush); });
  std::optional<LoosePiece> piece =
      grid ? PieceBuilder(*grid, palette).build(convert<double>(reliefAnchor(brush) + grid->first))
           : std::nullopt;
  if (!piece) {
    return {};
  }
  piece->sequence = sequence;
  return {*std::move(piece)};
}

}  // namespace VoxelForgeCore
