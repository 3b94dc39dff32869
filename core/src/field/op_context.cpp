#include "field/op_context.h"

#include "math/hash.h"

namespace VoxelForgeCore::detail {

using Stage = DistanceState::Stage;

std::uint64_t OpContext::seedFor(const OpSpec& spec) const {
  return hashBytes(foldName(spec.id), stratumSeed);
}

bool OpContext::openDistance() {
  if (distance.stage == Stage::open) {
    return false;
  }
  distance = {Stage::open, distance.generation + 1};
  rooms = nullptr;
  return true;
}

void OpContext::laySurface(const OpSpec& spec) {
  if (!openDistance()) {
    spec.fail("would discard the open sdf before it: close that with sdf_carve or sdf_fill first");
  }
  distance.stage = Stage::closed;
  altitudes = nullptr;
}

void OpContext::requireInStratum(const OpSpec& spec, const std::string& what, double z) const {
  if (z < extent.bottom || z > extent.top) {
    spec.fail("has " + what + " z = " + formatNumber(toVoxels(toQ(z))) +
              ", outside its stratum, which spans z = " + formatNumber(extent.bottom) + " to " +
              formatNumber(extent.top) +
              ": the world lies below z = 0, and height_chunks makes a stratum taller");
  }
}

double OpContext::shareOf(const OpSpec& spec, std::string_view name, double level) const {
  if (level >= 0) {
    return level;
  }
  requireInStratum(spec, std::string(name) + " at", level);
  return (level - extent.bottom) / (extent.top - extent.bottom);
}

void OpContext::requireDistance(const OpSpec& spec, Stage stage) const {
  if (distance.stage == stage) {
    return;
  }
  if (distance.stage == Stage::none) {
    spec.fail("has no sdf to work on: put a distance source, such as lattice_corridors, before it");
  }
  spec.fail(stage == Stage::open ? "needs an open sdf, and the last one is closed: put it after a "
                                   "distance source and before its sdf_carve or sdf_fill"
                                 : "needs a finished surface: put it after the sdf_carve or "
                                   "sdf_fill of the source before it");
}

}  // namespace VoxelForgeCore::detail
