// Puts any registered op into a world in which it means something.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "load/terrain.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {

/// Two worlds whose first strata differ by one op.
struct Placement {
  /// The world file that holds the op.
  std::string file;
  std::shared_ptr<const detail::Terrain> with;
  std::shared_ptr<const detail::Terrain> without;
  /// False for an op that acts near the origin alone.
  bool isEverywhere = true;
};

struct Placements {
  std::vector<Placement> accepted;
  /// A line for each host that refuses the op.
  std::string refusals;
};

/// Tries the op in every host stack. `parameters` holds JSON members, each with its comma. An op
/// that has a place is put by `site`.
Placements placeOp(const detail::OpType& type, const std::string& parameters, std::int64_t seed,
                   const Vec3d& site = {});

/// Values from the op's table, the ends of their ranges among them, in the form `placeOp` takes.
std::string randomParameters(const detail::OpType& type, Random& random);

/// Looks around `centre` for places where the op changes the density or the material, and gives up
/// after that many columns of the stratum. It favours places near a surface.
std::vector<Vec3i> findChanges(const Placement& placement, const Vec3d& centre, int mostColumns);

/// The first host in which the op, with its defaults, changes the field near `site`, or near the
/// origin if it acts only there. Throws if there is none.
Placement placeWithDefaults(const detail::OpType& type, const Vec3d& site);

inline constexpr int kColumnsForSparseOps = 144;
inline constexpr Vec3d kFarAway{3'990'000, -3'990'000, 0};

}  // namespace VoxelForgeCore::testing
