#include "server/navigation/floors.h"

#include <numeric>
#include <optional>
#include <span>

#include "server/base/boxes.h"
#include "server/navigation/surface_points.h"

namespace voxelforge::server {
namespace {

/// A steep face counts as a step only if gentle ground lies this near, above it and below it.
constexpr int kStepColumns = 3;

/// There must be ground within this radius of a column. It covers a route's outer feet from any
/// point of the column's square.
double supportRadius(const Gait& gait) { return 0.7 * gait.radius + 1.1; }

/// How many columns away a surface point can touch the capsule. A point lies up to a voxel from its
/// column, and the capsule's axis up to half a voxel from the column that it stands on.
int capsuleColumns(const Gait& gait) { return static_cast<int>(gait.radius + Gait::kSkin + 1.5); }

/// The box of the surface that decides a cube's floors, from the cube's origin.
core::VoxelBox surfaceBox(const Gait& gait) {
  const double side = 1 + std::max(kStepColumns, capsuleColumns(gait));
  const double stepFace = kStepColumns * (gait.maxStep + gait.maxGrade);
  const double below = std::max(gait.maxDrop(supportRadius(gait)), stepFace);
  const double above = std::max(gait.maxLift + gait.height + 1, stepFace);
  return {{-side, -side, -std::ceil(gait.maxClimb + below)},
          {core::kTileCells - 1 + side, core::kTileCells - 1 + side,
           core::kTileCells + std::ceil(gait.maxClimb + above)}};
}

core::VoxelBox movedBy(core::VoxelBox box, const core::Vec3i& offset) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] += offset[axis];
    box.high[axis] += offset[axis];
  }
  return box;
}

/// A `SurfacePoint` from the cube's origin. Each number is a short binary fraction, so differences
/// are exact, and the same from any cube.
struct ColumnPoint {
  float x{};
  float y{};
  float z{};
  std::int8_t normalX{};
  std::int8_t normalY{};
  bool isFloor{};
};

/// The square of the level part of a floor's normal.
int tiltOf(const ColumnPoint& floor) {
  return floor.normalX * floor.normalX + floor.normalY * floor.normalY;
}

/// The upright part of a floor's normal.
double uprightOf(const ColumnPoint& floor) {
  constexpr int kUnit = SurfacePoint::kUnitsPerVoxel;
  return std::sqrt(std::max(kUnit * kUnit - tiltOf(floor), 1));
}

/// The mesh bevels a sharp ledge, although the field's rock may fill the corner. So this raises the
/// highest points on a column's sides to the plane of its floor.
void sharpenLedges(std::span<ColumnPoint> column) {
  for (const ColumnPoint& floor : column) {
    if (!floor.isFloor || column.size() == 1) {
      continue;
    }
    const double up = uprightOf(floor);
    for (ColumnPoint& side : column) {
      if (side.z < floor.z && side.z > floor.z - 1 && (side.x != floor.x || side.y != floor.y)) {
        const double fall =
            ((side.x - floor.x) * floor.normalX + (side.y - floor.y) * floor.normalY) / up;
        const double rise = std::clamp(floor.z - side.z - fall, 0.0, 1.0);
        side.z += static_cast<float>(std::floor(rise * core::kSubvoxelsPerVoxel)) /
                  core::kSubvoxelsPerVoxel;
      }
    }
  }
}

