// Checks and rounds the brushes that callers hand in.
#include <algorithm>

#include "VoxelForgeCore/edit.h"
#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/edit_resolution.h"
#include "edit/brush.h"
#include "edit/line_parts.h"
#include "edit/solid.h"
#include "edit/thickening.h"
#include "json/reader.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr double kSmallest = kVoxelsPerQ;
constexpr double kLongestRadius = kMaxBrushExtentVoxels / 2.0;
constexpr double kLargestAngle = 1'000'000;
constexpr double kDefaultAnchorRadius = 2;
constexpr double kLeastPlantScale = 1.0 / 32;
constexpr double kGreatestPlantScale = 16;

std::vector<std::uint8_t> sortedSet(std::vector<std::uint8_t> materials) {
  std::ranges::sort(materials);
  materials.erase(std::unique(materials.begin(), materials.end()), materials.end());
  return materials;
}

/// Copies the fields that one brush uses, rounded, and refuses those out of range.
class Quantizer {
 public:
  Quantizer(const EditBrush& given, std::size_t index, const BrushLimits& limits)
      : given_(given), index_(index), limits_(limits) {}

  EditBrush run() && {
    brush_.shape = choice(".shape", given_.shape, EditBrush::Shape::wedge);
    brush_.operation = choice(".operation", given_.operation, kLastOperation);
    if (given_.version < 1 || given_.version > kBrushVersion) {
      fail(".version", "unknown version");
    }
    brush_.version = given_.version;
    if (isScatterEdit(brush_.operation)) {
      takeScatterEdit();
      return std::move(brush_);
    }
    takeShape();
    takeOperation();
    brush_.material = placesMaterial(brush_) ? given_.material : 0;
    if (canSpare(brush_)) {
      brush_.spare = sortedSet(given_.spare);
    }
    if (brush_.version > 1) {
      thicken(brush_);
    }
    if (brush_.endRadius == (brush_.shape == EditBrush::Shape::cone ? 0 : brush_.radius)) {
      brush_.endRadius.reset();
    }
    checkExtent();
    return std::move(brush_);
  }

 private:
  void takeShape() {
    using enum EditBrush::Shape;
    const EditBrush::Shape shape = brush_.shape;
    brush_.a = position(".a", given_.a);
    if (hasAxis(shape)) {
      brush_.b = position(".b", given_.b);
    } else if (shape != sphere) {
      brush_.b = vector(".b", given_.b, kSmallest, kLongestRadius);
    }
    if ((shape == cylinder || shape == cone) && brush_.a == brush_.b) {
      fail(".b", "must differ from a, or the shape would have no axis");
    }
    if (shape != wedge) {
      brush_.radius =
          number(".radius", given_.radius, shape == roundedBox ? 0 : kSmallest, kLongestRadius);
    }
    if (shape == roundedBox && brush_.radius > std::min({brush_.b.x, brush_.b.y, brush_.b.z})) {
      fail(".radius", "a box's corner radius cannot be more than its smallest half-extent");
    }
    if (hasAxis(shape) && given_.endRadius) {
      brush_.endRadius = number(".end_radius", *given_.endRadius, 0, kLongestRadius);
    }
    brush_.roughness = number(".roughness", given_.roughness, 0, kMaxRoughnessVoxels);
    const Vec3d rotation = vector(".rotation", given_.rotation, -kLargestAngle, kLargestAngle);
    if (shape != sphere || brush_.operation == EditBrush::Operation::paste) {
      brush_.rotation = {wrapped(rotation.x), wrapped(rotation.y), wrapped(rotation.z)};
    }
  }

  void takeScatterEdit() {
    if (brush_.shape != EditBrush::Shape::sphere) {
      fail(".shape", "a harvest or a planting is a sphere");
    }
    brush_.a = position(".a", given_.a);
    brush_.radius = given_.radius == 0
                        ? kDefaultAnchorRadius
                        : number(".radius", given_.radius, kAnchoredRadius, kMaxAnchorRadiusVoxels);
    if (given_.layer.empty()) {
      fail(".layer", "is required");
    }
    checkText("brushes[" + std::to_string(index_) + "].layer", given_.layer, kMaxNameBytes);
    brush_.layer = given_.layer;
    if (brush_.operation == EditBrush::Operation::plant) {
      brush_.rotation.x =
          wrapped(number(".rotation", given_.rotation.x, -kLargestAngle, kLargestAngle));
      brush_.scale = given_.scale == 0
                         ? 1
                         : number(".scale", given_.scale, kLeastPlantScale, kGreatestPlantScale);
    }
  }

  static double wrapped(double angle) { return angle - 360 * std::ceil(angle / 360 - 0.5) + 0.0; }

  void takeOperation() {
    using enum EditBrush::Operation;
    const EditBrush::Operation operation = brush_.operation;
    if (operation == densityOffset || operation == smooth) {
      brush_.strength = static_cast<float>(
          operation == smooth
              ? number(".strength", given_.strength, kSmallest, 1)
              : number(".strength", given_.strength, -kMaxBrushStrength, kMaxBrushStrength));
    }
    if (hasTrait(operation, OperationTraits::kFades)) {
      brush_.falloff = static_cast<float>(number(".falloff", given_.falloff, 0, kLongestRadius));
    }
    if (hasTrait(operation, OperationTraits::kReads) || operation == collapse) {
      brush_.stamp = given_.stamp;
    }
    if (operation == collapse && !brush_.stamp) {
      fail(".stamp", R"(is required; to let loose rock fall, give the edit "collapse": true)");
    }
    if (hasTrait(operation, OperationTraits::kDirected)) {
      brush_.direction = choice(".direction", given_.direction, EditBrush::Direction::up);
    }
    if (operation == flatten) {
      brush_.plane = {position(".plane.point", given_.plane.point), normal(given_.plane.normal)};
    } else if (operation == erode) {
      brush_.distance = number(".distance", given_.distance, -kMaxErodeVoxels, kMaxErodeVoxels);
      if (brush_.distance == 0) {
        fail(".distance", "must be at least 1/256 voxel, in or out");
      }
    } else if (operation == paste) {
      if (given_.asset == 0) {
        fail(".asset", "is required");
      }
      brush_.asset = given_.asset;
      brush_.substitute = sortedSet(given_.substitute);
    }
  }

