#include "mesh/sites.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "math/hash.h"
#include "mesh/fine_crossings.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

template <typename IsSolid>
std::vector<std::uint64_t> rowsOf(IsSolid isSolid) {
  std::vector<std::uint64_t> rows(kSide * kSide);
  for (int i = 0; i < kSide * kSide * kSide; ++i) {
    const bool solid = isSolid(Vec3i{i % kSide, i / kSide % kSide, i / kSide / kSide});
    rows[i / kSide] |= std::uint64_t{solid} << i % kSide;
  }
  return rows;
}

void expectList(const SiteList& list, const std::vector<Site>& expected) {
  ASSERT_TRUE(std::ranges::equal(list.all(), expected));
  for (int z = 0; z <= kSide; ++z) {
    ASSERT_EQ(list.countBelow(z),
              std::ranges::lower_bound(expected, siteAt({0, 0, z})) - expected.begin());
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    ASSERT_EQ(list.indexOf(expected[i]), i);
  }
}

TEST(Sites, AreThoseThatALookAtEverySampleFinds) {
  // Solid, white noise of three densities, and a checkerboard, which crosses every edge.
  for (const int rarity : {1, 2, 40, 9000, 0}) {
    const auto isSolid = [&](const Vec3i& at) {
      return rarity == 0 ? (at.x + at.y + at.z) % 2 == 0
                         : hashWords(0, at.x, at.y, at.z) % rarity == 0;
    };
    std::vector<Site> edges;
    std::vector<Site> cells;
    for (int i = 0; i < kSide * kSide * kSide; ++i) {
      const Vec3i sample{i % kSide, i / kSide % kSide, i / kSide / kSide};
      for (int axis = 0; axis < 3; ++axis) {
        if (sample[axis] < kTileCells && isSolid(sample) != isSolid(sample + alongAxis(axis, 1))) {
          edges.push_back(siteAt(sample, axis));
        }
      }
      int solidCorners = 0;
      for (int corner = 0; corner < 8; ++corner) {
        solidCorners += isSolid(sample + Vec3i{corner % 2, corner / 2 % 2, corner / 4}) ? 1 : 0;
      }
      if (std::max({sample.x, sample.y, sample.z}) < kTileCells && solidCorners % 8 != 0) {
        cells.push_back(siteAt(sample));
      }
    }
    std::ranges::sort(edges);
    SCOPED_TRACE(rarity);
    expectList(SiteList::crossedEdges(rowsOf(isSolid)), edges);
    expectList(SiteList::crossedCells(rowsOf(isSolid)), cells);
  }
}

TEST(FineCrossings, FaceAlongTheirEdgeWhereTheGradientVanishes) {
  // A checkerboard's central differences are all zero.
  const auto isSolid = [](const Vec3i& at) { return (at.x + at.y + at.z) % 2 == 0; };
  std::vector<float> densities(kSideWithApron * kSideWithApron * kSideWithApron);
  for (std::size_t i = 0; i < densities.size(); ++i) {
    densities[i] = i % 2 == 1 ? -1 : 3;
  }
  const SiteList edges = SiteList::crossedEdges(rowsOf(isSolid));
  const std::vector<EdgeCrossing> crossings = fineCrossings(densities, edges.all());
  ASSERT_EQ(crossings.size(), 3U * kTileCells * kSide * kSide);
  for (std::size_t i = 0; i < crossings.size(); ++i) {
    const Site edge = edges.all()[i];
    const bool startsInRock = isSolid(sampleOf(edge));
    ASSERT_EQ(crossings[i].offsetQ, startsInRock ? 64 : 192);
    ASSERT_EQ(unpackNormal(crossings[i].normal[0], crossings[i].normal[1]),
              alongAxis(axisOf(edge), startsInRock ? 1.0f : -1.0f));
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
