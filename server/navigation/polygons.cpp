#include "server/navigation/polygons.h"

#include <Recast.h>

#include <array>
#include <new>

namespace voxelforge::server {
namespace {

/// The side of the heightfield: the tile's columns, and a border of one for the neighbours' floors.
constexpr int kFieldColumns = core::kTileCells + 2;
/// Recast drops a region of one cell, so each floor is given to it as two, along x.
constexpr int kCellsPerFloor = 2;
/// No polygon is wider, so that its corners' heights stay near the ground's.
constexpr int kBlockColumns = 8;
/// This is less than the distance by which any square's corner sticks out, so outlines are exact.
constexpr float kMaxOutlineError = 0.3F;

// Recast starts a region wherever the area changes. A tile's own floors take two areas in a
// chequerboard of blocks. Those of its neighbours take an area that tells their layer.
constexpr int kFirstOwnArea = 1;
constexpr int kFirstForeignArea = 3;

bool isBesideTile(const Floor& floor) {
  return std::min(floor.x, floor.y) < 0 || std::max(floor.x, floor.y) >= core::kTileCells;
}

unsigned char recastArea(const Floor& floor) {
  if (isOwnFloor(floor)) {
    return kFirstOwnArea + (floor.x / kBlockColumns + floor.y / kBlockColumns) % 2;
  }
  return kFirstForeignArea + (layerOf(floor) + 1) + (isBesideTile(floor) ? 3 : 0);
}

int toHeightUnits(double voxels) { return static_cast<int>(voxels / Polygons::kHeightUnitVoxels); }

/// With inputs as small as a tile's, Recast fails only for want of memory.
void requireRecast(bool hasWorked) {
  if (!hasWorked) {
    throw std::bad_alloc();
  }
}

void buildRecastMesh(std::span<const Floor> floors, const Gait& gait, rcPolyMesh& mesh) {
  // rcBuildRegionsMonotone has room for as many runs in a row as the field is wide or deep, and
  // does not check. Stacked floors can have more, so empty rows make the room.
  std::array<int, kFieldColumns> rowSizes{};
  for (const Floor& floor : floors) {
    ++rowSizes[floor.y + 1];
  }
  const int depth = std::max(kFieldColumns, std::ranges::max(rowSizes) + 2);

  rcContext context(false);
  rcHeightfield field;
  const std::array<float, 3> low{};
  const std::array<float, 3> high{kFieldColumns * kCellsPerFloor, 3 * core::kTileCells,
                                  static_cast<float>(depth)};
  requireRecast(rcCreateHeightfield(&context, field, kFieldColumns * kCellsPerFloor, depth,
                                    low.data(), high.data(), 1, Polygons::kHeightUnitVoxels));
  for (const Floor& floor : floors) {
    const int top = toHeightUnits(1.0 * floor.zQ / core::kSubvoxelsPerVoxel - Polygons::kOrigin.z);
    for (int part = 0; part < kCellsPerFloor; ++part) {
      requireRecast(rcAddSpan(&context, field, (floor.x + 1) * kCellsPerFloor + part, floor.y + 1,
                              top - 1, top, recastArea(floor), 0));
    }
  }
  rcCompactHeightfield compact;
  requireRecast(rcBuildCompactHeightfield(&context, toHeightUnits(gait.height / 2),
                                          toHeightUnits(gait.maxClimb) + 1, field, compact));
  requireRecast(rcBuildRegionsMonotone(&context, compact, 0, 0, 0));
  rcContourSet contours;
  requireRecast(rcBuildContours(&context, compact, kMaxOutlineError, 0, contours,
                                RC_CONTOUR_TESS_WALL_EDGES));
  if (contours.nconts > 0) {
    requireRecast(rcBuildPolyMesh(&context, contours, Polygons::kMaxCorners, mesh));
  }
}

/// Recast's number for the side that an edge along an axis faces, which follows from its winding.
int sideFaced(const unsigned short* start, const unsigned short* end) {
  if (start[0] == end[0]) {
    return start[2] < end[2] ? 0 : 2;
  }
  return start[0] < end[0] ? 1 : 3;
}

}  // namespace

int layerOf(const Floor& floor) {
  return floor.zQ < 0 ? -1 : floor.zQ / (core::kTileCells * core::kSubvoxelsPerVoxel);
}

bool isOwnFloor(const Floor& floor) { return layerOf(floor) == 0 && !isBesideTile(floor); }

Polygons buildPolygons(std::span<const Floor> floors, const Gait& gait) {
  constexpr int kCorners = Polygons::kMaxCorners;
  constexpr std::uint16_t kPortal = 0x8000;
  if (std::ranges::none_of(floors, isOwnFloor)) {
    return {};
  }
  rcPolyMesh mesh;
  buildRecastMesh(floors, gait, mesh);

  Polygons polygons;
  const std::span vertices(reinterpret_cast<const unsigned short(*)[3]>(mesh.verts), mesh.nverts);
  for (const auto& [x, up, y] : vertices) {
    polygons.vertices.insert(polygons.vertices.end(),
                             {x, up, static_cast<std::uint16_t>(y * kCellsPerFloor)});
  }
  // The neighbours' polygons go, and the edges that led to them become portals.
  std::vector<std::uint16_t> keptIndices;
  for (int index = 0, kept = 0; index < mesh.npolys; ++index) {
    keptIndices.push_back(mesh.areas[index] < kFirstForeignArea ? kept++ : kPortal);
  }
  for (std::ptrdiff_t index = 0; index < mesh.npolys; ++index) {
    if (keptIndices[index] == kPortal) {
      continue;
    }
    std::array<std::uint16_t, std::size_t{2} * kCorners> polygon{};
    std::copy_n(mesh.polys + index * 2 * kCorners, polygon.size(), polygon.begin());
    std::uint32_t exits = 0;
    for (int edge = 0; edge < kCorners && polygon[edge] != RC_MESH_NULL_IDX; ++edge) {
      std::uint16_t& neighbour = polygon[kCorners + edge];
      if (neighbour == RC_MESH_NULL_IDX) {
        continue;
      }
      const int foreignArea = mesh.areas[neighbour] - kFirstForeignArea;
      neighbour = keptIndices[neighbour];
      if (foreignArea >= 0) {
        const bool isLast = edge + 1 == kCorners || polygon[edge + 1] == RC_MESH_NULL_IDX;
        const int side =
            sideFaced(vertices[polygon[edge]], vertices[polygon[isLast ? 0 : edge + 1]]);
        const int away = foreignArea / 3;
        neighbour |= side;
        exits |= 1U << Polygons::exitBit({away * rcGetDirOffsetX(side),
                                          away * rcGetDirOffsetY(side), foreignArea % 3 - 1});
      }
    }
    polygons.corners.insert(polygons.corners.end(), polygon.begin(), polygon.end());
    polygons.exits.push_back(exits);
  }
  return polygons;
}

}  // namespace voxelforge::server
