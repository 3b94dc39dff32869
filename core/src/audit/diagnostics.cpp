// The audits of diagnostics.h. They use only what any caller can.
#include <algorithm>

#include "VoxelForgeCore/world.h"
#include "math/fixed.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr double kCosineOf15Degrees = 0.9659258262890683;
constexpr double kCosineOf60Degrees = 0.5;
constexpr double kMetresPerVoxel = kCentimetresPerVoxel / 100.0;
constexpr int kRaysFromCentre = 7;
constexpr double kLongestLookVoxels = 4096;

Vec3d crossProduct(const Vec3d& a, const Vec3d& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec3d unitOr(const Vec3d& direction, const Vec3d& fallback) {
  const double size = length(direction);
  return size > 1e-9 && std::isfinite(size) ? direction * (1 / size) : fallback;
}

/// In voxels.
struct Facet {
  Vec3d centre;
  Vec3d normal;
  double area;
};

std::vector<Facet> facetsOf(const TileMesh& mesh) {
  const std::vector<std::uint32_t> indices = drawIndices(mesh, 0);
  const auto corner = [&](std::size_t i) {
    return convert<double>(tileOrigin(mesh.key)) +
           convert<double>(mesh.vertices[indices[i]].position) * (1.0 / kCentimetresPerVoxel);
  };
  std::vector<Facet> facets;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const Vec3d across = crossProduct(corner(i + 1) - corner(i), corner(i + 2) - corner(i));
    facets.push_back({(corner(i) + corner(i + 1) + corner(i + 2)) * (1.0 / 3),
                      unitOr(across, {0, 0, 1}), length(across) / 2});
  }
  return facets;
}

double shareOf(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

ShapeDetailAudit WorldView::auditShapeDetail(const TileMesh& mesh, double toleranceVoxels) const {
  const std::vector<Facet> facets = facetsOf(mesh);
  std::vector<Vec3d> probes;
  for (const Facet& facet : facets) {
    probes.push_back(facet.centre + facet.normal * toleranceVoxels);
    probes.push_back(facet.centre - facet.normal * toleranceVoxels);
  }
  const std::vector<float> densities = densitiesAt(probes);
  double area = 0;
  double faithful = 0;
  for (std::size_t i = 0; i < facets.size(); ++i) {
    area += facets[i].area;
    faithful += densities[2 * i] >= 0 && densities[2 * i + 1] < 0 ? facets[i].area : 0;
  }
  return {facets.size(), shareOf(faithful, area), shareOf(faithful, area) >= 0.9};
}

std::optional<SurfaceFamilyAudit> WorldView::auditSurfaceFamily(std::span<const TileKey> keys,
                                                                std::string& error) const {
  SurfaceFamilyAudit audit;
  double area = 0;
  double vertices = 0;
  for (const TileKey& key : keys) {
    const std::optional<TileSurface> surface = generateSurface(key, {}, error);
    if (!surface) {
      return std::nullopt;
    }
    for (const EdgeCrossing& crossing : surface->crossings) {
      ++vertices;
      audit.snappedShare += crossing.offsetQ % kVoxelQ == kVoxelQ / 2 ? 1 : 0;
    }
    for (const Facet& facet : facetsOf(buildMesh(*surface, {}))) {
      const double up = facet.normal.z;
      double& family = up >= kCosineOf15Degrees    ? audit.floorShare
                       : up >= kCosineOf60Degrees  ? audit.slopeShare
                       : up >= -kCosineOf60Degrees ? audit.wallShare
                                                   : audit.ceilingShare;
      family += facet.area;
      area += facet.area;
    }
  }
  for (double* sum :
       {&audit.floorShare, &audit.slopeShare, &audit.wallShare, &audit.ceilingShare}) {
    *sum = shareOf(*sum, area);
  }
  audit.areaSquareMetres = area * kMetresPerVoxel * kMetresPerVoxel;
  audit.snappedShare = shareOf(audit.snappedShare, vertices);
  audit.passed = area > 0 && audit.snappedShare < 0.25;
  return audit;
}

CameraLookAudit WorldView::auditCameraLook(const Vec3d& camera, const Vec3d& direction,
                                           double rangeVoxels) const {
  const double range = lesser(greater(0.0, rangeVoxels), kLongestLookVoxels);
  const Vec3d ahead = unitOr(direction, {1, 0, 0});
  const Vec3d right = unitOr(crossProduct(ahead, {0, 0, 1}), {0, -1, 0});
  const Vec3d up = crossProduct(right, ahead);
  std::vector<double> depths;
  double hits = 0;
  for (int row = -kRaysFromCentre; row <= kRaysFromCentre; ++row) {
    for (int column = -kRaysFromCentre; column <= kRaysFromCentre; ++column) {
      const Vec3d ray = unitOr(ahead * kRaysFromCentre + right * column + up * row, ahead);
      const std::optional<Vec3d> hit = firstSolidAlongSegment(camera, camera + ray * range, 0.5);
      depths.push_back(hit ? length(*hit - toVoxels(toWorldQ(camera))) : range);
      hits += hit ? 1 : 0;
    }
  }
  std::ranges::sort(depths);
  CameraLookAudit audit{!isSolidAt(camera), hits / static_cast<double>(depths.size()),
                        depths.front(), depths[depths.size() / 2]};
  audit.passed = audit.isInAir && hits > 0 && audit.medianVoxels >= 4;
  return audit;
}

}  // namespace VoxelForgeCore
