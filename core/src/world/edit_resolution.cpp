#include "VoxelForgeCore/internal/edit_resolution.h"

#include <algorithm>

#include "json/reader.h"
#include "math/voxel_box.h"
#include "sculpt/collapse.h"
#include "world/anchors.h"

namespace VoxelForgeCore {

/// For one edit.
class detail::EditResolver {
 public:
  EditResolver(const WorldView& view, const EditTerms& terms, const ResolutionOptions& options)
      : view_(view),
        configuration_(view.snapshot().configuration()),
        terms_(terms),
        options_(options) {}

  Resolution run(std::span<const EditBrush> requested) && {
    std::vector<EditBrush> brushes =
        withMiningRules(requested, terms_, options_.rights, configuration_.palette);
    for (std::size_t index = 0; index < brushes.size() && isAccepted(); ++index) {
      if (EditBrush& brush = brushes[index];
          editsScatter(brush) && (needsResolving(brush) || !options_.trustsAnchors)) {
        checkLayer(brush, "brushes[" + std::to_string(index) + "].layer: ");
        // A radius above kAnchoredRadius makes the resolver look for the brush's anchor.
        brush.radius = greater(brush.radius, 2 * kAnchoredRadius);
      }
    }
    if (isAccepted()) {
      resolve(brushes);
    }
    if (isAccepted() && (options_.needsYields || terms_.maxDug || terms_.maxAdded)) {
      measure();
    }
    return std::move(result_);
  }

 private:
  using Fault = Resolution::Fault;

  bool isAccepted() const { return result_.fault == Fault::none; }

  void refuse(Fault fault, std::string error) {
    result_.fault = fault;
    result_.error = std::move(error);
  }

  /// What a layer pays and costs is under the same rules as the rock of those materials.
  void checkLayer(const EditBrush& brush, const std::string& field) {
    const ScatterLayer* layer = findLayer(configuration_, brush.layer);
    if (layer == nullptr) {
      refuse(Fault::invalid, field + unknownLayer(brush.layer));
      return;
    }
    const double power = lesser(terms_.power.value_or(kMaxHardness),
                                options_.rights.maxPower.value_or(kMaxHardness));
    for (const Material& material : configuration_.palette) {
      if (std::ranges::count(layer->yields, material.id, &Yield::material) == 0) {
        continue;
      }
      const std::string subject = field + quote(layer->name) + " is of " + quote(material.name);
      if (brush.operation == EditBrush::Operation::harvest && material.hardness > power) {
        refuse(Fault::denied, subject + ", which is harder than the edit's power");
      } else if (brush.operation == EditBrush::Operation::plant && !material.placeable &&
                 !options_.rights.placesAnyMaterial) {
        refuse(Fault::denied, subject + ", which is not placeable");
      }
    }
  }

  void resolve(std::span<const EditBrush> brushes) {
    std::string error;
    const std::vector<Brush> prepared = view_.prepare(brushes, error);
    result_.brushes.reserve(prepared.size());
    for (const Brush& brush : prepared) {
      result_.brushes.push_back(brush.description());
    }
    if (!error.empty()) {
      const bool lacksAnchor = std::ranges::any_of(result_.brushes, [](const EditBrush& brush) {
        return editsScatter(brush) && needsResolving(brush);
      });
      refuse(lacksAnchor ? Fault::noAnchor : Fault::invalid, error);
    } else if (terms_.collapse) {
      addCollapse(prepared);
    }
  }

  void addCollapse(std::span<const Brush> prepared) {
    const WorldView dug = view_.withPrepared(prepared);
    const TileKey tile = tileAt(result_.brushes.front().a, 0);
    Sampler before = view_.sampler(tile);
    Sampler after = dug.sampler(tile);
    const LooseSearchResult found = searchLooseRock(prepared, before, after);
    for (const BoxQ& box : found.readBoxes) {
      result_.searchedBoxes.push_back({convert<double>(box.low), convert<double>(box.high)});
    }
    if (found.bodies.empty()) {
      return;
    }
    // A piece's stamp and its yields read up to the reach of its brush.
    constexpr double kPieceReadVoxels = 5;
    for (VoxelBox& box : result_.searchedBoxes) {
      box = grownBox(box, kPieceReadVoxels);
    }
    std::ranges::move(
        resolveCollapse(found.bodies, {spared(), configuration_.palette, options_.mayRemove},
                        after),
        std::back_inserter(result_.brushes));
  }

  /// What any of the brushes that dig spares, and what is too hard for the edit.
  std::vector<std::uint8_t> spared() const {
    EditBrush all{.operation = EditBrush::Operation::collapse};
    for (const EditBrush& brush : result_.brushes) {
      if (canDig(brush)) {
        std::vector<std::uint8_t> joined;
        std::ranges::set_union(all.spare, brush.spare, std::back_inserter(joined));
        all.spare = std::move(joined);
      }
    }
    return withMiningRules({&all, 1}, terms_, options_.rights, configuration_.palette)
        .front()
        .spare;
  }

  void measure() {
    const std::span<const EditBrush> own = withoutCollapse(result_.brushes);
    result_.yields = view_.measureYields(own);
    if (const auto pieces = std::span(result_.brushes).subspan(own.size()); !pieces.empty()) {
      result_.collapseYields = view_.withBrushes(own).measureYields(pieces);
    }
    Yields total = result_.yields;
    addYields(total, result_.collapseYields);
    if (std::string error; !meetsCaps(total, terms_, configuration_.palette, error)) {
      refuse(Fault::overCap, error);
    }
  }

  const WorldView& view_;
  const WorldConfiguration& configuration_;
  const EditTerms& terms_;
  const ResolutionOptions& options_;
  Resolution result_;
};

Resolution resolveEdit(const WorldView& view, std::span<const EditBrush> brushes,
                       const EditTerms& terms, const ResolutionOptions& options) {
  return detail::EditResolver(view, terms, options).run(brushes);
}

}  // namespace VoxelForgeCore
