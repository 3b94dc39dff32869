// A manifest's type lists its fields once, in a `describe` function. Reading, writing and hashing
// each walk that list, so they cannot disagree about names, order or versions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/plan.h"
#include "json/reader.h"

namespace VoxelForgeCore::detail {

/// An integer field. A recipe gives it in whole units, and a manifest in `perUnit` parts of them.
struct FieldRule {
  std::string_view name;
  std::int32_t perUnit;
  /// In whole units.
  double lowest;
  double highest;
  /// Whether a recipe must give it too.
  bool required = false;
};

namespace rule {
constexpr FieldRule whole(std::string_view name, double lowest, double highest) {
  return {name, 1, lowest, highest};
}
/// Voxels or degrees.
constexpr FieldRule fine(std::string_view name, double lowest, double highest) {
  return {name, kSubvoxelsPerVoxel, lowest, highest};
}
constexpr FieldRule share(std::string_view name, double lowest = 0, double highest = 1) {
  return {name, 65536, lowest, highest};
}
constexpr FieldRule required(FieldRule field) {
  field.required = true;
  return field;
}
constexpr FieldRule kId = whole("id", 1, 2'147'483'647);
}  // namespace rule

/// Visits the fields of one JSON object.
class Fields {
 public:
  using Body = std::function<void(Fields&)>;

  struct List {
    std::string_view name;
    std::size_t size;
    std::size_t fewest;
    std::size_t most;
    std::function<void(std::size_t)> resize;
    std::function<void(Fields&, std::size_t)> describeItem;
  };

  virtual ~Fields() = default;

  /// The family's name, the schema version and the units.
  virtual void header(PlanFamily family) = 0;
  /// The number that `since` compares with. With `firstIsImplied`, version 1 is spelt by absence.
  virtual void version(const FieldRule& field, std::int32_t& value, bool firstIsImplied) = 0;
  /// Fields that exist only from that version on.
  virtual void since(std::int32_t version, const Body& body) = 0;
  /// Fields that have a content hash of their own, which stands for them in the enclosing one.
  virtual void hashed(std::uint64_t& hash, const Body& body) = 0;

  virtual void integer(const FieldRule& field, std::int32_t& value) = 0;
  /// From 1. A recipe may give the name instead.
  virtual void choice(std::string_view name, const Names& names, std::int32_t& value);
  virtual void flag(std::string_view name, bool& value) = 0;
  virtual void seed(std::int64_t& value) = 0;
  /// Each coordinate is within `limitVoxels` of zero.
  virtual void point(std::string_view name, double limitVoxels, Vec3i& valueQ) = 0;
  virtual void object(std::string_view name, const Body& body) = 0;
  /// Whether an optional field is there. `present` says what the value in memory holds.
  virtual bool isPresent(std::string_view name, bool present) = 0;
  virtual void list(const List& items) = 0;
  /// A key that only a recipe may have, and that the planner reads.
  virtual void recipeKey(std::string_view /*name*/) {}

  /// A list of things with ids. Where a recipe gives none, they count from 1.
  template <typename Item>
  void items(std::string_view name, std::vector<Item>& values, std::size_t fewest, std::size_t most,
             void (*describe)(Fields&, Item&)) {
    const auto resize = [&](std::size_t size) {
      values.clear();
      while (values.size() < size) {
        values.push_back({.id = static_cast<std::int32_t>(values.size() + 1)});
      }
    };
    list({name, values.size(), fewest, most, resize, [&](Fields& item, std::size_t index) {
            item.integer(rule::kId, values[index].id);
            describe(item, values[index]);
          }});
  }

  /// The value of an optional field, made if need be, or null if it is not there.
  template <typename Value>
  Value* optional(std::string_view name, std::optional<Value>& value) {
    if (!isPresent(name, value.has_value())) {
      return nullptr;
    }
    return value ? &*value : &value.emplace();
  }
};

/// In the order of PlanFamily.
inline const Names kFamilyNames = {"world_assembly", "floating_islands"};
inline constexpr std::int32_t kManifestSchemaVersion = 1;

/// Whether a document is a hand-written recipe: in voxels, with defaults and without hashes.
bool isRecipe(const JsonValue& document);

/// Fills what `describe` visits from a recipe or a manifest, and recomputes its hashes. Throws
/// InputError for a field that is unknown, missing or out of range.
void readDocument(const JsonValue& document, const Fields::Body& describe);

/// The same for a finished manifest. It then calls `checkRelations`, and last compares the hashes.
void readManifest(const JsonValue& document, const Fields::Body& describe,
                  const std::function<void()>& checkRelations);

std::string writeDocument(const Fields::Body& describe);

/// Recomputes every hash that `describe` visits.
void hashDocument(const Fields::Body& describe);

}  // namespace VoxelForgeCore::detail
