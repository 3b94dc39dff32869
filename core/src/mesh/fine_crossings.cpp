// Samples are gathered for a batch of edges, and the arithmetic is then done across the batch.
#include "mesh/fine_crossings.h"

#include "math/for_each.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr std::size_t kBatchSize = 128;
constexpr Vec3i kStrides{1, kSideWithApron, kSideWithApron* kSideWithApron};

template <typename T>
using Batch = std::array<T, kBatchSize>;

/// One end of each edge.
struct Ends {
  Batch<std::int32_t> index;
  Batch<float> density;
  std::array<Batch<float>, 3> slopes;

  void gather(std::size_t i, const float* lattice) {
    const float* const sample = lattice + index[i];
    density[i] = *sample;
    for (int axis = 0; axis < 3; ++axis) {
      slopes[axis][i] = sample[kStrides[axis]] - sample[-kStrides[axis]];
    }
  }

  Vec3f gradient(std::size_t i) const { return {slopes[0][i], slopes[1][i], slopes[2][i]}; }
};

void placeBatch(const float* lattice, std::span<const Site> edges, EdgeCrossing* crossings) {
  Ends lower;
  Ends upper;
  forEach(edges.size(), [&, edges](std::size_t i) {
    lower.index[i] = dot(sampleOf(edges[i]) + Vec3i{1, 1, 1}, kStrides);
    upper.index[i] = lower.index[i] + dot(alongAxis(axisOf(edges[i]), 1), kStrides);
  });
  for (std::size_t i = 0; i < edges.size(); ++i) {
    lower.gather(i, lattice);
    upper.gather(i, lattice);
  }
  Batch<std::int32_t> fractions;
  std::array<Batch<std::int32_t>, 2> normals;
  forEach(edges.size(), [&, edges](std::size_t i) {
    const int fraction = fractionQ(lower.density[i], upper.density[i]);
    const Vec3f gradient = lower.gradient(i) * static_cast<float>(kVoxelQ - fraction) +
                           upper.gradient(i) * static_cast<float>(fraction);
    const auto [u, v] =
        octahedralOf(outwardOf(gradient, axisOf(edges[i]), upper.density[i] - lower.density[i]));
    fractions[i] = fraction;
    normals[0][i] = u;
    normals[1][i] = v;
  });
  for (std::size_t i = 0; i < edges.size(); ++i) {
    crossings[i].offsetQ = static_cast<std::uint16_t>(fractions[i]);
    crossings[i].normal = {static_cast<std::int8_t>(normals[0][i]),
                           static_cast<std::int8_t>(normals[1][i])};
  }
}

}  // namespace

std::vector<EdgeCrossing> fineCrossings(std::span<const float> densities,
                                        std::span<const Site> edges) {
  std::vector<EdgeCrossing> crossings(edges.size());
  for (std::size_t first = 0; first < edges.size(); first += kBatchSize) {
    placeBatch(densities.data(), edges.subspan(first, lesser(edges.size() - first, kBatchSize)),
               &crossings[first]);
  }
  return crossings;
}

}  // namespace VoxelForgeCore::detail
