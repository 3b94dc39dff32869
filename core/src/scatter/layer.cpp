#include "scatter/layer.h"

#include <array>
#include <bit>

#include "math/hash.h"
#include "math/trigonometry.h"
#include "mesh/crossings.h"
#include "scatter/instance.h"

namespace VoxelForgeCore::detail {
namespace {

constexpr double kVoxelsPerMetre = 100.0 / kCentimetresPerVoxel;
constexpr double kWidestCellVoxels = 4096;
constexpr unsigned kShortestStrideVoxels = 4;
/// Unless the world file says otherwise, a layer is left out of the levels at which a tile would
/// cost more samples than this.
constexpr double kUsualSamplesPerTile = 4096;

/// By shape.
constexpr std::array<std::uint32_t, 7> kShapeColors{0x8d8a85, 0x4f8a35, 0x2f6139, 0x4a7d36,
                                                    0x74a544, 0x9d8cf0, 0xa87b48};

ScatterLayer describeLayer(const OpSpec& spec) {
  const std::uint32_t rgb = spec.integer("color") < 0
                                ? kShapeColors[spec.integer("shape")]
                                : static_cast<std::uint32_t>(spec.integer("color"));
  ScatterLayer layer{spec.value("name").text,
                     spec.choice<ScatterShape>("shape"),
                     {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                      static_cast<std::uint8_t>(rgb), 255},
                     spec.number("height"),
                     spec.integer("max_lod")};
  for (const Row& amount : spec.value("yields").rows) {
    layer.yields.push_back(
        {static_cast<std::uint8_t>(amount[0]), static_cast<std::int64_t>(amount[1])});
  }
  return layer;
}

/// The ends of the range let every surface through, whatever the rounding.
float uprightAt(double degrees) {
  return degrees == 90 ? -2 : cosineOfTurns(static_cast<float>(degrees / 360));
}

}  // namespace

LayerRules::LayerRules(const OpSpec& spec, std::size_t layerIndex)
    : description(describeLayer(spec)),
      index(static_cast<std::uint8_t>(layerIndex)),
      hangs(spec.integer("on") == 1),
      perSquareVoxel(spec.number("density") / (kVoxelsPerMetre * kVoxelsPerMetre)),
      cellVoxels(static_cast<int>(
          lesser(std::sqrt(1 / greater(perSquareVoxel, 1e-9)), kWidestCellVoxels))),
      strideVoxels(
          static_cast<int>(clampTo(std::bit_floor(static_cast<unsigned>(description.height)),
                                   kShortestStrideVoxels, kTileCells))),
      minScale(spec.number("min_scale")),
      maxScale(spec.number("max_scale")),
      align(spec.real("align")),
      leastUpright(uprightAt(spec.number("max_slope")) - 1e-4f),
      mostUpright(uprightAt(spec.number("min_slope")) + 1e-4f),
      wetness(spec.choice<Wetness>("water")) {
  spec.requireOrder("min_scale", "max_scale");
  spec.requireOrder("min_slope", "max_slope");
  spec.requireOrder("bottom", "top");
  for (const Row& material : spec.value("materials").rows) {
    materials.set(static_cast<std::size_t>(material[0]));
  }
  if (materials.none()) {
    materials.set();
  }
  if (int& lod = description.maxLod; lod < 0) {
    // By default, a layer is shown at the levels where its instances are at least two cells tall.
    lod =
        greater(static_cast<int>(std::bit_width(static_cast<unsigned>(description.height))) - 2, 0);
    while (lod > 0 && samplesPerTile(lod) > kUsualSamplesPerTile) {
      --lod;
    }
  }
}

double LayerRules::samplesPerTile(int lod) const {
  const double span = kTileCells << lod;
  return span * span * perSquareVoxel * span / strideVoxels;
}

int LayerRules::clearanceOf(float scale) const {
  return static_cast<int>(lesser(std::ceil(description.height * scale), kMaxClearanceVoxels));
}

bool LayerRules::accepts(const EdgeCrossing& crossing) const {
  const float normalZ = unpackNormal(crossing.normal[0], crossing.normal[1]).z;
  const float upright = hangs ? -normalZ : normalZ;
  return !crossing.ceiling && materials[crossing.material] && leastUpright <= upright &&
         upright <= mostUpright;
}

Instance LayerRules::instanceAt(const Vec3d& anchor, const EdgeCrossing& crossing) const {
  const std::uint64_t id = instanceId(description.name, anchor);
  const Vec3f vertical{0, 0, hangs ? -1.0f : 1.0f};
  const Vec3f lean =
      vertical * (1 - align) + unpackNormal(crossing.normal[0], crossing.normal[1]) * align;
  const auto [u, v] = octahedralOf(dot(lean, vertical) > 0 ? lean : vertical);
  return {id,
          anchor,
          unpackNormal(u, v),
          static_cast<float>(naturalYaw(id)),
          roundedScale(Random(id).between(minScale, maxScale)),
          index};
}

}  // namespace VoxelForgeCore::detail
