// Gradient noise is interpolated along x, then y, then z. Each stage yields a value and the slopes
// along the axes still to come, so on a grid a row serves every y in its cell, and a plane every z.
// Scattered points run the same stages with nothing shared, and get the same bits.
#include "math/octave.h"

#include <utility>

#include "math/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/octave.cpp"
#include <hwy/foreach_target.h>

#include "math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace VoxelForgeCore::detail::HWY_NAMESPACE {

/// Where samples lie along one axis. `cell` is already multiplied by the axis's factor.
struct Place {
  Words cell;
  Floats fraction;
  Floats fade;
};

struct Row {
  Floats value;
  Floats slopeY;
  Floats slopeZ;
};

struct Plane {
  Floats value;
  Floats slopeZ;
};

HWY_INLINE Place placeOf(const Phase& phase, int axis, const std::int32_t* coordinates) {
  const Words position = hn::BitCast(kWords, load(coordinates)) + splatWord(phase.offsetQ);
  // The 48-bit product, as its top 32 bits and the 16 below them.
  const Words lowProduct = (position & splatWord(0xffff)) * splatWord(phase.mantissa);
  const Words top =
      hn::ShiftRight<16>(position) * splatWord(phase.mantissa) + hn::ShiftRight<16>(lowProduct);
  const Words fractionBits = hn::ShiftLeftSame(top, 32 - phase.shift) |
                             hn::ShiftRightSame(hn::ShiftLeft<16>(lowProduct), phase.shift);
  const Floats t =
      hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<8>(fractionBits))) * splat(0x1p-24f);
  return {hn::ShiftRightSame(top, phase.shift) * splatWord(kCellFactors[axis]), t,
          t * t * t * (t * (t * splat(6) - splat(15)) + splat(10))};
}

HWY_INLINE Ints stirred(Words key) {
  return hn::BitCast(kInts, (key ^ hn::ShiftRight<16>(key)) * splatWord(kStirFactor));
}

/// Signed byte `kAxis` of a hash, counted from the top.
template <int kAxis>
HWY_INLINE Floats byteOf(Ints hash) {
  return hn::ConvertTo(kFloats, hn::ShiftRight<24>(hn::ShiftLeft<8 * kAxis>(hash)));
}

HWY_INLINE Row rowOf(const Place& x, Words key) {
  const Ints left = stirred(key ^ x.cell);
  const Ints right = stirred(key ^ (x.cell + splatWord(kCellFactors[0])));
  return {mixOf(byteOf<0>(left) * x.fraction, byteOf<0>(right) * (x.fraction - splat(1)), x.fade),
          mixOf(byteOf<1>(left), byteOf<1>(right), x.fade),
          mixOf(byteOf<2>(left), byteOf<2>(right), x.fade)};
}

HWY_INLINE Plane planeOf(const Row& front, const Row& back, Floats fraction, Floats fade) {
  return {mixOf(front.value + front.slopeY * fraction,
                back.value + back.slopeY * (fraction - splat(1)), fade),
          mixOf(front.slopeZ, back.slopeZ, fade)};
}

HWY_INLINE Floats valueOf(const Plane& below, const Plane& above, Floats fraction, Floats fade) {
  return mixOf(below.value + below.slopeZ * fraction,
               above.value + above.slopeZ * (fraction - splat(1)), fade);
}

HWY_INLINE Floats weighted(const Octave& octave, Floats raw) {
  Floats noise = hn::Max(hn::Min(raw * splat(kGradientScale), splat(1)), splat(-1));
  if (octave.ridged != 0) {
    const Floats crest = splat(1) - hn::Abs(noise);
    noise = mixOf(noise, crest * crest * splat(2) - splat(1), splat(octave.ridged));
  }
  return noise * splat(octave.weight);
}

HWY_INLINE Plane scatteredPlane(const Place& x, const Place& y, Words key) {
  return planeOf(rowOf(x, key ^ y.cell), rowOf(x, key ^ (y.cell + splatWord(kCellFactors[1]))),
                 y.fraction, y.fade);
}

/// A Place for each of some coordinates along one axis.
struct AxisPlaces {
  HWY_INLINE Place at(std::size_t i) const {
    return {load(&cells[i]), load(&fractions[i]), load(&fades[i])};
  }

  std::span<std::uint32_t> cells;
  std::span<float> fractions;
  std::span<float> fades;
};

HWY_INLINE void fillPlaces(const Phase phase, int axis, Coordinates coordinates,
                           AxisPlaces places) {
  for (std::size_t i = 0; i < coordinates.size(); i += laneCount()) {
    const Place place = placeOf(phase, axis, &coordinates[i]);
    hn::StoreU(place.cell, kWords, &places.cells[i]);
    store(place.fraction, &places.fractions[i]);
    store(place.fade, &places.fades[i]);
  }
}

HWY_INLINE AxisPlaces placesOf(const Octave& octave, int axis, Coordinates coordinates,
                               Arena& arena) {
  const std::size_t count = coordinates.size();
  const AxisPlaces places{arena.array<std::uint32_t>(count), arena.array<float>(count),
                          arena.array<float>(count)};
  fillPlaces(octave.phases[axis], axis, coordinates, places);
  return places;
}

