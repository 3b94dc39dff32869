// A material's weight is a ramp of the signed distance to its smoothed outline. Distance is linear
// across a straight border, so interpolating it over any triangles gives that border back.
#include "weights/mixtures.h"

#include <algorithm>
#include <bitset>
#include <span>

#include "weights/outline_distances.h"

namespace VoxelForgeCore::detail {
namespace {

/// The distance from an outline at which a material's weight is full inside it, and zero outside.
constexpr float kRampCells = 1;

std::span<MaterialShare> othersOf(Mixture& mixture) { return std::span(mixture).subspan(1); }

/// Gives each vertex its share of one material. If the vertex has no free slot, the smallest share
/// that is not of its own material is dropped.
void addMaterial(const LabelledSurface& surface, std::uint8_t material,
                 std::span<const MaterialOutline> outlines, std::vector<Mixture>& mixtures) {
  const std::vector<float> distances = distancesTo(outlines, surface, kRampCells);
  for (std::size_t index = 0; index < mixtures.size(); ++index) {
    const LabelledVertex& vertex = surface.vertices[index];
    if (vertex.isOnFace || distances[index] >= kRampCells) {
      continue;
    }
    const auto outside = static_cast<std::uint8_t>(127.5f * (1 - distances[index] / kRampCells));
    if (vertex.material == material) {
      mixtures[index].front().weight = 255 - outside;
      continue;
    }
    MaterialShare& slightest =
        *std::ranges::min_element(othersOf(mixtures[index]), {}, &MaterialShare::weight);
    if (slightest.weight < outside) {
      slightest = {material, outside};
    }
  }
}

bool hasOverFourMaterials(const Triangle& triangle, std::span<const Mixture> mixtures) {
  std::bitset<256> seen;
  int count = 0;
  for (const std::uint32_t vertex : triangle) {
    for (const auto& [material, weight] : mixtures[vertex]) {
      if (weight > 0 && !seen[material]) {
        seen[material] = true;
        ++count;
      }
    }
  }
  return count > 4;
}

/// Takes the slightest materials from the corners until four are left. Their other triangles lose
/// them too, so the weights stay continuous.
void keepFourMaterials(const Triangle& triangle, std::vector<Mixture>& mixtures) {
  const auto isOwn = [&](std::uint8_t material) {
    return std::ranges::any_of(
        triangle, [&](std::uint32_t vertex) { return mixtures[vertex][0].material == material; });
  };
  while (hasOverFourMaterials(triangle, mixtures)) {
    MaterialShare heaviest{.weight = UINT8_MAX};
    MaterialShare* slightest = &heaviest;
    for (const std::uint32_t vertex : triangle) {
      for (MaterialShare& share : othersOf(mixtures[vertex])) {
        if (share.weight > 0 && !isOwn(share.material) && share.weight < slightest->weight) {
          slightest = &share;
        }
      }
    }
    *slightest = {};
  }
}

/// The vertex's own material takes what rounding leaves over.
void normalise(Mixture& mixture) {
  const int total = mixture[0].weight + mixture[1].weight + mixture[2].weight + mixture[3].weight;
  mixture.front().weight = 255;
  for (MaterialShare& share : othersOf(mixture)) {
    share.weight = static_cast<std::uint8_t>(255 * share.weight / total);
    mixture.front().weight -= share.weight;
  }
}

}  // namespace

std::vector<Mixture> mixturesOf(const LabelledSurface& surface, const OutlinesByMaterial& borders) {
  std::vector<Mixture> mixtures;
  mixtures.reserve(surface.vertices.size());
  for (const LabelledVertex& vertex : surface.vertices) {
    mixtures.push_back({{{vertex.material, 255}}});
  }
  for (const auto& [material, outlines] : borders) {
    addMaterial(surface, material, outlines, mixtures);
  }
  if (borders.size() > 4) {
    for (const Triangle& triangle : surface.triangles) {
      keepFourMaterials(triangle, mixtures);
    }
  }
  std::ranges::for_each(mixtures, normalise);
  return mixtures;
}

}  // namespace VoxelForgeCore::detail