  void checkExtent() const {
    const Vec3d sides = brushExtent(brush_);
    if (const double extent = std::max({sides.x, sides.y, sides.z});
        extent > kMaxBrushExtentVoxels) {
      fail("", "measures " + formatNumber(extent) + " voxels, over the limit of " +
                   formatNumber(limits_.extentVoxels));
    }
  }

  [[noreturn]] void fail(const std::string& field, const std::string& cause) const {
    throw InputError("brushes[" + std::to_string(index_) + "]" + field, cause);
  }

  template <typename Enum>
  Enum choice(const char* field, Enum value, Enum last) const {
    if (value < Enum{} || value > last) {
      fail(field, std::string("unknown ") + (field + 1));
    }
    return value;
  }

  double number(const char* field, double value, double lowest, double highest) const {
    if (!(value >= lowest && value <= highest)) {
      const double named = highest == kLongestRadius ? limits_.extentVoxels / 2 : highest;
      fail(field, "expected a number from " + formatNumber(lowest) + " to " + formatNumber(named) +
                      ", found " + formatNumber(value));
    }
    return toVoxels(toQ(value));
  }

  Vec3d vector(const char* field, const Vec3d& value, double lowest, double highest) const {
    return {number(field, value.x, lowest, highest), number(field, value.y, lowest, highest),
            number(field, value.z, lowest, highest)};
  }

  Vec3d position(const char* field, const Vec3d& value) const {
    return vector(field, value, -kCoordinateLimitVoxels, kCoordinateLimitVoxels);
  }

  Vec3d normal(const Vec3d& value) const {
    const auto [x, y, z] = magnitudes(value);
    if (!std::isnormal(x + y + z)) {
      fail(".plane.normal", "must be finite and not zero");
    }
    Vec3d result;
    for (int axis = 0; axis < 3; ++axis) {
      result[axis] =
          std::floor(value[axis] / std::max({x, y, z}) * kNormalSteps + 0.5) / kNormalSteps;
    }
    return result;
  }

  const EditBrush& given_;
  std::size_t index_;
  BrushLimits limits_;
  EditBrush brush_;
};

/// Limits the voxels that smooths and erodes read, and the bytes of their stamps. Resolving a brush
/// costs in proportion to those voxels, and so does a stamp that a caller hands in.
void checkReading(std::span<const EditBrush> brushes) {
  double voxels = 0;
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < brushes.size(); ++index) {
    const EditBrush& brush = brushes[index];
    if (!hasTrait(brush.operation, OperationTraits::kReads)) {
      continue;
    }
    const auto [low, high] = brushReadBox(brush);
    const auto [x, y, z] = high - low + Vec3d{1, 1, 1};
    voxels += std::ceil(x * y * z);
    bytes += brush.stamp.bytes().size();
    const std::string path = "brushes[" + std::to_string(index) + "]";
    if (voxels > kMaxReadVoxels) {
      throw InputError(path, "the smooths and erodes up to here read " + formatNumber(voxels) +
                                 " voxels, over the limit of " + std::to_string(kMaxReadVoxels));
    }
    if (const double side = std::max({x, y, z}); side > kMaxStampSide) {
      throw InputError(path, "reads " + formatNumber(std::ceil(side)) +
                                 " voxels along one axis, over the limit of " +
                                 std::to_string(kMaxStampSide));
    }
    if (static_cast<double>(brush.stamp.sampleCount()) > x * y * z || bytes > kMaxStampBytes) {
      throw InputError(path + ".stamp", "is larger than this brush could have made it");
    }
  }
}

/// The `collapse` brushes come last, and have limits of their own.
void checkCollapses(std::span<const EditBrush> brushes) {
  const std::size_t first = withoutCollapse(brushes).size();
  std::int64_t samples = 0;
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < brushes.size(); ++index) {
    const EditBrush& brush = brushes[index];
    if (brush.operation != EditBrush::Operation::collapse) {
      continue;
    }
    const std::string path = "brushes[" + std::to_string(index) + "]";
    if (index < first) {
      throw InputError(path, "a collapse must come after all other brushes");
    }
    samples += brush.stamp.sampleCount();
    bytes += brush.stamp.bytes().size();
    if (index - first == kMaxLoosePieces || samples > kMaxCollapseSamples ||
        bytes > kMaxStampBytes) {
      throw InputError(path, "is more than the collapse of one edit could have made");
    }
  }
}

}  // namespace

std::optional<std::vector<EditBrush>> quantizeBrushes(std::span<const EditBrush> brushes,
                                                      std::string& error,
                                                      const BrushLimits& limits) {
  return reportErrors(error, [&] {
    if (brushes.empty() || withoutCollapse(brushes).size() > kMaxBrushesPerTransaction) {
      throw InputError("brushes", "expected from 1 to " + std::to_string(limits.brushCount) +
                                      " brushes, found " + std::to_string(brushes.size()));
    }
    std::vector<EditBrush> result;
    result.reserve(brushes.size());
    for (const EditBrush& brush : brushes) {
      result.push_back(Quantizer(brush, result.size(), limits).run());
    }
    checkReading(result);
    checkCollapses(result);
    return result;
  });
}

}  // namespace VoxelForgeCore
