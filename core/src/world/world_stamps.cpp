// Brushes that read the terrain or an asset, and the assets themselves.
#include <algorithm>

#include "VoxelForgeCore/world.h"
#include "json/reader.h"
#include "sculpt/prefab.h"
#include "sculpt/relief.h"
#include "world/anchors.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

/// Makes a paste substitute the stamp's undiggable materials. Only generated rock resists digging,
/// so such pasted rock could be dug after all.
void substituteUndiggable(const StampGrid& grid, const Palette& palette, EditBrush& paste) {
  for (const Material& material : palette) {
    if (!material.diggable && grid.hasMaterial[material.id] &&
        std::ranges::count(paste.substitute, material.id) == 0) {
      paste.substitute.push_back(material.id);
    }
  }
  std::ranges::sort(paste.substitute);
}

}  // namespace

std::vector<Brush> WorldView::prepare(std::span<const EditBrush> brushes, std::string& error,
                                      bool areLogged) const {
  const Palette& palette = snapshot_.configuration().palette;
  std::vector<Brush> prepared;
  prepared.reserve(brushes.size());
  const auto refuse = [&](const std::string& cause) {
    error = error.empty() ? "brushes[" + std::to_string(prepared.size()) + "]." + cause : error;
  };
  for (const EditBrush& given : brushes) {
    if (!given.stamp && !needsResolving(given)) {
      prepared.emplace_back(given);
      continue;
    }
    EditBrush brush = given;
    std::shared_ptr<const StampGrid> grid;
    if (isScatterEdit(brush.operation)) {
      try {
        brush = anchored(withPrepared(prepared), brush);
      } catch (const InputError& absence) {
        refuse(absence.what());
      }
    } else if (brush.operation != EditBrush::Operation::paste) {
      if (!brush.stamp) {
        const WorldView before = withPrepared(prepared);
        Sampler source = before.sampler(tileAt(brush.a, 0));
        brush.stamp = resolveRelief(brush, source, palette);
      }
      try {
        grid = std::make_shared<const StampGrid>(unpackChange(brush));
      } catch (const InputError& damage) {
        refuse(std::string("stamp: ") + damage.what());
      }
    } else if (const Assets::Entry* asset = edits_->assets->find(brush.asset, sequence_);
               asset != nullptr && asset->grid) {
      grid = asset->grid;
      if (!areLogged) {
        substituteUndiggable(*grid, palette, brush);
      }
    } else {
      refuse("asset: the world has no asset " + formatHash(brush.asset));
    }
    prepared.emplace_back(brush, std::move(grid));
  }
  return prepared;
}

std::optional<std::vector<EditBrush>> WorldView::resolveBrushes(std::span<const EditBrush> brushes,
                                                                std::string& error) const {
  std::string refusal;
  std::vector<EditBrush> resolved;
  resolved.reserve(brushes.size());
  for (const Brush& brush : prepare(brushes, refusal)) {
    resolved.push_back(brush.description());
  }
  if (!refusal.empty()) {
    error = refusal;
    return std::nullopt;
  }
  return resolved;
}

std::optional<Stamp> WorldView::copy(const VoxelBox& box, std::string& error,
                                     bool hidesBuried) const {
  std::optional<Stamp> stamp = reportErrors(error, [&] {
    Sampler source = sampler(tileAt(box.low, 0));
    return copyTerrain(box, hidesBuried, source);
  });
  error = stamp ? error : "box: " + error;
  return stamp;
}

std::optional<WorldView::AddedAsset> WorldView::findAsset(std::uint64_t hash) const {
  const Assets::Entry* entry = edits_->assets->find(hash, sequence_);
  return entry != nullptr ? std::optional(AddedAsset{entry->asset, entry->sequence}) : std::nullopt;
}

std::vector<WorldView::AddedAsset> WorldView::assets() const {
  std::vector<AddedAsset> all;
  for (const Assets::Entry* entry : edits_->assets->upTo(sequence_)) {
    all.push_back({entry->asset, entry->sequence});
  }
  return all;
}

bool WorldView::checkAsset(const Asset& asset, std::string& error) const {
  return edits_->assets->check(asset, error).has_value();
}

}  // namespace VoxelForgeCore