/// The surface around a cube, by column.
class SurfaceColumns {
 public:
  SurfaceColumns(TileCache& cache, const core::WorldView& view, const Gait& gait,
                 const core::Vec3i& origin)
      : box_(surfaceBox(gait)),
        border_(static_cast<int>(-box_.low.x)),
        width_(core::kTileCells + 2 * border_),
        starts_(static_cast<std::size_t>(width_) * width_ + 2) {
    const core::VoxelBox world = movedBy(box_, origin);
    const core::Vec3i low = core::tileAt(world.low, 0).coordinate;
    const core::Vec3i high = core::tileAt(world.high, 0).coordinate;
    std::vector<std::pair<int, ColumnPoint>> found;
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) {
          const core::TileKey key{{x, y, z}};
          const core::Vec3i corner = core::tileOrigin(key);
          gather(*getSurfacePoints(cache, view, key),
                 {corner.x - origin.x, corner.y - origin.y, corner.z - origin.z}, found);
        }
      }
    }
    // A counting sort.
    for (const auto& [column, point] : found) {
      ++starts_[column + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    points_.resize(found.size());
    for (const auto& [column, point] : found) {
      points_[starts_[column + 1]++] = point;
    }
    for (std::size_t column = 0; column + 2 < starts_.size(); ++column) {
      sharpenLedges({points_.begin() + starts_[column], points_.begin() + starts_[column + 1]});
    }
  }

  /// The points of the columns from `firstX` to `lastX`.
  std::span<const ColumnPoint> row(int firstX, int lastX, int y) const {
    return {points_.begin() + starts_[indexOf(firstX, y)],
            points_.begin() + starts_[indexOf(lastX, y) + 1]};
  }
  std::span<const ColumnPoint> column(int x, int y) const { return row(x, x, y); }

 private:
  int indexOf(int x, int y) const { return (y + border_) * width_ + x + border_; }

  void gather(const SurfacePoints& tile, const core::Vec3i& offset,
              std::vector<std::pair<int, ColumnPoint>>& found) const {
    constexpr float kVoxelsPerQ = 1.0F / core::kSubvoxelsPerVoxel;
    constexpr float kVoxelsPerUnit = 1.0F / (SurfacePoint::kUnitsPerVoxel + 1);
    for (const SurfacePoint& point : tile.points) {
      const int x = offset.x + point.x;
      const int y = offset.y + point.y;
      const float z = static_cast<float>(offset.z) + kVoxelsPerQ * static_cast<float>(point.zQ);
      if (std::min(x, y) < -border_ || std::max(x, y) >= width_ - border_ || z < box_.low.z ||
          z > box_.high.z) {
        continue;
      }
      const float scale = point.isFloor ? 0 : kVoxelsPerUnit;
      found.push_back({indexOf(x, y),
                       {static_cast<float>(x) + scale * static_cast<float>(point.outX),
                        static_cast<float>(y) + scale * static_cast<float>(point.outY), z,
                        point.outX, point.outY, point.isFloor}});
    }
  }

  const core::VoxelBox box_;
  const int border_;
  const int width_;
  std::vector<int> starts_;
  std::vector<ColumnPoint> points_;
};

