// Pieces that both families of manifest are built from.
#pragma once

#include <set>
#include <span>
#include <string>

#include "VoxelForgeCore/route.h"
#include "math/points.h"
#include "plan/document.h"

namespace VoxelForgeCore::detail {

/// How far above or below z = 0 a stratum may lie.
inline constexpr int kPlanHeightLimitVoxels = 1'000'000;

/// `min` and `max`.
void describeBox(Fields& fields, SubvoxelBox& box);
void describeConstraints(Fields& fields, RouteConstraints& constraints);
void describeRoutePoint(Fields& fields, RoutePoint& point);

inline BoxQ toBoxQ(const SubvoxelBox& box) { return {box.low, box.high}; }

/// The JSON path of a key of `object`.
std::string pathOf(const JsonValue& object, const std::string& key);
std::string indexed(const std::string& path, std::size_t index);

/// Throws InputError unless the condition holds.
void require(bool holds, const std::string& path, const std::string& cause);

template <typename Item>
void requireUniqueIds(const std::vector<Item>& items, const std::string& path) {
  std::set<std::int32_t> ids;
  for (std::size_t index = 0; index < items.size(); ++index) {
    require(ids.insert(items[index].id).second, indexed(path, index) + ".id", "is used twice");
  }
}

/// Refuses repeated ids, and points at which the capsule would leave these heights.
void checkRoutePoints(const std::vector<RoutePoint>& points, const RouteConstraints& constraints,
                      std::int32_t bottomQ, std::int32_t topQ, const std::string& path);

Route toRoute(std::string id, std::span<const RoutePoint> points, std::int32_t corridorRadiusQ,
              const RouteConstraints& constraints);

/// Positions in voxels as a block's points. There must be at least one.
Points toPoints(std::span<const Vec3d> positions, Arena& arena);

/// Rounds down, so that solid stays negative and air does not become so.
std::int32_t toDensityQ(float density);

/// Whether the box is not empty and lies inside the world.
bool isValidBox(const BoxQ& box);

}  // namespace VoxelForgeCore::detail
