#include "world/view_scatter.h"

#include <algorithm>

#include "VoxelForgeCore/internal/tile_products.h"
#include "load/terrain.h"
#include "scatter/instance.h"
#include "scatter/standing.h"
#include "world/view_access.h"

namespace VoxelForgeCore {
namespace detail {

namespace {

/// Reads a view's terrain with and without its edits. It serves one call.
class ScatterReader {
 public:
  explicit ScatterReader(const WorldView& view)
      : view_(view), terrain_(Terrain::of(view.snapshot())), sampler_(ViewAccess::samplerOf(view)) {
    workspace_.share(terrain_.field.memo());
  }

  Ground edited(const TileSurface* known = nullptr) {
    return {
        [this](const Points& points, Channels wanted) { return sampler_.sample(points, wanted); },
        sampler_.arena(), known};
  }

  std::vector<Instance> inTile(const TileSurface& surface) {
    const TileKey& key = surface.key;
    BoxQ edges = latticeOf(key).box();
    edges.high = edges.high - Vec3i{1, 1, 1} * kVoxelQ;
    const TileSurface* const fine = key.lod == 0 ? &surface : nullptr;
    if (fine != nullptr) {
      workspace_.standOn(Footprint::of(key));
    }
    const BoxQ sampled = latticeWithApron(key).box();
    if (isEdited(sampled)) {
      // A tile that is being edited is asked for repeatedly, so its natural instances are cached.
      const auto [x, y, z] = key.coordinate;
      return underEdits(*terrain_.field.memo().recall({&terrain_.scatter, {x, y, z, key.lod}},
                                                      [&] { return natural(edges, key.lod); }),
                        edges, key.lod, fine);
    }
    // A coarse lattice may miss a surface that lies between its samples, but a bound does not.
    const bool isBare = surface.crossings.empty() && isProvedUniform(sampled);
    return underEdits(isBare ? std::vector<Instance>() : natural(edges, key.lod, fine), edges,
                      key.lod, fine);
  }

  std::vector<Instance> onEdges(const BoxQ& edges) {
    return underEdits(natural(edges, 0), edges, 0, nullptr);
  }

 private:
  Ground generated(const TileSurface* known = nullptr) {
    return {[this](const Points& points, Channels wanted) {
              return terrain_.field.evaluate(points, wanted, workspace_);
            },
            workspace_.arena, known};
  }

  /// Whether a brush may reach the box. It can be true even if no active brush changes the box.
  bool isEdited(const BoxQ& box) const {
    return !sampler_.extraBrushes().empty() || sampler_.isCrowded(box, 1);
  }

  bool isProvedUniform(const BoxQ& box) {
    const Range density = terrain_.field.bound(box, workspace_);
    return density.high < 0 || density.low >= 0;
  }

  std::vector<Instance> natural(const BoxQ& edges, int lod, const TileSurface* known = nullptr) {
    return terrain_.scatter.naturalOn(edges, lod, generated(known), workspace_);
  }

  std::vector<Instance> underEdits(std::vector<Instance> instances, const BoxQ& edges, int lod,
                                   const TileSurface* known) {
    const Scatter& scatter = terrain_.scatter;
    const VoxelBox anchors{toVoxels(edges.low), toVoxels(edges.high) + Vec3d{0, 0, 1}};
    const std::vector<EditBrush> edits = view_.scatterEditsIn(anchors);
    applyScatterEdits(edits, edges, lod, scatter, instances);

    if (!edits.empty() || isEdited(edges.grown({0, 0, (kMaxClearanceVoxels + 1) * kVoxelQ}))) {
      // A planting may have lost its ground to a rollback or a revision, so it is always checked.
      const auto doubtful = std::ranges::partition(instances, [&](const Instance& instance) {
        return known == nullptr && edits.empty() && !isEdited(spaceOf(instance, scatter));
      });
      const std::vector<Instance> standing =
          standingAmong(doubtful, scatter, edited(known), generated());
      instances.erase(doubtful.begin(), doubtful.end());
      instances.insert(instances.end(), standing.begin(), standing.end());
    }
    sortInstances(instances);
    return instances;
  }

  const WorldView& view_;
  const Terrain& terrain_;
  Sampler sampler_;
  Workspace workspace_{true};
};

}  // namespace

TileInstances instancesOf(const TileSurface& surface, const WorldView& view) {
  // Every instance of a level-0 tile stands on one of its crossings.
  if (surface.key.lod > Terrain::of(view.snapshot()).scatter.maxLod() ||
      !isValidTile(surface.key) || (surface.key.lod == 0 && surface.crossings.empty())) {
    return {};
  }
  TileInstances tile{ScatterReader(view).inTile(surface)};
  tile.instances.resize(lesser(tile.instances.size(), kMaxTileInstances));
  tile.hash = hashInstances(tile.instances, view.snapshot().configuration().scatter);
  return tile;
}

}  // namespace detail

std::vector<Instance> instancesIn(const WorldView& view, const VoxelBox& box) {
  using namespace detail;
  if (view.snapshot().configuration().scatter.empty()) {
    return {};
  }
  const BoxQ edges{edgeOf(toVoxels(toWorldQ(box.low))) * kVoxelQ,
                   edgeOf(toVoxels(toWorldQ(box.high))) * kVoxelQ};
  if (!edges.meets(edges)) {
    return {};
  }
  std::vector<Instance> instances = ScatterReader(view).onEdges(edges);
  std::erase_if(instances, [&](const Instance& instance) {
    const auto [x, y, z] = instance.position;
    return x < box.low.x || y < box.low.y || z < box.low.z || x > box.high.x || y > box.high.y ||
           z > box.high.z;
  });
  return instances;
}

std::optional<Vec3d> findPlantingAnchor(const WorldView& view, const EditBrush& plant) {
  using namespace detail;
  ScatterReader reader(view);
  const std::vector<Vec3d> anchors =
      plantingAnchors(plant, Terrain::of(view.snapshot()).scatter, reader.edited());
  if (anchors.empty()) {
    return std::nullopt;
  }
  // An anchor is taken if the layer has an instance on its edge, at whatever height.
  BoxQ edges = BoxQ::at(edgeOf(anchors.front()) * kVoxelQ);
  for (const Vec3d& anchor : anchors) {
    edges = edges.joined(BoxQ::at(edgeOf(anchor) * kVoxelQ));
  }
  const std::vector<Instance> others = reader.onEdges(edges);
  const auto vacant = std::ranges::find_if(anchors, [&](const Vec3d& anchor) {
    return std::ranges::none_of(others, [&, edge = edgeOf(anchor)](const Instance& other) {
      return edgeOf(other.position) == edge &&
             view.snapshot().configuration().scatter[other.layer].name == plant.layer;
    });
  });
  return vacant != anchors.end() ? std::optional(*vacant) : std::nullopt;
}

int productMarginVoxels(const ResolvedWorldSnapshot& snapshot) {
  // A planted instance may be of any scale.
  return snapshot.configuration().scatter.empty() ? 0 : detail::kMaxClearanceVoxels;
}

}  // namespace VoxelForgeCore