/// The tests that a floor must pass, all but that of water.
class FloorRules {
 public:
  FloorRules(const SurfaceColumns& columns, const Gait& gait) : columns_(columns), gait_(gait) {
    const double sine = gait.maxGrade / std::hypot(1, gait.maxGrade);
    steepestNormal_ = sine * SurfacePoint::kUnitsPerVoxel;
    const double radius = supportRadius(gait);
    const int reach = static_cast<int>(radius);
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        if (const double distance = std::hypot(x, y); distance > 0 && distance <= radius) {
          supports_.push_back({x, y, static_cast<float>(gait.maxDrop(distance))});
        }
      }
    }
  }

  std::optional<Floor> judge(int x, int y, const ColumnPoint& point) const {
    const bool isSteep = isTooSteep(point);
    if ((isSteep && !isFaceOfStep(x, y, point)) || !isSupported(x, y, point.z)) {
      return std::nullopt;
    }
    const auto [leastLift, mostLift] = liftsThatFit(x, y, point);
    if (leastLift > mostLift) {
      return std::nullopt;
    }
    const auto toQ = [](float voxels) {
      return static_cast<std::int16_t>(voxels * core::kSubvoxelsPerVoxel);
    };
    Floor floor{static_cast<std::int8_t>(x), static_cast<std::int8_t>(y), toQ(point.z),
                toQ(leastLift), toQ(mostLift)};
    if (!isSteep) {
      const double scale = -1 / (Floor::kGradeUnit * uprightOf(point));
      floor.gradeX = static_cast<std::int8_t>(std::lrint(point.normalX * scale));
      floor.gradeY = static_cast<std::int8_t>(std::lrint(point.normalY * scale));
    }
    return floor;
  }

 private:
  struct Support {
    int x{};
    int y{};
    float maxDrop{};
  };

  /// The ground on one side of a steep face.
  struct Tread {
    float z{};
    /// The height of its plane, where that meets the face.
    double zAtFace{};
  };

  bool isTooSteep(const ColumnPoint& floor) const {
    return tiltOf(floor) > steepestNormal_ * steepestNormal_;
  }

  /// The first floor that is not too steep, going in a straight line.
  std::optional<Tread> treadFrom(int x, int y, float z, int stepX, int stepY) const {
    for (int step = 1; step <= kStepColumns; ++step) {
      const auto column = columns_.column(x + step * stepX, y + step * stepY);
      const auto floor = std::ranges::find_if(column, [&](const ColumnPoint& point) {
        return point.isFloor && std::abs(point.z - z) <= gait_.maxStep + gait_.maxGrade;
      });
      if (floor == column.end()) {
        break;
      }
      z = floor->z;
      if (!isTooSteep(*floor)) {
        const double fall = (floor->normalX * stepX + floor->normalY * stepY) / uprightOf(*floor);
        return Tread{z, z + step * fall};
      }
    }
    return std::nullopt;
  }

  /// Smooth terrain rounds a ledge off, so columns may land on its face.
  bool isFaceOfStep(int x, int y, const ColumnPoint& floor) const {
    const int stepX = std::abs(floor.normalX) >= std::abs(floor.normalY) ? 1 : 0;
    const int stepY = 1 - stepX;
    const std::optional<Tread> ahead = treadFrom(x, y, floor.z, stepX, stepY);
    const std::optional<Tread> behind = treadFrom(x, y, floor.z, -stepX, -stepY);
    return ahead && behind && std::abs(ahead->z - behind->z) <= gait_.maxStep + gait_.maxGrade &&
           std::abs(ahead->zAtFace - behind->zAtFace) <= gait_.maxStep + Gait::kSkin;
  }

  /// Keeps the agent back from drops. A wall beside it counts as ground.
  bool isSupported(int x, int y, float z) const {
    const auto rise = static_cast<float>(gait_.maxLift + gait_.radius);
    return std::ranges::all_of(supports_, [&](const Support& support) {
      return std::ranges::any_of(columns_.column(x + support.x, y + support.y),
                                 [&](const ColumnPoint& point) {
                                   return point.z - z >= -support.maxDrop && point.z - z <= rise;
                                 });
    });
  }

  /// The least and the greatest height of the capsule's tip above a floor. The capsule is lifted
  /// over each surface point that is low enough, and must pass under the others.
  std::pair<float, float> liftsThatFit(int x, int y, const ColumnPoint& floor) const {
    constexpr auto kSkin = static_cast<float>(Gait::kSkin);
    const auto radius = static_cast<float>(gait_.radius) + kSkin;
    const auto height = static_cast<float>(gait_.height);
    const auto maxLift = static_cast<float>(gait_.maxLift);
    const int reach = capsuleColumns(gait_);
    float least = 0;
    float most = maxLift + 1;
    for (int rowY = y - reach; rowY <= y + reach; ++rowY) {
      for (const ColumnPoint& point : columns_.row(x - reach, x + reach, rowY)) {
        const float awayX = std::max(std::abs(point.x - floor.x) - 0.5F, 0.0F);
        const float awayY = std::max(std::abs(point.y - floor.y) - 0.5F, 0.0F);
        const float inside = radius * radius - awayX * awayX - awayY * awayY;
        if (inside <= 0) {
          continue;
        }
        const float rounding = radius - std::sqrt(inside);
        const float above = point.z - floor.z;
        if (above - rounding <= maxLift) {
          least = std::max(least, above - rounding);
        } else {
          most = std::min(most, above + rounding - height);
        }
      }
    }
    return {least + kSkin, most - kSkin};
  }

  const SurfaceColumns& columns_;
  const Gait& gait_;
  double steepestNormal_{};
  std::vector<Support> supports_;
};

}  // namespace

std::vector<Floor> findFloors(TileCache& cache, const core::WorldView& view, const Gait& gait,
                              const core::Vec3i& origin) {
  const SurfaceColumns columns(cache, view, gait, origin);
  const FloorRules rules(columns, gait);
  std::vector<Floor> floors;
  for (int y = -1; y <= core::kTileCells; ++y) {
    for (int x = -1; x <= core::kTileCells; ++x) {
      for (const ColumnPoint& point : columns.column(x, y)) {
        if (!point.isFloor || point.z < -gait.maxClimb ||
            point.z > core::kTileCells + gait.maxClimb) {
          continue;
        }
        const std::optional<Floor> floor = rules.judge(x, y, point);
        const core::Vec3d place{1.0 * origin.x + x, 1.0 * origin.y + y, 1.0 * origin.z + point.z};
        if (floor && core::isInWorld(place) &&
            view.snapshot().waterLevelAt({place.x, place.y, place.z + 0.5}).value_or(place.z) <=
                place.z + gait.maxWaterDepth + Gait::kHeightTolerance) {
          floors.push_back(*floor);
        }
      }
    }
  }
  return floors;
}

core::VoxelBox floorsReach(const Gait& gait, const core::Vec3i& origin) {
  // A point depends on the two ends of its edge, as a tile does on its lattice.
  const double apron = 1 - core::tileReach({}).low.x;
  return grown(movedBy(surfaceBox(gait), origin), apron);
}

}  // namespace voxelforge::server
