// Sums of yields, and their JSON.
#include "VoxelForgeCore/yields.h"

#include <algorithm>
#include <bitset>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "edit/line_parts.h"

namespace VoxelForgeCore {

void addYields(Yields& total, const Yields& more, int sign) {
  for (const Yield& yield : more) {
    auto place = std::ranges::lower_bound(total, yield.material, {}, &Yield::material);
    if (place == total.end() || place->material != yield.material) {
      place = total.insert(place, {yield.material});
    }
    place->dug += sign * yield.dug;
    place->added += sign * yield.added;
    if (place->dug == 0 && place->added == 0) {
      total.erase(place);
    }
  }
}

std::string formatYields(const Yields& yields) {
  std::string text = "[";
  for (const auto& [material, dug, added] : yields) {
    text += text.ends_with('[') ? "{" : ",{";
    text += R"("material":)" + std::to_string(material) + R"(,"dug":)" + std::to_string(dug) +
            R"(,"added":)" + std::to_string(added) + "}";
  }
  return text + "]";
}

Yields detail::readYields(const JsonValue& json) {
  // The most that every JSON reader holds exactly.
  constexpr std::int64_t kLargest = std::int64_t{1} << 53;
  Yields yields;
  std::bitset<256> isListed;
  for (const JsonValue& yield : json.elements(0, isListed.size())) {
    yield.allowKeys({"material", "dug", "added"});
    const auto material = static_cast<std::uint8_t>(yield.require("material").integer(0, 255));
    if (isListed[material]) {
      yield.fail("its material is listed twice");
    }
    isListed[material] = true;
    addYields(yields, {{material, yield.require("dug").integer(-kLargest, kLargest),
                        yield.require("added").integer(-kLargest, kLargest)}});
  }
  return yields;
}

}  // namespace VoxelForgeCore
