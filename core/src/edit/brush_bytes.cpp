#include "VoxelForgeCore/internal/brush_bytes.h"

#include "edit/operations.h"
#include "math/fixed.h"

namespace VoxelForgeCore {
namespace {

void writeDetails(std::string& bytes, const EditBrush& brush) {
  const auto& [point, normal] = brush.plane;
  writeVoxels(bytes, {brush.rotation.x, brush.rotation.y, brush.rotation.z,
                      brush.endRadius.value_or(-1.0 / kSubvoxelsPerVoxel), brush.roughness, point.x,
                      point.y, point.z});
  for (const double component : {normal.x, normal.y, normal.z}) {
    writeNumber(bytes, static_cast<std::int32_t>(component * kNormalSteps));
  }
  writeNumber(bytes, static_cast<int>(brush.direction));
  writeVoxels(bytes, {brush.distance});
  writeText(bytes, {brush.spare.begin(), brush.spare.end()});
  writeText(bytes, {brush.substitute.begin(), brush.substitute.end()});
  writeNumber(bytes, brush.asset);
  writeText(bytes, std::string(brush.stamp.bytes()));
  if (detail::isScatterEdit(brush.operation)) {
    writeText(bytes, brush.layer);
    writeVoxels(bytes, {brush.scale});
  }
}

/// Bytes that are not a valid stamp give an empty one, so the record that holds it fails its check.
Stamp readStamp(NumberReader& reader) {
  std::string bytes = reader.text();
  std::string ignored;
  return bytes.empty() ? Stamp() : Stamp::fromBytes(std::move(bytes), ignored).value_or(Stamp());
}

/// No brush has a value near this limit. A damaged one could round, as a float, to more than its
/// digest can hold.
float readFloatVoxels(NumberReader& reader) {
  return static_cast<float>(
      detail::clampTo(reader.voxels(), -kCoordinateLimitVoxels, kCoordinateLimitVoxels));
}

void readDetails(NumberReader& reader, EditBrush& brush) {
  brush.rotation = reader.vector();
  if (const double endRadius = reader.voxels(); endRadius >= 0) {
    brush.endRadius = endRadius;
  }
  brush.roughness = reader.voxels();
  brush.plane.point = reader.vector();
  for (int axis = 0; axis < 3; ++axis) {
    brush.plane.normal[axis] = static_cast<double>(reader.number()) / kNormalSteps;
  }
  brush.direction = reader.choice(EditBrush::Direction::up);
  brush.distance = reader.voxels();
  for (std::vector<std::uint8_t>* materials : {&brush.spare, &brush.substitute}) {
    const std::string ids = reader.text();
    materials->assign(ids.begin(), ids.end());
  }
  brush.asset = reader.number<std::uint64_t>();
  brush.stamp = readStamp(reader);
  if (detail::isScatterEdit(brush.operation)) {
    brush.layer = reader.text();
    brush.scale = reader.voxels();
  }
}

}  // namespace

void writeBrush(std::string& bytes, const EditBrush& brush, bool withDetails) {
  writeNumber(bytes, static_cast<int>(brush.shape));
  writeNumber(bytes, static_cast<int>(brush.operation));
  writeVoxels(bytes, {brush.a.x, brush.a.y, brush.a.z, brush.b.x, brush.b.y, brush.b.z,
                      brush.radius, double{brush.strength}, double{brush.falloff}});
  writeNumber(bytes, brush.material);
  if (withDetails) {
    writeDetails(bytes, brush);
  }
}

EditBrush readBrush(NumberReader& reader, std::uint8_t version, bool withDetails) {
  EditBrush brush{
      .shape = reader.choice(EditBrush::Shape::wedge),
      .operation = reader.choice(detail::kLastOperation),
      .a = reader.vector(),
      .b = reader.vector(),
      .radius = reader.voxels(),
      .strength = readFloatVoxels(reader),
      .falloff = readFloatVoxels(reader),
      .material = reader.number<std::uint8_t>(),
      .version = version,
  };
  if (withDetails) {
    readDetails(reader, brush);
  }
  return brush;
}

}  // namespace VoxelForgeCore
