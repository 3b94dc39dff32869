// An op as data: the values that a world gives its parameters.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "asset/material_labels.h"
#include "field/parameter.h"

namespace VoxelForgeCore::detail {

struct OpType;
struct StampGrid;

/// The numbers of one point.
using Row = std::vector<double>;

/// A map or a stamp that a world file names. `loadFiles` fills in all that the file left out.
struct NamedFile {
  std::string path;
  /// A map's size, in pixels.
  int width = 0;
  int height = 0;
  /// The hashes of its assets.
  std::vector<std::uint64_t> hashes;
  std::shared_ptr<const Map> map;
  std::shared_ptr<const StampGrid> grid;
};

/// An op with every parameter resolved. Asking for a name that its table lacks is a logic error.
struct OpSpec {
  struct Value {
    double number = 0;
    /// A name, or a document's canonical JSON.
    std::string text;
    /// One row for each point, or for each listed material: its id and then any amount.
    std::vector<Row> rows;
    std::vector<LegendEntry> legend;
    NamedFile file;
    std::vector<std::string> names;

    bool isDefaultOf(const Parameter& parameter) const {
      return number == parameter.initial && text.empty() && rows.empty() && legend.empty() &&
             file.path.empty() && names.empty();
    }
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
  /// Whether an optional point, or list of points, was given.
  bool has(std::string_view name) const { return !value(name).rows.empty(); }
  const Row& point(std::string_view name) const { return value(name).rows.at(0); }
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

/// Calls `visit(op, depth)` for each op, nested ones too.
template <typename Visit>
void forEachOp(std::vector<OpSpec>& ops, const Visit& visit, int depth = 0) {
  for (OpSpec& op : ops) {
    visit(op, depth);
    forEachOp(op.ops, visit, depth + 1);
  }
}

}  // namespace VoxelForgeCore::detail
