// The routes of a world as its log changes them, and what its edits do to them.
// For VoxelForge's own server, SDK and commands. It is not part of the supported API.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/route.h"

namespace VoxelForgeCore {

class ResolvedWorldSnapshot;

/// Whether it is an AddRoute or a RemoveRoute.
bool changesRoutes(const Action& action);

/// A value whose copies share their routes. Its actions must be normalised.
class RouteSet {
 public:
  /// The routes at sequence 0.
  explicit RouteSet(const ResolvedWorldSnapshot& snapshot);

  /// Sorted by id.
  const std::vector<SharedRoute>& routes() const { return routes_; }

  /// Whether a new action may enter the log. It must not pass a limit, or remove a route that is
  /// not there.
  bool allows(const Action& action, std::string& error) const;
  /// Takes any action, since what a log holds is never judged again.
  void apply(const Action& action);
  /// Takes the routes of the view's snapshot in place of the last one's, and returns whether that
  /// is another snapshot. A route that the log has replaced or removed stays so.
  bool followRevisions(const WorldView& view);

 private:
  void takeRoutesOf(const ResolvedWorldSnapshot& snapshot);

  std::vector<SharedRoute> routes_;
  /// The snapshot's own, whether or not they are still in `routes_`.
  std::vector<SharedRoute> placed_;
  std::uint64_t revisedAt_{};
};

/// What `auditRoute` would give for a route that passed before `brushes` were applied to, or taken
/// out of, the view. It sweeps only near them, so its cost does not grow with the route.
RouteAudit reauditRoute(const Route& route, const WorldView& view,
                        std::span<const EditBrush> brushes);

/// Whether the brushes may change the route's audit. False is a proof that they do not.
bool canAffectRoute(std::span<const EditBrush> brushes, const Route& route);

/// What `auditRoute` gives on `view`, knowing the audit from before `brushes` were applied or
/// rolled back. It sweeps only near them, unless they mend the place where the route was broken.
RouteAudit updateAudit(const Route& route, const RouteAudit& before, const WorldView& view,
                       std::span<const EditBrush> brushes);

/// Why an automatic transaction must not be applied to `before`, if it must not: it would break the
/// route, at a new place if it is broken already, or it enters the route's corridor.
std::optional<std::string> findHarm(const Route& route, const WorldView& before,
                                    std::span<const EditBrush> brushes);
/// `findHarm` reads the field no farther than this from the reach of the brushes.
inline constexpr double kHarmMarginVoxels = 64;

}  // namespace VoxelForgeCore
