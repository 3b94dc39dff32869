#include "field/block.h"

namespace VoxelForgeCore::detail {
namespace {

BlockNotes* blankNotes(std::size_t size, Arena& arena) {
  return arena
      .filled(1, BlockNotes{.upward = arena.array<float>(size), .waves = arena.array<float>(size)})
      .data();
}

}  // namespace

Block::Block(const Points& positions, Channels channels, float baseDensity, Workspace& scratch)
    : points(positions),
      wanted(channels | kDistance),
      workspace(scratch),
      density(arena().array<float>(size())),
      sdf(arena().array<float>(size())),
      room(arena().array<std::int32_t>(size())),
      roomWeight(arena().array<float>(size())),
      material(arena().filled(wants(kMaterial) ? size() : 0, std::int32_t{0})),
      guard(arena().filled(wants(kGuard) ? size() : 0,
                           wants(kGuardedStone) ? -baseDensity : baseDensity)),
      notes(blankNotes(size(), arena())) {
  forEach(size(), [*this, baseDensity](std::size_t i) {
    density[i] = -baseDensity;
    sdf[i] = kFarDistance;
    room[i] = 0;
    roomWeight[i] = 0;
  });
}

Block Block::at(const Points& positions) const {
  Block moved = *this;
  moved.points = positions;
  moved.notes = blankNotes(size(), arena());
  return moved;
}

Block Block::clone() const {
  Block copy = *this;
  copy.density = arena().copy(density);
  copy.sdf = arena().copy(sdf);
  copy.room = arena().copy(room);
  copy.roomWeight = arena().copy(roomWeight);
  copy.material = arena().copy(material);
  copy.guard = arena().copy(guard);
  copy.notes = blankNotes(size(), arena());
  return copy;
}

bool Block::isClearOf(float low, float high) const {
  if (!notes->hasRange) {
    notes->range = rangeOf(sdf);
    notes->hasRange = true;
  }
  return workspace.culling() && (notes->range.low >= high || notes->range.high <= low);
}

}  // namespace VoxelForgeCore::detail
