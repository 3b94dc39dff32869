#include "VoxelForgeCore/mining.h"

#include <algorithm>

#include "edit/brush.h"
#include "json/reader.h"

namespace VoxelForgeCore {
namespace {

void addMaterial(std::vector<std::uint8_t>& sorted, std::uint8_t id) {
  if (const auto place = std::ranges::lower_bound(sorted, id);
      place == sorted.end() || *place != id) {
    sorted.insert(place, id);
  }
}

bool meetsCap(const char* field, const std::optional<YieldCaps>& caps, std::uint8_t id,
              std::int64_t units, const Palette& palette, std::string& error) {
  const std::int64_t cap = !caps ? units : (caps->contains(id) ? caps->at(id) : 0);
  if (units > cap) {
    const auto material = std::ranges::find(palette, id, &Material::id);
    error = std::string(field) + ": the edit comes to " + std::to_string(units) + " units of " +
            (material != palette.end() ? detail::quote(material->name) : std::to_string(id)) +
            ", over the cap of " + std::to_string(cap);
  }
  return units <= cap;
}

}  // namespace

std::vector<EditBrush> withMiningRules(std::span<const EditBrush> brushes, const EditTerms& terms,
                                       const MiningRights& rights, const Palette& palette) {
  const double power =
      std::min(terms.power.value_or(kMaxHardness), rights.maxPower.value_or(kMaxHardness));
  std::vector<EditBrush> result(brushes.begin(), brushes.end());
  for (EditBrush& brush : result) {
    const bool paints = brush.operation == EditBrush::Operation::paint;
    const bool pastes = brush.operation == EditBrush::Operation::paste;
    // The field itself keeps undiggable rock, and with smoother walls than `spare` would.
    for (const Material& material : palette) {
      const bool isForbidden = !material.placeable && !rights.placesAnyMaterial;
      if (material.diggable &&
          ((material.hardness > power && detail::canSpare(brush)) || (paints && isForbidden))) {
        addMaterial(brush.spare, material.id);
      }
      if (pastes && isForbidden) {
        addMaterial(brush.substitute, material.id);
      }
    }
  }
  return result;
}

bool meetsCaps(const Yields& yields, const EditTerms& terms, const Palette& palette,
               std::string& error) {
  return std::ranges::all_of(yields, [&](const Yield& yield) {
    return meetsCap("max_dug", terms.maxDug, yield.material, yield.dug, palette, error) &&
           meetsCap("max_added", terms.maxAdded, yield.material, yield.added, palette, error);
  });
}

}  // namespace VoxelForgeCore