/// The work is split into short loops, whose iterations the processor can overlap. One loop would
/// be a single long chain of results, each waiting for the last.
void addScattered(const Octave octave, const Points& points, std::span<float> sums, Arena& arena) {
  constexpr std::size_t kBatchSize = 256;
  const Words seed = splatWord(octave.seed);
  for (std::size_t done = 0; done < sums.size(); done += kBatchSize) {
    const Arena::Scope scope(arena);
    const std::size_t size = lesser(sums.size() - done, kBatchSize);
    const AxisPlaces xs = placesOf(octave, 0, points.x.subspan(done, size), arena);
    const AxisPlaces ys = placesOf(octave, 1, points.y.subspan(done, size), arena);
    const std::span<float> raw = arena.array<float>(size);
    if (octave.planar) {
      for (std::size_t i = 0; i < size; i += laneCount()) {
        store(scatteredPlane(xs.at(i), ys.at(i), seed).value, &raw[i]);
      }
    } else {
      const AxisPlaces zs = placesOf(octave, 2, points.z.subspan(done, size), arena);
      for (std::size_t i = 0; i < size; i += laneCount()) {
        const Place x = xs.at(i);
        const Place y = ys.at(i);
        const Place z = zs.at(i);
        store(valueOf(scatteredPlane(x, y, seed ^ z.cell),
                      scatteredPlane(x, y, seed ^ (z.cell + splatWord(kCellFactors[2]))),
                      z.fraction, z.fade),
              &raw[i]);
      }
    }
    for (std::size_t i = 0; i < size; i += laneCount()) {
      store(load(&sums[done + i]) + weighted(octave, load(&raw[i])), &sums[done + i]);
    }
  }
}

/// A Plane for each of a grid's columns.
struct Sheet {
  float* values;
  float* slopesZ;
};

void fillSheet(const AxisPlaces& xs, const AxisPlaces& ys, std::uint32_t key, Sheet sheet) {
  const std::size_t width = xs.cells.size();
  // Right to left, since a row's last vector spills into the start of the next row.
  for (std::size_t strip = (width + laneCount() - 1) / laneCount(); strip-- > 0;) {
    const std::size_t first = strip * laneCount();
    const Place x = xs.at(first);
    std::uint32_t backCell = ys.cells[0];
    Row back = rowOf(x, splatWord(key ^ backCell));
    Row front = back;
    for (std::size_t y = 0; y < ys.cells.size(); ++y) {
      if (const std::uint32_t cell = ys.cells[y]; cell + kCellFactors[1] != backCell) {
        front = cell == backCell ? back : rowOf(x, splatWord(key ^ cell));
        backCell = cell + kCellFactors[1];
        back = rowOf(x, splatWord(key ^ backCell));
      }
      const Plane plane = planeOf(front, back, splat(ys.fractions[y]), splat(ys.fades[y]));
      store(plane.value, sheet.values + y * width + first);
      store(plane.slopeZ, sheet.slopesZ + y * width + first);
    }
  }
}

/// Calls `visit(layer, column, raw)` for each vector of each layer of a grid, whose last lanes may
/// lie past the layer's end. The sheets are scratch.
template <typename Visit>
HWY_INLINE void walkGrid(const Octave& octave, const std::array<AxisPlaces, 3>& places, Sheet below,
                         Sheet above, Visit visit) {
  const auto& [xs, ys, zs] = places;
  const std::size_t columns = xs.cells.size() * ys.cells.size();
  std::uint32_t aboveCell = octave.planar ? 0 : zs.cells[0];
  fillSheet(xs, ys, octave.seed ^ aboveCell, above);

  for (std::size_t z = 0; z < zs.cells.size(); ++z) {
    if (const std::uint32_t cell = zs.cells[z];
        !octave.planar && cell + kCellFactors[2] != aboveCell) {
      std::swap(below, above);
      if (cell != aboveCell) {
        fillSheet(xs, ys, octave.seed ^ cell, below);
      }
      aboveCell = cell + kCellFactors[2];
      fillSheet(xs, ys, octave.seed ^ aboveCell, above);
    }
    const Floats fraction = splat(zs.fractions[z]);
    const Floats fade = splat(zs.fades[z]);
    for (std::size_t i = 0; i < columns; i += laneCount()) {
      Floats raw = load(above.values + i);
      if (!octave.planar) {
        raw = valueOf({load(below.values + i), load(below.slopesZ + i)},
                      {raw, load(above.slopesZ + i)}, fraction, fade);
      }
      visit(z, i, raw);
    }
  }
}

