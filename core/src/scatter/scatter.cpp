#include "scatter/scatter.h"

#include <algorithm>

#include "scatter/instance.h"
#include "scatter/layer_checks.h"

namespace VoxelForgeCore::detail {
namespace {

/// In the generated terrain, an instance needs air at this many points up to its full height.
constexpr int kInstanceHeadroomSamples = 3;

/// The crossed edges of these columns, at the heights of a box, that have rock below them or, for a
/// hanging layer, above. Each stride whose ends differ in that way is bisected to give one edge.
std::vector<Candidate> crossedEdges(std::span<const Candidate> columns, const BoxQ& box,
                                    const LayerRules& rules, const Ground& ground) {
  const int stride = rules.strideVoxels;
  const int first = floorDivide(box.low.z, stride * kVoxelQ);
  const int count = floorDivide(box.high.z, stride * kVoxelQ) + 2 - first;
  std::vector<Vec3i> samples;
  samples.reserve(columns.size() * count);
  for (const Candidate& column : columns) {
    for (int step = 0; step < count; ++step) {
      samples.push_back({column.sample.x, column.sample.y, (first + step) * stride});
    }
  }
  std::vector<std::uint8_t> solid = ground.areSolid(samples);
  const std::uint8_t below = rules.hangs ? 0 : 1;
  std::vector<Candidate> edges;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t i = column * count; i + 1 < (column + 1) * count; ++i) {
      if (solid[i] == below && solid[i + 1] != below) {
        edges.push_back({samples[i], columns[column].draw, columns[column].weight});
      }
    }
  }

  samples.resize(edges.size());
  for (int half = stride / 2; half > 0; half /= 2) {
    std::ranges::transform(edges, samples.begin(), [half](const Candidate& edge) {
      return edge.sample + Vec3i{0, 0, half};
    });
    solid = ground.areSolid(samples);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i].sample.z += solid[i] == below ? half : 0;
    }
  }
  std::erase_if(edges,
                [&](const Candidate& edge) { return !box.meets(BoxQ::at(edge.sample * kVoxelQ)); });
  return edges;
}

void keepThoseWithHeadroom(std::vector<Instance>& instances, const LayerRules& rules,
                           const Ground& ground) {
  std::vector<Vec3i> samples;
  samples.reserve(instances.size() * kInstanceHeadroomSamples);
  for (const Instance& instance : instances) {
    const auto height = static_cast<int>(std::ceil(rules.description.height * instance.scale));
    for (int part = 1; part <= kInstanceHeadroomSamples; ++part) {
      samples.push_back(rules.sampleFrom(edgeOf(instance.position),
                                         greater(height * part / kInstanceHeadroomSamples, 1)));
    }
  }
  const std::vector<std::uint8_t> solid = ground.areSolid(samples);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    if (std::ranges::count(
            std::span(solid).subspan(i * kInstanceHeadroomSamples, kInstanceHeadroomSamples), 1) ==
        0) {
      instances[kept++] = instances[i];
    }
  }
  instances.resize(kept);
}

}  // namespace

Scatter::Scatter(std::span<const OpSpec> specs, const WorldConfiguration& configuration,
                 const Field& field, const Water& water)
    : water_(&water) {
  std::vector<Vec3d> clearings;
  for (const SpawnPoint& spawn : configuration.spawns) {
    clearings.push_back(spawn.floor);
  }
  for (const StratumInfo& stratum : configuration.strata) {
    clearings.push_back(stratum.landmark);
  }
  for (const OpSpec& spec : specs) {
    const LayerRules& rules = layers_.emplace_back(spec, layers_.size());
    maxLod_ = greater(maxLod_, rules.description.maxLod);
    std::vector<Habitat>& habitats = habitats_.emplace_back();
    for (const std::size_t index : strataOfLayer(spec, configuration.strata, field)) {
      if (std::optional<Habitat> habitat =
              Habitat::of(spec, field.stratum(index).context, clearings)) {
        habitats.push_back(*std::move(habitat));
      }
    }
    if (habitats.empty()) {
      spec.fail("can stand nowhere: none of its strata has its biomes between its bottom and top");
    }
  }
  checkLayerCosts(specs, layers_);
}

const LayerRules* Scatter::layerNamed(std::string_view name) const {
  const auto found = std::ranges::find_if(
      layers_, [name](const LayerRules& rules) { return rules.description.name == name; });
  return found != layers_.end() ? &*found : nullptr;
}

std::vector<ScatterLayer> Scatter::descriptions() const {
  std::vector<ScatterLayer> all;
  std::ranges::transform(layers_, std::back_inserter(all), &LayerRules::description);
  return all;
}

std::vector<Instance> Scatter::naturalOn(const BoxQ& edges, int lod, const Ground& generated,
                                         Workspace& workspace) const {
  std::vector<Instance> instances;
  for (const LayerRules& rules : layers_) {
    for (const Habitat& habitat : habitats_[rules.index]) {
      const std::optional<BoxQ> box = habitat.clip(edges);
      if (box && lod <= rules.description.maxLod) {
        std::vector<Candidate> found =
            crossedEdges(habitat.columnsIn(*box, rules, workspace), *box, rules, generated);
        habitat.thinByHeight(found, workspace);
        std::ranges::copy(instancesAt(found, rules, generated), std::back_inserter(instances));
      }
    }
  }
  return instances;
}

std::vector<Instance> Scatter::instancesAt(std::span<const Candidate> edges,
                                           const LayerRules& rules, const Ground& generated) const {
  std::vector<Vec3i> samples;
  std::ranges::transform(edges, std::back_inserter(samples), &Candidate::sample);
  const std::vector<EdgeCrossing> crossings = generated.crossingsOf(samples);
  std::vector<Instance> instances;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Vec3d anchor = toVoxels(samples[i] * kVoxelQ + Vec3i{0, 0, crossings[i].offsetQ});
    if (rules.accepts(crossings[i]) &&
        (rules.wetness == LayerRules::Wetness::any ||
         water_->levelAt(anchor).has_value() == (rules.wetness == LayerRules::Wetness::under))) {
      instances.push_back(rules.instanceAt(anchor, crossings[i]));
    }
  }
  keepThoseWithHeadroom(instances, rules, generated);
  return instances;
}

}  // namespace VoxelForgeCore::detail
