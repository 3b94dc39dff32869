#include "water/water_mesher.h"

#include <bit>

#include "math/hash.h"
#include "math/lattice.h"

namespace VoxelForgeCore::detail {

WaterMesher::WaterMesher(const TileKey& key, Memo& memo)
    : key_(key), origin_(convert<double>(tileOrigin(key))), span_(tileSpan(key)) {
  // The tile's own mesh has asked for the same columns of ground.
  workspace_.share(memo);
  workspace_.standOn(Footprint::of(key));
}

void WaterMesher::add(const WaterBody& body) {
  if (body.river != nullptr) {
    addRiver(body);
  } else if (body.level >= origin_.z && body.level < origin_.z + span_) {
    addStillWater(body);
  }
}

WaterMesher::Cells WaterMesher::wetCells(const WaterBody& body) {
  constexpr int kSide = kTileCells + 1;
  Arena& arena = workspace_.arena;
  const Arena::Scope scope(arena);
  const auto [originQ, stepQ, counts] = latticeOf(key_);
  const Points columns = Points::onGrid(
      evenAxes({originQ.x, originQ.y, toQ(body.level)}, stepQ, {kSide, kSide, 1}, arena), arena);
  const std::span<float> altitudes =
      body.altitudes ? (*body.altitudes)(columns, workspace_) : arena.filled(columns.size(), 1.0f);
  const std::span<float> distances =
      body.outline ? body.outline->distances(columns, 2 * floatVoxels(stepQ), arena)
                   : arena.filled(columns.size(), -1.0f);
  Cells cells{};
  for (int y = 0; y < kTileCells; ++y) {
    for (int x = 0; x < kTileCells; ++x) {
      bool isShallow = false;
      float distance = 0;
      for (const int corner : {0, 1, kSide, kSide + 1}) {
        isShallow = isShallow || altitudes[y * kSide + x + corner] > -body.seepage;
        distance += distances[y * kSide + x + corner];
      }
      cells[y] |= (isShallow && distance < 0 ? 1U : 0U) << x;
    }
  }
  return cells;
}

void WaterMesher::addStillWater(const WaterBody& body) {
  Cells cells = wetCells(body);
  const auto corner = [&, cell = span_ / kTileCells](int x, int y) {
    return Corner{{x * cell, y * cell, body.level - origin_.z}};
  };
  for (int y = 0; y < kTileCells; ++y) {
    while (cells[y] != 0) {
      const int left = std::countr_zero(cells[y]);
      const int width = std::countr_one(cells[y] >> left);
      const std::uint32_t run = UINT32_MAX >> (kTileCells - width) << left;
      int top = y;
      for (; top < kTileCells && (cells[top] & run) == run; ++top) {
        cells[top] &= ~run;
      }
      addPolygon(
          {corner(left, y), corner(left + width, y), corner(left + width, top), corner(left, top)});
    }
  }
}

WaterMesher::Section WaterMesher::crossSection(const River& river, std::size_t index,
                                               double downstream) const {
  const std::vector<PathPoint>& course = river.course;
  const std::size_t last = course.size() - 1;
  Vec3d along = course[lesser(index + 1, last)].position -
                course[index - lesser<std::size_t>(index, 1)].position;
  along.z = 0;
  along = along * (1 / greater(length(along), double{kVoxelsPerQ}));
  const double halfWidth = course[index].radius + River::kBankVoxels;
  const Vec3d middle = course[index].position - origin_ + along * (downstream * halfWidth);
  const Vec3d left = Vec3d{-along.y, along.x, 0} * halfWidth;
  return {Corner{middle + left, along * river.speed}, Corner{middle - left, along * river.speed}};
}

void WaterMesher::addRiver(const WaterBody& body) {
  const River& river = *body.river;
  constexpr float kWidestOverrun = 128;
  for (const std::uint32_t step : river.outline->stepsNear(latticeOf(key_).box(), kWidestOverrun)) {
    if (river.course[step].position.z <= body.seaLevel) {
      continue;
    }
    // The bed has round ends, which the ribbon must cover too.
    if (step == 0) {
      addStretch(crossSection(river, step, -1), crossSection(river, step));
    }
    addStretch(crossSection(river, step), crossSection(river, step + 1));
    if (step + 2 == river.course.size() && river.course.back().position.z > body.seaLevel) {
      addStretch(crossSection(river, step + 1), crossSection(river, step + 1, 1));
    }
  }
}

void WaterMesher::addStretch(const Section& upper, const Section& lower) {
  // A level stretch on the tile's top face is the next tile's.
  if (lower[0].position.z < span_) {
    addPolygon(clippedToTile({upper[0], upper[1], lower[1]}));
    addPolygon(clippedToTile({upper[0], lower[1], lower[0]}));
  }
}

/// Sutherland and Hodgman's method: one face of the tile at a time.
WaterMesher::Polygon WaterMesher::clippedToTile(Polygon polygon) const {
  for (int face = 0; face < 6; ++face) {
    const auto inside = [&](const Corner& corner) {
      const double coordinate = corner.position[face / 2];
      return face % 2 == 0 ? coordinate : span_ - coordinate;
    };
    Polygon kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
      const Corner& from = polygon[index];
      const Corner& to = polygon[(index + 1) % polygon.size()];
      if (inside(from) >= 0) {
        kept.push_back(from);
      }
      if (inside(from) * inside(to) < 0) {
        const double share = inside(from) / (inside(from) - inside(to));
        kept.push_back({from.position + (to.position - from.position) * share,
                        from.flow + (to.flow - from.flow) * share});
      }
    }
    polygon = std::move(kept);
  }
  return polygon;
}

/// The inside of a tight bend folds over, and those triangles are left out.
void WaterMesher::addPolygon(const Polygon& polygon) {
  for (std::size_t index = 2; index < polygon.size(); ++index) {
    const Vec3d one = polygon[index - 1].position - polygon[0].position;
    const Vec3d other = polygon[index].position - polygon[0].position;
    if (one.x * other.y - one.y * other.x > kVoxelsPerQ) {
      for (const std::size_t corner : {std::size_t{0}, index - 1, index}) {
        mesh_.indices.push_back(indexOf(polygon[corner]));
      }
    }
  }
}

std::uint32_t WaterMesher::indexOf(const Corner& corner) {
  const Vec3f position = convert<float>(toVoxels(toQ(corner.position)) * kCentimetresPerVoxel);
  const Vec3f flow = convert<float>(toVoxels(toQ(corner.flow)));
  const auto [found, isNew] = indices_.try_emplace(
      {position.x, position.y, position.z, flow.x, flow.y}, mesh_.vertices.size());
  if (isNew) {
    mesh_.vertices.push_back({position, {flow.x, flow.y}});
    for (const float number : found->first) {
      mesh_.hash = hashWords(mesh_.hash, std::bit_cast<std::uint32_t>(number));
    }
  }
  return found->second;
}

WaterMesh WaterMesher::finish() && {
  for (const std::uint32_t index : mesh_.indices) {
    mesh_.hash = hashWords(mesh_.hash, index);
  }
  return std::move(mesh_);
}

}  // namespace VoxelForgeCore::detail
