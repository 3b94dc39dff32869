// An op as data: its parameter table, and the values that a world gives it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/reader.h"

namespace VoxelForgeCore::detail {

struct OpType;

/// One row of an op's table. Parsing, validation, the JSON Schema and the reference page are all
/// derived from these rows.
struct Parameter {
  enum class Kind {
    number,
    integer,
    flag,
    choice,
    material,
    name,
    ops,
    heightOps,
    biomes,
    document
  };

  std::string_view name;
  Kind kind;
  std::string_view meaning;
  std::string_view unit;
  /// The default. For a flag it is 0 or 1, for a choice a position, for a material an id.
  double initial = 0;
  double lowest = 0;
  double highest = 0;
  Names choices;
  /// For a document: validates it, and gives it in the one form that the fingerprint covers.
  std::string (*canonicalize)(const JsonValue&) = nullptr;

  bool holdsOps() const {
    return kind == Kind::ops || kind == Kind::heightOps || kind == Kind::biomes;
  }
  /// Lists and documents have no default.
  bool isRequired() const { return holdsOps() || kind == Kind::document; }
};

/// Makers of table rows. Numbers come as default, lowest, highest.
namespace param {

using Kind = Parameter::Kind;

inline Parameter number(std::string_view name, double initial, double lowest, double highest,
                        std::string_view meaning) {
  return {name, Kind::number, meaning, "", initial, lowest, highest};
}
inline Parameter voxels(std::string_view name, double initial, double lowest, double highest,
                        std::string_view meaning) {
  return {name, Kind::number, meaning, "voxels", initial, lowest, highest};
}
inline Parameter density(std::string_view name, double initial, double lowest, double highest,
                         std::string_view meaning) {
  return {name, Kind::number, meaning, "density", initial, lowest, highest};
}
inline Parameter frequency(std::string_view name, double initial, std::string_view meaning) {
  return {name, Kind::number, meaning, "per voxel", initial, 0.0001, 0.5};
}
inline Parameter share(std::string_view name, double initial, std::string_view meaning) {
  return {name, Kind::number, meaning, "share", initial, 0, 1};
}
/// A height within the stratum: 0 at its bottom, 1 at its top.
inline Parameter level(std::string_view name, double initial, std::string_view meaning) {
  return {name, Kind::number, meaning, "stratum heights", initial, 0, 1};
}
inline Parameter count(std::string_view name, int initial, int lowest, int highest,
                       std::string_view meaning) {
  return {name,
          Kind::integer,
          meaning,
          "",
          static_cast<double>(initial),
          static_cast<double>(lowest),
          static_cast<double>(highest)};
}
inline Parameter octaves(int initial) {
  return count("octaves", initial, 1, 6, "Layers of ever finer noise.");
}
inline Parameter flag(std::string_view name, bool initial, std::string_view meaning) {
  return {name, Kind::flag, meaning, "", initial ? 1.0 : 0.0, 0, 1};
}
/// The first choice is the default. Fingerprints cover positions, so a new choice goes last.
inline Parameter choice(std::string_view name, Names choices, std::string_view meaning) {
  return {name,
          Kind::choice,
          meaning,
          "",
          0,
          0,
          static_cast<double>(choices.size() - 1),
          std::move(choices)};
}
inline Parameter material(std::string_view name, int initialId, std::string_view meaning) {
  return {name, Kind::material, meaning, "", static_cast<double>(initialId), 0, 255};
}
inline Parameter name(std::string_view name, std::string_view meaning) {
  return {name, Kind::name, meaning};
}
inline Parameter list(Kind kind, std::string_view meaning) { return {"ops", kind, meaning}; }
inline Parameter document(std::string_view name, std::string (*canonicalize)(const JsonValue&),
                          std::string_view meaning) {
  return {.name = name, .kind = Kind::document, .meaning = meaning, .canonicalize = canonicalize};
}

}  // namespace param

/// An op with every parameter resolved. Asking for a name that its table lacks is a logic error.
struct OpSpec {
  struct Value {
    double number = 0;
    /// A name, or a document's canonical JSON.
    std::string text;
  };

  /// With every parameter at its default.
  OpSpec(const OpType& opType, std::string where);

  const OpType* type;
  /// Names the op in `params`, and seeds it. It is the type's name unless the world gives one.
  std::string id;
  /// Where the op stands in the world file, for messages.
  std::string path;
  bool enabled = true;
  /// One for each row of the table.
  std::vector<Value> values;
  /// The nested list, for a type that has one.
  std::vector<OpSpec> ops;

  Value& value(std::string_view name);
  const Value& value(std::string_view name) const;
  double number(std::string_view name) const { return value(name).number; }
  float real(std::string_view name) const { return static_cast<float>(number(name)); }
  int integer(std::string_view name) const { return static_cast<int>(number(name)); }
  bool flag(std::string_view name) const { return number(name) != 0; }
  /// The enumerators must be in the order of the table's choices.
  template <typename Enum>
  Enum choice(std::string_view name) const {
    return static_cast<Enum>(integer(name));
  }

  /// Refuses the world unless parameter `low` is at most parameter `high`.
  void requireOrder(std::string_view low, std::string_view high) const;
  /// Refuses the world, naming this op and its place.
  [[noreturn]] void fail(const std::string& cause) const;
};

}  // namespace VoxelForgeCore::detail
