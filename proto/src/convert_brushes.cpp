#include "convert_brushes.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <limits>

#include "refusals.h"

namespace voxelforge::proto {

namespace core = VoxelForgeCore;

namespace {

using Shape = core::EditBrush::Shape;
using Operation = core::EditBrush::Operation;
using Direction = core::EditBrush::Direction;

/// Each value of a core enum beside its value on the wire.
template <typename Core, typename Wire, std::size_t count>
using EnumTable = std::array<std::pair<Core, Wire>, count>;

constexpr EnumTable<Shape, v1::BrushShape, 6> kShapes = {{
    {Shape::sphere, v1::BRUSH_SHAPE_SPHERE},
    {Shape::capsule, v1::BRUSH_SHAPE_CAPSULE},
    {Shape::roundedBox, v1::BRUSH_SHAPE_ROUNDED_BOX},
    {Shape::cylinder, v1::BRUSH_SHAPE_CYLINDER},
    {Shape::cone, v1::BRUSH_SHAPE_CONE},
    {Shape::wedge, v1::BRUSH_SHAPE_WEDGE},
}};
constexpr EnumTable<Operation, v1::BrushOperation, 12> kOperations = {{
    {Operation::carve, v1::BRUSH_OPERATION_CARVE},
    {Operation::addRock, v1::BRUSH_OPERATION_ADD_ROCK},
    {Operation::densityOffset, v1::BRUSH_OPERATION_DENSITY_OFFSET},
    {Operation::paint, v1::BRUSH_OPERATION_PAINT},
    {Operation::flatten, v1::BRUSH_OPERATION_FLATTEN},
    {Operation::smooth, v1::BRUSH_OPERATION_SMOOTH},
    {Operation::erode, v1::BRUSH_OPERATION_ERODE},
    {Operation::paste, v1::BRUSH_OPERATION_PASTE},
    {Operation::heal, v1::BRUSH_OPERATION_HEAL},
    {Operation::collapse, v1::BRUSH_OPERATION_COLLAPSE},
    {Operation::harvest, v1::BRUSH_OPERATION_HARVEST},
    {Operation::plant, v1::BRUSH_OPERATION_PLANT},
}};
constexpr EnumTable<Direction, v1::BrushDirection, 3> kDirections = {{
    {Direction::both, v1::BRUSH_DIRECTION_UNSPECIFIED},
    {Direction::down, v1::BRUSH_DIRECTION_DOWN},
    {Direction::up, v1::BRUSH_DIRECTION_UP},
}};
constexpr EnumTable<core::EditKind, v1::EditKind, 3> kKinds = {{
    {core::EditKind::player, v1::EDIT_KIND_PLAYER},
    {core::EditKind::player, v1::EDIT_KIND_UNSPECIFIED},
    {core::EditKind::automatic, v1::EDIT_KIND_AUTOMATIC},
}};

/// A value that is not in the table is sent as unspecified.
template <typename Core, typename Wire, std::size_t count>
Wire toWire(const EnumTable<Core, Wire, count>& table, Core value) {
  const auto row = std::ranges::find(table, value, &std::pair<Core, Wire>::first);
  return row == table.end() ? Wire{} : row->second;
}

template <typename Core, typename Wire, std::size_t count>
absl::Status fromWire(const EnumTable<Core, Wire, count>& table, Wire value, const char* field,
                      Core& result) {
  const auto row = std::ranges::find(table, value, &std::pair<Core, Wire>::second);
  if (row != table.end()) {
    result = row->first;
    return absl::OkStatus();
  }
  if (value == Wire{}) {
    return absl::InvalidArgumentError(absl::StrCat(field, ": is required"));
  }
  return absl::UnimplementedError(absl::StrCat(field, ": unknown value ", value));
}

/// Clamps to a float's range, so that a value too large for a float is still refused in a brush.
float narrow(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

absl::Status readMaterialId(const char* field, std::uint32_t value, std::uint8_t& id) {
  id = static_cast<std::uint8_t>(value);
  return id == value
             ? absl::OkStatus()
             : absl::InvalidArgumentError(absl::StrCat(field, ": expected an id from 0 to 255"));
}

absl::Status readMaterialIds(const char* field,
                             const google::protobuf::RepeatedField<std::uint32_t>& values,
                             std::vector<std::uint8_t>& ids) {
  absl::Status status;
  for (int index = 0; index < values.size() && status.ok(); ++index) {
    status = readMaterialId(field, values[index], ids.emplace_back());
  }
  return status;
}

absl::Status readDetails(const v1::Brush& message, core::EditBrush& brush) {
  brush.rotation = fromProto(message.rotation());
  if (message.has_end_radius()) {
    brush.endRadius = message.end_radius();
  }
  brush.roughness = message.roughness();
  brush.plane = {fromProto(message.plane().point()), fromProto(message.plane().normal())};
  brush.distance = message.distance();
  brush.asset = message.asset();
  brush.layer = message.layer();
  brush.scale = message.scale();
  absl::Status status = fromWire(kDirections, message.direction(), "direction", brush.direction);
  if (message.has_plane()) {
    status.Update(prefixed(refuseUnknownFields(message.plane()), "plane."));
  }
  status.Update(readMaterialIds("spare", message.spare(), brush.spare));
  status.Update(readMaterialIds("substitute", message.substitute(), brush.substitute));
  if (!message.stamp().empty()) {
    status.Update(readStamp("stamp", message.stamp(), brush.stamp));
  }
  return status;
}

absl::Status readBrush(const v1::Brush& message, std::uint8_t impliedVersion,
                       core::EditBrush& brush) {
  if (message.version() > core::kBrushVersion) {
    return absl::UnimplementedError(absl::StrCat("version: unknown value ", message.version()));
  }
  brush.version =
      message.version() == 0 ? impliedVersion : static_cast<std::uint8_t>(message.version());
  brush.a = fromProto(message.a());
  brush.b = fromProto(message.b());
  brush.radius = message.radius();
  brush.strength = narrow(message.strength());
  brush.falloff = narrow(message.falloff());
  const bool needsShape = message.operation() != v1::BRUSH_OPERATION_HARVEST &&
                          message.operation() != v1::BRUSH_OPERATION_PLANT;
  absl::Status status;
  if (needsShape || message.shape() != v1::BRUSH_SHAPE_UNSPECIFIED) {
    status = fromWire(kShapes, message.shape(), "shape", brush.shape);
  }
  status.Update(readMaterialId("material", message.material(), brush.material));
  status.Update(fromWire(kOperations, message.operation(), "operation", brush.operation));
  status.Update(readDetails(message, brush));
  status.Update(refuseUnknownFields(message));
  return status;
}

absl::Status readCaps(const char* field, const v1::YieldCaps& message, core::YieldCaps& caps) {
  absl::Status status = prefixed(refuseUnknownFields(message), field, ".");
  for (const auto& [material, units] : message.units()) {
    std::uint8_t id = 0;
    status.Update(readMaterialId(field, material, id));
    caps[id] = units;
  }
  return status;
}

void writeDetails(const core::EditBrush& brush, v1::Brush& message) {
  if (brush.rotation != core::Vec3d{}) {
    *message.mutable_rotation() = toProto(brush.rotation);
  }
  if (brush.endRadius) {
    message.set_end_radius(*brush.endRadius);
  }
  message.set_roughness(brush.roughness);
  if (brush.plane != core::Plane{}) {
    *message.mutable_plane()->mutable_point() = toProto(brush.plane.point);
    *message.mutable_plane()->mutable_normal() = toProto(brush.plane.normal);
  }
  message.set_direction(toWire(kDirections, brush.direction));
  message.set_distance(brush.distance);
  message.mutable_spare()->Add(brush.spare.begin(), brush.spare.end());
  message.mutable_substitute()->Add(brush.substitute.begin(), brush.substitute.end());
  message.set_asset(brush.asset);
  message.set_stamp(std::string(brush.stamp.bytes()));
  message.set_layer(brush.layer);
  message.set_scale(brush.scale);
}

void writeBrush(const core::EditBrush& brush, std::uint8_t impliedVersion, v1::Brush& message) {
  message.set_shape(toWire(kShapes, brush.shape));
  message.set_operation(toWire(kOperations, brush.operation));
  *message.mutable_a() = toProto(brush.a);
  if (brush.b != core::Vec3d{}) {
    *message.mutable_b() = toProto(brush.b);
  }
  message.set_radius(brush.radius);
  message.set_strength(brush.strength);
  message.set_falloff(brush.falloff);
  message.set_material(brush.material);
  message.set_version(brush.version == impliedVersion ? 0 : brush.version);
  if (core::hasDetails(brush)) {
    writeDetails(brush, message);
  }
}

void writeCaps(const core::YieldCaps& caps, v1::YieldCaps& message) {
  for (const auto& [material, units] : caps) {
    (*message.mutable_units())[material] = units;
  }
}

}  // namespace

absl::Status readStamp(const char* field, const std::string& bytes, core::Stamp& stamp) {
  std::string error;
  stamp = core::Stamp::fromBytes(bytes, error).value_or(core::Stamp());
  return stamp ? absl::OkStatus() : absl::InvalidArgumentError(absl::StrCat(field, ": ", error));
}

absl::Status readTransaction(const v1::BrushTransaction& message, std::uint8_t impliedVersion,
                             core::EditRequest& request) {
  absl::Status status = fromWire(kKinds, message.kind(), "kind", request.kind);
  status.Update(refuseUnknownFields(message));
  request.terms.collapse = message.collapse();
  if (message.has_power()) {
    request.terms.power = message.power();
  }
  if (message.has_max_dug()) {
    status.Update(readCaps("max_dug", message.max_dug(), request.terms.maxDug.emplace()));
  }
  if (message.has_max_added()) {
    status.Update(readCaps("max_added", message.max_added(), request.terms.maxAdded.emplace()));
  }
  if (!status.ok()) {
    return prefixed(status, "transaction.");
  }
  for (const v1::Brush& brush : message.brushes()) {
    status = readBrush(brush, impliedVersion, request.brushes.emplace_back());
    if (!status.ok()) {
      return prefixed(status, "brushes[", request.brushes.size() - 1, "].");
    }
  }
  return status;
}

void writeTransaction(const core::EditRequest& request, std::uint8_t impliedVersion,
                      v1::BrushTransaction& message) {
  message.set_kind(toWire(kKinds, request.kind));
  for (const core::EditBrush& brush : request.brushes) {
    writeBrush(brush, impliedVersion, *message.add_brushes());
  }
  message.set_collapse(request.terms.collapse);
  if (request.terms.power) {
    message.set_power(*request.terms.power);
  }
  if (request.terms.maxDug) {
    writeCaps(*request.terms.maxDug, *message.mutable_max_dug());
  }
  if (request.terms.maxAdded) {
    writeCaps(*request.terms.maxAdded, *message.mutable_max_added());
  }
}

}  // namespace voxelforge::proto
