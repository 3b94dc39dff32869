#include "field/column_cache.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace VoxelForgeCore::detail {
namespace {

/// A coarse sheet is computed in pieces, since a block pays for every feature in its box.
constexpr std::int32_t kWidestPieceQ = 512 * kVoxelQ;
/// A long job starts afresh after so many columns off its footprint.
constexpr std::size_t kMostLooseColumns = 4096;

/// Numbers columns from 1, in the order that they are first seen.
class ColumnNumbers {
 public:
  std::size_t size() const { return size_; }

  /// Makes room for so many more.
  void reserve(std::size_t count) {
    if (slots_.size() >= 3 * (size_ + count)) {
      return;
    }
    const std::vector<Slot> before =
        std::exchange(slots_, std::vector<Slot>(std::bit_ceil(4 * (size_ + count))));
    for (const Slot& slot : before) {
      if (slot.number != 0) {
        slotOf(slot.xQ, slot.yQ) = slot;
      }
    }
  }

  void clear() {
    std::ranges::fill(slots_, Slot{});
    size_ = 0;
  }

  std::int32_t numberOf(std::int32_t xQ, std::int32_t yQ) {
    Slot& slot = slotOf(xQ, yQ);
    if (slot.number == 0) {
      slot = {xQ, yQ, static_cast<std::int32_t>(++size_)};
    }
    return slot.number;
  }

 private:
  struct Slot {
    std::int32_t xQ;
    std::int32_t yQ;
    std::int32_t number;
  };

