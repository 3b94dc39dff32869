#include "plan/placed_plans.h"

#include <algorithm>

namespace VoxelForgeCore::detail {

void publishRoute(Route route, const OpSpec& spec, OpContext& context) {
  if (context.totalWarp != 0 || context.totalScale != 1) {
    spec.fail("cannot stand inside a warp or a vertical_scale, which would move it off its plan");
  }
  if (route.waypoints.empty()) {
    return;
  }
  route.id = spec.id;
  if (std::ranges::find(context.routes, route.id, &Route::id) != context.routes.end()) {
    spec.fail("needs an \"id\" of its own, which names its route");
  }
  std::string error;
  std::optional<Route> normalized = normalizeRoute(std::move(route), error);
  if (!normalized) {
    spec.fail("cannot have a route: " + error);
  }
  context.routes.push_back(*std::move(normalized));
}

}  // namespace VoxelForgeCore::detail