void addOnGrid(const Octave octave, const Axes& grid, std::span<float> sums, Arena& arena) {
  const Arena::Scope scope(arena);
  const std::size_t columns = grid[0].size() * grid[1].size();
  const auto sheet = [&] {
    return Sheet{arena.array<float>(columns).data(), arena.array<float>(columns).data()};
  };
  const std::array places{placesOf(octave, 0, grid[0], arena), placesOf(octave, 1, grid[1], arena),
                          placesOf(octave, 2, grid[2], arena)};
  walkGrid(octave, places, sheet(), sheet(),
           [=](std::size_t z, std::size_t i, Floats raw) HWY_ATTR {
             Floats added = weighted(octave, raw);
             if (i + laneCount() > columns) {
               added = hn::IfThenElseZero(hn::FirstN(kFloats, columns - i), added);
             }
             float* const sum = &sums[z * columns + i];
             store(load(sum) + added, sum);
           });
}

void findSmallGridRange(const Octave octave, const Axes& grid, Range& range) {
  std::array<std::array<std::uint32_t, kMaxLanes>, 3> cells;
  std::array<std::array<float, kMaxLanes>, 3> fractions;
  std::array<std::array<float, kMaxLanes>, 3> fades;
  std::array<AxisPlaces, 3> places;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t count = grid[axis].size();
    places[axis] = {
        {cells[axis].data(), count}, {fractions[axis].data(), count}, {fades[axis].data(), count}};
    fillPlaces(octave.phases[axis], axis, grid[axis], places[axis]);
  }
  std::array<std::array<float, std::size_t{kSmallGridSide} * kSmallGridSide + kMaxLanes>, 4> sheets;
  const std::size_t columns = grid[0].size() * grid[1].size();
  Floats low = splat(1e9f);
  Floats high = splat(-1e9f);
  walkGrid(octave, places, {sheets[0].data(), sheets[1].data()},
           {sheets[2].data(), sheets[3].data()},
           [&](std::size_t, std::size_t i, Floats raw) HWY_ATTR {
             if (i + laneCount() > columns) {
               raw = hn::IfThenElse(hn::FirstN(kFloats, columns - i), raw, splat(hn::GetLane(raw)));
             }
             low = hn::Min(low, raw);
             high = hn::Max(high, raw);
           });
  range = {hn::GetLane(hn::MinOfLanes(kFloats, low)) * kGradientScale,
           hn::GetLane(hn::MaxOfLanes(kFloats, high)) * kGradientScale};
}

void addCellular(const Octave octave, const Points& points, std::span<float> sums) {
  // Sites stay within 0.3 of their cell's middle, so the nearest two are among the 27 cells
  // searched.
  const Floats jitter = splat(0.3f / 128);
  for (std::size_t i = 0; i < sums.size(); i += laneCount()) {
    const Place x = placeOf(octave.phases[0], 0, &points.x[i]);
    const Place y = placeOf(octave.phases[1], 1, &points.y[i]);
    const Place z = placeOf(octave.phases[2], 2, &points.z[i]);
    Floats nearest = splat(9);
    Floats second = nearest;
    for (int dz = -1; dz <= 1; ++dz) {
      const Words planeKey = splatWord(octave.seed) ^ (z.cell + splatWord(kCellFactors[2] * dz));
      const Floats toZ = splat(static_cast<float>(dz) + 0.5f) - z.fraction;
      for (int dy = -1; dy <= 1; ++dy) {
        const Words rowKey = planeKey ^ (y.cell + splatWord(kCellFactors[1] * dy));
        const Floats toY = splat(static_cast<float>(dy) + 0.5f) - y.fraction;
        for (int dx = -1; dx <= 1; ++dx) {
          const Ints hash = stirred(rowKey ^ (x.cell + splatWord(kCellFactors[0] * dx)));
          const Floats toX = splat(static_cast<float>(dx) + 0.5f) - x.fraction;
          const Floats distance =
              squaredLength(toX + byteOf<0>(hash) * jitter, toY + byteOf<1>(hash) * jitter,
                            toZ + byteOf<2>(hash) * jitter);
          // Sums of squares are never -0, so Min and Max agree on every target.
          second = hn::Min(second, hn::Max(nearest, distance));
          nearest = hn::Min(nearest, distance);
        }
      }
    }
    const Floats noise =
        hn::Min((hn::Sqrt(second) - hn::Sqrt(nearest)) * splat(2) - splat(1), splat(1));
    store(load(&sums[i]) + noise * splat(octave.weight), &sums[i]);
  }
}

}  // namespace VoxelForgeCore::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace VoxelForgeCore::detail {

HWY_EXPORT(addScattered);
HWY_EXPORT(addOnGrid);
HWY_EXPORT(findSmallGridRange);
HWY_EXPORT(addCellular);

void addGradientOctave(const Octave& octave, const Points& points, std::span<float> sums,
                       Arena& arena) {
  if (points.grid) {
    HWY_DYNAMIC_DISPATCH(addOnGrid)(octave, *points.grid, sums, arena);
  } else {
    HWY_DYNAMIC_DISPATCH(addScattered)(octave, points, sums, arena);
  }
}

Range rangeOnSmallGrid(const Octave& octave, const Axes& grid) {
  Range range;
  HWY_DYNAMIC_DISPATCH(findSmallGridRange)(octave, grid, range);
  return range;
}

void addCellularOctave(const Octave& octave, const Points& points, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(addCellular)(octave, points, sums);
}

}  // namespace VoxelForgeCore::detail
#endif
