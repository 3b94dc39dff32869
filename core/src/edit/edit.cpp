// Validation, digests and reach of the brushes that callers hand in.
#include "VoxelForgeCore/edit.h"

#include <algorithm>

#include "VoxelForgeCore/clipmap.h"
#include "edit/brush.h"
#include "json/reader.h"
#include "math/hash.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;
using BrushShape = EditBrush::Shape;
using Operation = EditBrush::Operation;

constexpr double kSmallest = kVoxelsPerQ;
constexpr double kLongestRadius = kMaxBrushExtentVoxels / 2.0;
/// The square root of 3 over 2, rounded up.
constexpr double kHalfVoxelDiagonal = 222 * kSmallest;

/// Rounds the values of one brush, and refuses those out of range.
class Quantizer {
 public:
  Quantizer(std::size_t index, const BrushLimits& limits) : index_(index), limits_(limits) {}

  [[noreturn]] void fail(const std::string& field, const std::string& cause) const {
    throw InputError("brushes[" + std::to_string(index_) + "]" + field, cause);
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

  void checkExtent(const EditBrush& brush) const {
    const Vec3d sides = brushExtent(brush);
    if (const double extent = std::max({sides.x, sides.y, sides.z});
        extent > kMaxBrushExtentVoxels) {
      fail("", "measures " + formatNumber(extent) + " voxels, over the limit of " +
                   formatNumber(limits_.extentVoxels));
    }
  }

 private:
  std::size_t index_;
  BrushLimits limits_;
};

/// Whether a box holds the cube of one voxel at its centre, corners included.
bool holdsOneVoxel(const EditBrush& box) {
  Vec3d beyondCore;
  for (int axis = 0; axis < 3; ++axis) {
    beyondCore[axis] = greater(0.5 - (box.b[axis] - box.radius), 0.0);
  }
  return dot(beyondCore, beyondCore) <= box.radius * box.radius;
}

/// A mesh sees only the samples at whole voxels. Every cube of one voxel has such a sample, so a
/// shape shows wherever it lies once it holds such a cube.
void thicken(EditBrush& brush) {
  if (brush.shape != BrushShape::roundedBox) {
    // A sphere's offset fades inside its surface, over one step at least.
    const bool fades =
        brush.shape == BrushShape::sphere && brush.operation == Operation::densityOffset;
    brush.radius = greater(brush.radius, kHalfVoxelDiagonal + (fades ? kSmallest : 0));
    return;
  }
  for (double least = 0.5; !holdsOneVoxel(brush); least += kSmallest) {
    brush.b = {greater(brush.b.x, least), greater(brush.b.y, least), greater(brush.b.z, least)};
  }
}

EditBrush quantize(const EditBrush& brush, const Quantizer& quantizer) {
  if (brush.shape < BrushShape::sphere || brush.shape > BrushShape::roundedBox) {
    quantizer.fail(".shape", "unknown shape");
  }
  if (brush.operation < Operation::carve || brush.operation > Operation::paint) {
    quantizer.fail(".operation", "unknown operation");
  }
  if (brush.version < 1 || brush.version > kBrushVersion) {
    quantizer.fail(".version", "unknown version");
  }
  const bool isBox = brush.shape == BrushShape::roundedBox;
  EditBrush result{.shape = brush.shape, .operation = brush.operation, .version = brush.version};
  result.a = quantizer.vector(".a", brush.a, -kCoordinateLimitVoxels, kCoordinateLimitVoxels);
  if (isBox) {
    result.b = quantizer.vector(".b", brush.b, kSmallest, kLongestRadius);
  } else if (brush.shape == BrushShape::capsule) {
    result.b = quantizer.vector(".b", brush.b, -kCoordinateLimitVoxels, kCoordinateLimitVoxels);
  }
  result.radius = quantizer.number(".radius", brush.radius, isBox ? 0 : kSmallest, kLongestRadius);
  if (isBox && result.radius > std::min({result.b.x, result.b.y, result.b.z})) {
    quantizer.fail(".radius", "a box's corner radius cannot be more than its smallest half-extent");
  }
  if (brush.operation == Operation::densityOffset) {
    result.strength = static_cast<float>(
        quantizer.number(".strength", brush.strength, -kMaxBrushStrength, kMaxBrushStrength));
    result.falloff =
        static_cast<float>(quantizer.number(".falloff", brush.falloff, 0, kLongestRadius));
  }
  result.material = placesMaterial(result) ? brush.material : 0;
  if (result.version > 1) {
    thicken(result);
  }
  quantizer.checkExtent(result);
  return result;
}

BoxQ tileReachQ(const TileKey& key) {
  const Vec3i origin = tileOrigin(key) * kVoxelQ;
  const int span = tileSpan(key) * kVoxelQ;
  // At every LOD, normals read one voxel past the tile.
  return BoxQ{origin, origin + Vec3i{span, span, span}}.grown(kVoxelQ);
}

VoxelBox inVoxels(const BoxQ& box) { return {toVoxels(box.low), toVoxels(box.high)}; }

}  // namespace

std::optional<std::vector<EditBrush>> quantizeBrushes(std::span<const EditBrush> brushes,
                                                      std::string& error,
                                                      const BrushLimits& limits) {
  return reportErrors(error, [&] {
    if (brushes.empty() || brushes.size() > kMaxBrushesPerTransaction) {
      throw InputError("brushes", "expected from 1 to " + std::to_string(limits.brushCount) +
                                      " brushes, found " + std::to_string(brushes.size()));
    }
    std::vector<EditBrush> result;
    result.reserve(brushes.size());
    for (const EditBrush& brush : brushes) {
      result.push_back(quantize(brush, Quantizer(result.size(), limits)));
    }
    return result;
  });
}

std::uint64_t transactionDigest(std::uint64_t sequence, std::span<const EditBrush> brushes) {
  std::uint64_t digest = hashWords(0, sequence, brushes.size());
  for (const EditBrush& brush : brushes) {
    const Vec3i a = toQ(brush.a);
    const Vec3i b = toQ(brush.b);
    digest = hashWords(digest, brush.shape, brush.operation, a.x, a.y, a.z, b.x, b.y, b.z,
                       toQ(brush.radius), toQ(brush.strength), toQ(brush.falloff), brush.material);
    digest = brush.version > 1 ? hashWords(digest, brush.version) : digest;
  }
  return digest;
}

bool placesMaterial(const EditBrush& brush) {
  return brush.operation == Operation::densityOffset ? brush.strength > 0
                                                     : brush.operation != Operation::carve;
}

Vec3d brushExtent(const EditBrush& brush) {
  const bool isBox = brush.shape == BrushShape::roundedBox;
  const Vec3d body =
      isBox ? brush.b * 2 : (brush.shape == BrushShape::capsule ? brush.b - brush.a : Vec3d{});
  const double skirt =
      (isBox ? 0 : brush.radius) + (brush.shape == BrushShape::sphere ? 0 : brush.falloff);
  return Vec3d{std::abs(body.x), std::abs(body.y), std::abs(body.z)} + Vec3d{2, 2, 2} * skirt;
}

VoxelBox brushReach(const EditBrush& brush) { return inVoxels(Brush(brush).reach()); }

VoxelBox tileReach(const TileKey& key) { return inVoxels(tileReachQ(key)); }

bool affectsTile(std::span<const EditBrush> brushes, const TileKey& key) {
  const BoxQ tile = tileReachQ(key);
  return std::ranges::any_of(
      brushes, [&](const EditBrush& brush) { return Brush(brush).reach().meets(tile); });
}

}  // namespace VoxelForgeCore
