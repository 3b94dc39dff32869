#include "load/palette.h"

#include <algorithm>
#include <charconv>

#include "VoxelForgeCore/mining.h"
#include "VoxelForgeCore/tile.h"
#include "load/world_spec.h"

namespace VoxelForgeCore::detail {
namespace {

Color colorOf(std::uint32_t rgb, std::uint8_t id) {
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
          static_cast<std::uint8_t>(rgb), id};
}

Material readEntry(const JsonValue& entry) {
  entry.allowKeys(
      {"id", "name", "color", "diggable", "placeable", "hardness", "kilograms_per_cubic_metre"});
  const auto id = static_cast<std::uint8_t>(entry.require("id").integer(0, 255));
  const bool isBuiltIn = id < builtInPalette().size();
  Material material = isBuiltIn ? builtInPalette()[id] : Material{id};
  if (const auto name = isBuiltIn ? entry.find("name") : entry.require("name")) {
    material.name = name->string(kMaxLabelBytes);
  }
  if (const auto color = isBuiltIn ? entry.find("color") : entry.require("color")) {
    material.color = colorOf(readColor(*color), id);
  }
  if (const auto diggable = entry.find("diggable")) {
    material.diggable = diggable->boolean();
  }
  if (const auto placeable = entry.find("placeable")) {
    material.placeable = placeable->boolean();
  }
  if (const auto hardness = entry.find("hardness")) {
    material.hardness = hardness->number(0, kMaxHardness);
  }
  if (const auto mass = entry.find("kilograms_per_cubic_metre")) {
    material.kilogramsPerCubicMetre = mass->number(1, kMaxKilogramsPerCubicMetre);
  }
  return material;
}

}  // namespace

const Palette& builtInPalette() {
  static const Palette kPalette = [] {
    struct Entry {
      const char* name;
      std::uint32_t rgb;
      double hardness;
      double kilogramsPerCubicMetre;
      bool placeable = true;
    };
    Palette palette;
    for (const Entry& entry :
         std::initializer_list<Entry>{{"stone", 0x8b8680, 2, 2500},
                                      {"bedrock", 0x45424a, 5, 3000, false},
                                      {"soil", 0x6e5138, 1, 1500},
                                      {"grass", 0x5f8f3e, 1, 1400},
                                      {"sand", 0xd6c291, 1, 1600},
                                      {"snow", 0xedf1f5, 1, 400},
                                      {"limestone", 0xb9ad94, 2, 2400},
                                      {"sandstone", 0xb98457, 2, 2300},
                                      {"basalt", 0x55545f, 3, 2900},
                                      {"slate", 0x66737f, 3, 2700},
                                      {"moss", 0x55763f, 1, 1200},
                                      {"clay", 0x9a7558, 1, 1800},
                                      {"gravel", 0x998e7c, 1, 1700},
                                      {"coral", 0xc9737a, 2, 1500},
                                      {"crystal", 0x9d8cf0, 4, 2650, false},
                                      {"coal_ore", 0x2d2b2c, 2, 1500, false},
                                      {"iron_ore", 0x9a5238, 3, 4500, false},
                                      {"copper_ore", 0x49a08c, 3, 3500, false},
                                      {"gold_ore", 0xe0b53c, 4, 5000, false}}) {
      const auto id = static_cast<std::uint8_t>(palette.size());
      palette.push_back({id, entry.name, colorOf(entry.rgb, id), true, entry.placeable,
                         entry.hardness, entry.kilogramsPerCubicMetre});
    }
    return palette;
  }();
  return kPalette;
}

double usualKilogramsPerCubicMetre(std::uint8_t id) {
  return (id < builtInPalette().size() ? builtInPalette()[id] : Material()).kilogramsPerCubicMetre;
}

Palette readPalette(const JsonValue& materials) {
  Palette palette;
  const auto hasId = [&](int id) {
    return std::ranges::find(palette, id, &Material::id) != palette.end();
  };
  const auto hasName = [&](const std::string& name) {
    return std::ranges::any_of(palette,
                               [&](const Material& other) { return sameName(other.name, name); });
  };
  for (const JsonValue& entry : materials.elements(0, 256)) {
    Material material = readEntry(entry);
    if (hasId(material.id)) {
      entry.fail("the id " + std::to_string(material.id) + " is used twice");
    }
    if (hasName(material.name)) {
      entry.fail("the name " + quote(material.name) + " is used twice");
    }
    palette.push_back(std::move(material));
  }
  for (Material material : builtInPalette()) {
    if (!hasId(material.id)) {
      // If the world has used a built-in material's name, the built-in one is renamed.
      while (hasName(material.name)) {
        material.name = "builtin_" + material.name;
      }
      palette.push_back(std::move(material));
    }
  }
  std::ranges::sort(palette, {}, &Material::id);
  return palette;
}

int readMaterial(const JsonValue& value, const Palette& palette) {
  if (value.isString()) {
    Names names;
    for (const Material& material : palette) {
      names.emplace_back(material.name);
    }
    return palette[value.choice(names)].id;
  }
  const auto id = static_cast<int>(value.integer(0, 255));
  if (std::ranges::find(palette, id, &Material::id) == palette.end()) {
    value.fail("no material has the id " + std::to_string(id) + "; add it to \"materials\"");
  }
  return id;
}

std::uint32_t readColor(const JsonValue& value) {
  std::uint32_t rgb = 0;
  if (value.isArray()) {
    for (const JsonValue& channel : value.elements(3, 3)) {
      rgb = rgb << 8 | static_cast<std::uint32_t>(channel.integer(0, 255));
    }
    return rgb;
  }
  const std::optional<std::uint32_t> color =
      parseColor(value.isString() ? value.string(kMaxLabelBytes) : "");
  if (!color) {
    value.fail("expected a colour such as \"#8a7f72\" or [138, 127, 114]");
  }
  return *color;
}

std::optional<std::uint32_t> parseColor(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  std::uint32_t rgb = 0;
  const bool isColor =
      digits.size() == 6 &&
      std::from_chars(digits.data(), digits.data() + 6, rgb, 16).ptr == digits.data() + 6;
  return isColor ? std::optional(rgb) : std::nullopt;
}

std::string formatColor(std::uint32_t rgb) { return "#" + formatHash(rgb).substr(10); }

std::string formatColor(const Color& color) {
  return formatColor(static_cast<std::uint32_t>(color.r << 16 | color.g << 8 | color.b));
}

}  // namespace VoxelForgeCore::detail
