// Brushes, and the terms on which they act, in a log line.
#include <algorithm>
#include <limits>

#include <nlohmann/json.hpp>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/tile.h"
#include "edit/brush.h"
#include "edit/line_parts.h"
#include "edit/solid.h"
#include "json/base64.h"

namespace VoxelForgeCore::detail {
namespace {

// In the order of the enumerations.
const Names kShapes = {"sphere", "capsule", "rounded_box", "cylinder", "cone", "wedge"};
const Names kDirections = {"both", "down", "up"};
const Names kOperations = [] {
  Names names;
  for (const OperationTraits& traits : kOperationTraits) {
    names.push_back(traits.name);
  }
  return names;
}();

/// This limit only makes a number fit in a float. `quantizeBrushes` checks the real ranges.
constexpr double kLargestNumber = 1e30;

double readNumber(const JsonValue& json) {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  return std::clamp(json.number(-kAny, kAny), -kLargestNumber, kLargestNumber);
}

std::uint8_t readMaterialId(const JsonValue& json, const Palette& palette) {
  if (!json.isString() || palette.empty()) {
    return static_cast<std::uint8_t>(json.integer(0, 255));
  }
  Names names;
  for (const Material& material : palette) {
    names.emplace_back(material.name);
  }
  return palette[json.choice(names)].id;
}

std::vector<std::uint8_t> readMaterialIds(const std::optional<JsonValue>& json,
                                          const Palette& palette) {
  std::vector<std::uint8_t> ids;
  for (const JsonValue& material : json ? json->elements(0, 256) : std::vector<JsonValue>()) {
    ids.push_back(readMaterialId(material, palette));
  }
  return ids;
}

/// Each key is a material's name or id.
YieldCaps readCaps(const JsonValue& json, const Palette& palette) {
  YieldCaps caps;
  for (const auto& [key, units] : json.members()) {
    const bool isId = !key.empty() && key.find_first_not_of("0123456789") == std::string::npos;
    const std::string text = isId ? key : nlohmann::json(key).dump();
    const std::uint8_t id =
        readMaterialId(JsonValue::parse(text, text.size(), units.path()), palette);
    if (!caps.emplace(id, units.integer(0, std::int64_t{1} << 53)).second) {
      units.fail("its material is listed twice");
    }
  }
  return caps;
}

std::uint8_t impliedVersion(bool hasDigest) { return hasDigest ? 1 : kBrushVersion; }

void readDetails(const JsonValue& json, const Palette& palette, EditBrush& brush) {
  const auto field = [&](std::string_view key, EditBrush::Operation needing) {
    return brush.operation == needing ? json.require(key) : findGiven(json, key);
  };
  if (const auto rotation = findGiven(json, "rotation")) {
    brush.rotation = rotation->vector(kCoordinateLimitVoxels);
  }
  if (const auto endRadius = findGiven(json, "end_radius")) {
    brush.endRadius = readNumber(*endRadius);
  }
  if (const auto roughness = findGiven(json, "roughness")) {
    brush.roughness = readNumber(*roughness);
  }
  if (const auto plane = field("plane", EditBrush::Operation::flatten)) {
    plane->allowKeys({"point", "normal"});
    brush.plane = {plane->require("point").vector(kCoordinateLimitVoxels),
                   plane->require("normal").vector(kLargestNumber)};
  }
  if (const auto direction = findGiven(json, "direction")) {
    brush.direction = static_cast<EditBrush::Direction>(direction->choice(kDirections));
  }
  if (const auto distance = field("distance", EditBrush::Operation::erode)) {
    brush.distance = readNumber(*distance);
  }
  brush.spare = readMaterialIds(findGiven(json, "spare"), palette);
  brush.substitute = readMaterialIds(findGiven(json, "substitute"), palette);
  if (const auto asset = field("asset", EditBrush::Operation::paste)) {
    brush.asset = asset->hash();
  }
  if (const auto stamp = findGiven(json, "stamp")) {
    brush.stamp = readStamp(*stamp);
  }
  if (isScatterEdit(brush.operation)) {
    brush.layer = json.require("layer").string(kMaxNameBytes);
  }
  if (const auto scale = findGiven(json, "scale")) {
    brush.scale = readNumber(*scale);
  }
}

std::string formatTriple(const Vec3d& vector) {
  return "[" + formatNumber(vector.x) + "," + formatNumber(vector.y) + "," +
         formatNumber(vector.z) + "]";
}

void addDetails(std::string& object, const EditBrush& brush) {
  if (brush.rotation != Vec3d{}) {
    addMember(object, "rotation", formatTriple(brush.rotation));
  }
  if (brush.endRadius) {
    addMember(object, "end_radius", formatNumber(*brush.endRadius));
  }
  if (brush.roughness != 0) {
    addMember(object, "roughness", formatNumber(brush.roughness));
  }
  if (brush.operation == EditBrush::Operation::flatten) {
    addMember(object, "plane",
              R"({"point":)" + formatTriple(brush.plane.point) + R"(,"normal":)" +
                  formatTriple(brush.plane.normal) + "}");
  }
  if (brush.direction != EditBrush::Direction::both) {
    addWord(object, "direction", kDirections.at(static_cast<std::size_t>(brush.direction)));
  }
  if (brush.distance != 0) {
    addMember(object, "distance", formatNumber(brush.distance));
  }
  if (!brush.spare.empty()) {
    addMember(object, "spare", nlohmann::json(brush.spare).dump());
  }
  if (!brush.substitute.empty()) {
    addMember(object, "substitute", nlohmann::json(brush.substitute).dump());
  }
  if (brush.asset != 0) {
    addWord(object, "asset", formatHash(brush.asset));
  }
  if (brush.stamp) {
    addWord(object, "stamp", toBase64(brush.stamp.bytes()));
  }
  if (!brush.layer.empty()) {
    addMember(object, "layer", nlohmann::json(brush.layer).dump());
  }
  if (brush.scale != 0) {
    addMember(object, "scale", formatNumber(brush.scale));
  }
}

void addCaps(std::string& object, std::string_view key, const std::optional<YieldCaps>& caps) {
  if (caps) {
    addMember(object, key, "{");
    for (const auto& [material, units] : *caps) {
      addMember(object, std::to_string(material), std::to_string(units));
    }
    object += "}";
  }
}

}  // namespace

EditBrush readBrush(const JsonValue& json, const Palette& palette, bool hasDigest) {
  using enum EditBrush::Shape;
  using enum EditBrush::Operation;
  EditBrush brush{.version = impliedVersion(hasDigest)};
  // The version is checked first, since errors about a newer brush's other keys would mislead.
  if (const auto version = json.isObject() ? findGiven(json, "version") : std::nullopt) {
    brush.version = static_cast<std::uint8_t>(version->integer(1, kBrushVersion));
  }
  json.allowKeys({"shape",   "operation", "a",        "b",        "radius",     "strength",
                  "falloff", "material",  "version",  "rotation", "end_radius", "roughness",
                  "plane",   "direction", "distance", "spare",    "substitute", "asset",
                  "stamp",   "layer",     "scale"});
  const auto field = [&](std::string_view key, bool needed) {
    return needed ? json.require(key) : json.find(key);
  };
  const auto number = [&](std::string_view key, bool needed, double otherwise = 0) {
    const std::optional<JsonValue> value = field(key, needed);
    return value ? readNumber(*value) : otherwise;
  };

  brush.operation =
      static_cast<EditBrush::Operation>(json.require("operation").choice(kOperations));
  if (const auto shape = field("shape", !isScatterEdit(brush.operation))) {
    brush.shape = static_cast<EditBrush::Shape>(shape->choice(kShapes));
  }
  brush.a = json.require("a").vector(kCoordinateLimitVoxels);
  if (const auto b = field("b", brush.shape != sphere)) {
    brush.b = b->vector(kCoordinateLimitVoxels);
  }
  brush.radius = number(
      "radius", (brush.shape == sphere || hasAxis(brush.shape)) && !isScatterEdit(brush.operation));
  brush.strength = static_cast<float>(number("strength", brush.operation == densityOffset, 1));
  brush.falloff = static_cast<float>(number("falloff", false));
  if (const auto material = field("material", brush.operation == paint)) {
    brush.material = readMaterialId(*material, palette);
  }
  readDetails(json, palette, brush);
  return brush;
}

EditTerms readTerms(const JsonValue& line, const Palette& palette) {
  EditTerms terms;
  if (const auto power = findGiven(line, "power")) {
    terms.power = power->number(0, kMaxHardness);
  }
  if (const auto caps = findGiven(line, "max_dug")) {
    terms.maxDug = readCaps(*caps, palette);
  }
  if (const auto caps = findGiven(line, "max_added")) {
    terms.maxAdded = readCaps(*caps, palette);
  }
  if (const auto collapse = findGiven(line, "collapse")) {
    terms.collapse = collapse->boolean();
  }
  return terms;
}

std::string formatBrush(const EditBrush& brush, bool hasDigest) {
  using enum EditBrush::Operation;
  std::string object = "{";
  addWord(object, "shape", kShapes.at(static_cast<std::size_t>(brush.shape)));
  addWord(object, "operation", kOperations.at(static_cast<std::size_t>(brush.operation)));
  addMember(object, "a", formatTriple(brush.a));
  if (brush.shape != EditBrush::Shape::sphere) {
    addMember(object, "b", formatTriple(brush.b));
  }
  if (brush.shape != EditBrush::Shape::wedge) {
    addMember(object, "radius", formatNumber(brush.radius));
  }
  if (brush.operation == densityOffset || brush.operation == smooth) {
    addMember(object, "strength", formatNumber(brush.strength));
  }
  if (brush.operation == densityOffset || brush.falloff != 0) {
    addMember(object, "falloff", formatNumber(brush.falloff));
  }
  if (placesMaterial(brush)) {
    addMember(object, "material", std::to_string(brush.material));
  }
  addDetails(object, brush);
  if (brush.version != impliedVersion(hasDigest)) {
    addMember(object, "version", std::to_string(brush.version));
  }
  return object + "}";
}

void addTerms(std::string& object, const EditTerms& terms) {
  if (terms.power) {
    addMember(object, "power", formatNumber(*terms.power));
  }
  addCaps(object, "max_dug", terms.maxDug);
  addCaps(object, "max_added", terms.maxAdded);
  if (terms.collapse) {
    addMember(object, "collapse", "true");
  }
}

}  // namespace VoxelForgeCore::detail