  Slot& slotOf(std::int32_t xQ, std::int32_t yQ) {
    const std::uint64_t hash = static_cast<std::uint32_t>(xQ) * 0x9e3779b97f4a7c15 +
                               static_cast<std::uint32_t>(yQ) * 0xc2b2ae3d27d4eb4f;
    for (auto index = static_cast<std::size_t>(hash >> 36);; ++index) {
      Slot& slot = slots_[index & (slots_.size() - 1)];
      if (slot.number == 0 || (slot.xQ == xQ && slot.yQ == yQ)) {
        return slot;
      }
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

/// Which of the footprint's lines `coordinates` start at, if they are a run of those lines.
std::optional<int> runIn(const Footprint& footprint, std::int32_t originQ,
                         Coordinates coordinates) {
  const int first = footprint.lineAt(originQ, coordinates.front());
  const bool isRun = first >= 0 && first + std::ssize(coordinates) <= footprint.side &&
                     isEvenlySpaced(coordinates, footprint.stepQ());
  return isRun ? std::optional(first) : std::nullopt;
}

}  // namespace

/// What one job knows for one owner.
struct CachedColumns::Known {
  std::shared_ptr<const std::vector<float>> sheet;
  ColumnNumbers numbers;
  /// For each number from 0, its value in every array. Those of number 0 are 0.
  std::vector<float> loose;
};

std::vector<float> CachedColumns::computeSheet() const {
  const Footprint& footprint = workspace_.footprint();
  const int side = footprint.side;
  const std::int32_t stepQ = footprint.stepQ();
  const int pieceSide = kWidestPieceQ / stepQ + 1;
  Arena& arena = workspace_.arena;
  std::vector<float> values(arrayCount_ * side * side + kMaxLanes);
  for (int y = 0; y < side; y += pieceSide) {
    for (int x = 0; x < side; x += pieceSide) {
      const Arena::Scope scope(arena);
      const Vec3i counts{lesser(pieceSide, side - x), lesser(pieceSide, side - y), 1};
      const Vec3i originQ{footprint.xQ + x * stepQ, footprint.yQ + y * stepQ, 0};
      const float* row =
          compute_(Points::onGrid(evenAxes(originQ, stepQ, counts, arena), arena)).data();
      for (std::size_t array = 0; array < arrayCount_; ++array) {
        for (int line = y; line < y + counts.y; ++line, row += counts.x) {
          std::copy_n(row, counts.x, &values[(array * side + line) * side + x]);
        }
      }
    }
  }
  return values;
}

const float* CachedColumns::sheet(Known& known) const {
  if (!known.sheet) {
    const auto [xQ, yQ, stepBits, side] = workspace_.footprint();
    known.sheet = workspace_.memo().recall({owner_, {xQ, yQ, stepBits, side}},
                                           arrayCount_ * side * side * sizeof(float),
                                           [this] { return computeSheet(); });
  }
  return known.sheet->data();
}

std::span<float> CachedColumns::cutFromSheet(const Axes& grid, Known& known) const {
  const Footprint& footprint = workspace_.footprint();
  const std::optional<int> x = runIn(footprint, footprint.xQ, grid[0]);
  const std::optional<int> y = runIn(footprint, footprint.yQ, grid[1]);
  if (!x || !y) {
    return {};
  }
  const float* const whole = sheet(known);
  const std::size_t side = footprint.side;
  const auto values = workspace_.arena.array<float>(arrayCount_ * grid[0].size() * grid[1].size());
  float* next = values.data();
  for (std::size_t array = 0; array < arrayCount_; ++array) {
    for (std::size_t line = *y; line < *y + grid[1].size(); ++line) {
      next = copyRow(&whole[(array * side + line) * side + *x], grid[0].size(), next);
    }
  }
  return values;
}

std::span<float> CachedColumns::lookUpEach(const Points& columns, std::span<const float> needs,
                                           Known& known) const {
  Arena& arena = workspace_.arena;
  const std::size_t count = columns.size();
  const std::span<float> values = arena.array<float>(arrayCount_ * count);
  const Arena::Scope scope(arena);

  // A place in the sheet, or else the complement of the column's number.
  const auto places = arena.array<std::int32_t>(count);
  const Footprint footprint = workspace_.footprint();
  forEach(count, [places, footprint, x = columns.x, y = columns.y](std::size_t i) {
    const int across = footprint.lineAt(footprint.xQ, x[i]);
    const int along = footprint.lineAt(footprint.yQ, y[i]);
    places[i] = (across | along) < 0 ? ~0 : along * footprint.side + across;
  });
  const auto [lowest, highest] = extremesOf(places);

  if (known.numbers.size() > kMostLooseColumns) {
    known.numbers.clear();
  }
  known.numbers.reserve(lowest < 0 ? count : 0);
  const std::size_t firstNew = known.numbers.size() + 1;
  const auto newX = arena.array<std::int32_t>(count);
  const auto newY = arena.array<std::int32_t>(count);
  for (std::size_t i = 0; lowest < 0 && i < count; ++i) {
    if (places[i] < 0 && (needs.empty() || needs[i] != 0)) {
      // These are written over unless the column is new.
      newX[known.numbers.size() + 1 - firstNew] = columns.x[i];
      newY[known.numbers.size() + 1 - firstNew] = columns.y[i];
      places[i] = ~known.numbers.numberOf(columns.x[i], columns.y[i]);
    }
  }
  const std::size_t newCount = known.numbers.size() + 1 - firstNew;
  known.loose.resize((firstNew + newCount) * arrayCount_);
  const std::span<const float> computed =
      newCount == 0 ? std::span<float>()
                    : compute_(Points::scattered(
                          {newX.first(newCount), newY.first(newCount), columns.z.first(newCount)}));

  const float* const whole = highest >= 0 ? sheet(known) : nullptr;
  const std::size_t sheetSize = static_cast<std::size_t>(footprint.side) * footprint.side;
  for (std::size_t array = 0; array < arrayCount_; ++array) {
    float* const loose = &known.loose[array];
    for (std::size_t i = 0; i < newCount; ++i) {
      loose[(firstNew + i) * arrayCount_] = computed[array * newCount + i];
    }
    for (std::size_t i = 0; i < count; ++i) {
      values[array * count + i] =
          places[i] < 0 ? loose[~places[i] * arrayCount_] : whole[array * sheetSize + places[i]];
    }
  }
  return values;
}

std::span<float> CachedColumns::at(const Points& columns, std::span<const float> needs) const {
  if (!workspace_.culling()) {
    return compute_(columns);
  }
  Known& known = workspace_.state<Known>(owner_);
  const std::span<float> cut =
      columns.grid ? cutFromSheet(*columns.grid, known) : std::span<float>();
  return cut.empty() ? lookUpEach(columns, needs, known) : cut;
}

std::optional<Range> CachedColumns::rangeOver(const BoxQ& box, const Bounds& bounds) const {
  const std::int32_t stepQ = bounds.columnStepQ;
  if (stepQ == 0 || !workspace_.culling()) {
    return std::nullopt;
  }
  const Vec3i counts{box.size().x / stepQ + 1, box.size().y / stepQ + 1, 1};
  if (greater(counts.x, counts.y) > kTileCells + 1) {
    return std::nullopt;
  }
  Arena& arena = workspace_.arena;
  const Arena::Scope scope(arena);
  const Axes grid = evenAxes(box.low, stepQ, counts, arena);
  const std::span<float> cut = cutFromSheet(grid, workspace_.state<Known>(owner_));
  return rangeOf(cut.empty() ? at(Points::onGrid(grid, arena)) : cut);
}

}  // namespace VoxelForgeCore::detail
