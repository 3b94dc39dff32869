#include "scatter/standing.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "scatter/instance.h"

namespace VoxelForgeCore::detail {
namespace {

/// An edit may move the surface this far from an anchor, which is just under 5 cm.
constexpr int kAnchorToleranceQ = 48;
constexpr double kWidestPlantingVoxels = 16;

float scaleOfPlanting(const EditBrush& plant) {
  return roundedScale(plant.scale > 0 ? plant.scale : 1);
}

Instance plantedBy(const EditBrush& plant, const LayerRules& rules) {
  const int yaw = static_cast<int>(std::floor(plant.rotation.x + 0.5)) % 360;
  return {instanceId(rules.description.name, plant.a),
          toVoxels(toQ(plant.a)),
          {0, 0, rules.hangs ? -1.0f : 1.0f},
          static_cast<float>((yaw + 360) % 360),
          scaleOfPlanting(plant),
          rules.index};
}

}  // namespace

void applyScatterEdits(std::span<const EditBrush> edits, const BoxQ& edges, int lod,
                       const Scatter& scatter, std::vector<Instance>& instances) {
  // For each place, the last edit decides: a planting, or null for a harvest.
  std::map<std::pair<std::uint8_t, Vec3i>, const EditBrush*> outcomes;
  for (const EditBrush& edit : edits) {
    const LayerRules* const rules = scatter.layerNamed(edit.layer);
    const Vec3i anchorQ = toQ(edit.a);
    if (rules != nullptr && lod <= rules->description.maxLod && anchorQ.x % kVoxelQ == 0 &&
        anchorQ.y % kVoxelQ == 0 && edges.meets(BoxQ::at(edgeOf(edit.a) * kVoxelQ))) {
      outcomes[{rules->index, anchorQ}] =
          edit.operation == EditBrush::Operation::plant ? &edit : nullptr;
    }
  }
  std::erase_if(instances, [&](const Instance& instance) {
    return !outcomes.empty() && outcomes.contains({instance.layer, toQ(instance.position)});
  });
  for (const auto& [place, plant] : outcomes) {
    if (plant != nullptr) {
      instances.push_back(plantedBy(*plant, scatter.layers()[place.first]));
    }
  }
}

BoxQ spaceOf(const Instance& instance, const Scatter& scatter) {
  const LayerRules& rules = scatter.layers()[instance.layer];
  const Vec3i edge = edgeOf(instance.position);
  return BoxQ::at(rules.sampleFrom(edge) * kVoxelQ)
      .joined(BoxQ::at(rules.sampleFrom(edge, rules.clearanceOf(instance.scale)) * kVoxelQ));
}

std::vector<Instance> standingAmong(std::span<const Instance> instances, const Scatter& scatter,
                                    const Ground& edited, const Ground& generated) {
  // Each instance has a run of samples, from its rock out through its space.
  std::vector<Vec3i> samples;
  std::vector<std::size_t> starts{0};
  for (const Instance& instance : instances) {
    const LayerRules& rules = scatter.layers()[instance.layer];
    const Vec3i edge = edgeOf(instance.position);
    for (int step = 0, last = rules.clearanceOf(instance.scale); step <= last; ++step) {
      samples.push_back(rules.sampleFrom(edge, step));
    }
    starts.push_back(samples.size());
  }
  const std::vector<std::uint8_t> solid = edited.areSolid(samples);

  std::vector<std::size_t> anchored;
  std::vector<Vec3i> edges;
  std::vector<Vec3i> obstacles;
  std::vector<std::size_t> obstructed;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    if (solid[starts[i]] == 0 || solid[starts[i] + 1] == 1) {
      continue;
    }
    anchored.push_back(i);
    edges.push_back(edgeOf(instances[i].position));
    for (std::size_t sample = starts[i] + 2; sample < starts[i + 1]; ++sample) {
      if (solid[sample] == 1) {
        obstacles.push_back(samples[sample]);
        obstructed.push_back(i);
      }
    }
  }

  // Rock that was always there does not count, or an edit nearby would remove what it never
  // touched.
  std::vector<bool> isWalledIn(instances.size());
  const std::vector<std::uint8_t> wasSolid = generated.areSolid(obstacles);
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    if (wasSolid[i] == 0) {
      isWalledIn[obstructed[i]] = true;
    }
  }
  const std::vector<EdgeCrossing> crossings = edited.crossingsOf(edges);
  std::vector<Instance> standing;
  for (std::size_t i = 0; i < anchored.size(); ++i) {
    const Instance& instance = instances[anchored[i]];
    const int movedQ = edges[i].z * kVoxelQ + crossings[i].offsetQ - toQ(instance.position.z);
    if (!isWalledIn[anchored[i]] && std::abs(movedQ) <= kAnchorToleranceQ) {
      standing.push_back(instance);
    }
  }
  return standing;
}

std::vector<Vec3d> plantingAnchors(const EditBrush& plant, const Scatter& scatter,
                                   const Ground& edited) {
  const LayerRules* const rules = scatter.layerNamed(plant.layer);
  if (rules == nullptr || !(plant.radius > 0)) {
    return {};
  }
  const double radius = lesser(plant.radius, kWidestPlantingVoxels);
  const Vec3d centre = toVoxels(toWorldQ(plant.a));
  const int reach = static_cast<int>(radius) + 1;
  const int clearance = rules->clearanceOf(scaleOfPlanting(plant));
  // Each column is sampled in the layer's direction of growth, and goes on through the clearance
  // that an instance on its last edge would need.
  const int count = 2 * reach + 1 + clearance;
  std::vector<Vec3i> samples;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      for (int step = 0; step < count; ++step) {
        samples.push_back(rules->sampleFrom(edgeOf(centre) + Vec3i{x, y, 0}, step - reach));
      }
    }
  }
  const std::vector<std::uint8_t> solid = edited.areSolid(samples);
  std::vector<Vec3i> edges;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (static_cast<int>(i % count) <= 2 * reach && solid[i] == 1 &&
        std::ranges::count(std::span(solid).subspan(i + 1, clearance), 1) == 0) {
      edges.push_back(samples[i] - Vec3i{0, 0, rules->hangs ? 1 : 0});
    }
  }

  const std::vector<EdgeCrossing> crossings = edited.crossingsOf(edges);
  std::vector<Vec3d> anchors;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Vec3d anchor = toVoxels(edges[i] * kVoxelQ + Vec3i{0, 0, crossings[i].offsetQ});
    if (length(anchor - centre) <= radius && isInWorld(anchor)) {
      anchors.push_back(anchor);
    }
  }
  std::ranges::sort(anchors, {}, [&](const Vec3d& anchor) {
    return std::tuple(length(anchor - centre), anchor.x, anchor.y, anchor.z);
  });
  return anchors;
}

}  // namespace VoxelForgeCore::detail
