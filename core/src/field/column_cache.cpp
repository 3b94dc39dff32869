#include "field/column_cache.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "math/selection.h"

namespace VoxelForgeCore::detail {
namespace {

/// A coarse sheet is computed in pieces, since a block pays for every feature in its box.
constexpr std::int32_t kWidestPieceQ = 512 * kVoxelQ;
/// Once a job has cached this many columns outside its footprint, it forgets them and starts again.
constexpr std::size_t kMostLooseColumns = 8192;

/// Numbers columns from 1. A column seen before mostly gets the same number again, and otherwise a
/// new one: a slot holds only its latest column, so that a search has no branch to mispredict.
class ColumnNumbers {
 public:
  /// The count includes number 0, which no column has.
  std::size_t size() const { return size_; }

  void clear() { *this = {}; }

  /// Gives the numbers of the columns at `indices`.
  std::span<std::uint32_t> numbersOf(const Points& columns, std::span<const std::uint32_t> indices,
                                     Arena& arena) {
    makeRoomFor(indices.size());
    const auto numbers = arena.array<std::uint32_t>(indices.size());
    const std::size_t mask = slots_.size() - 1;
    std::uint32_t next = size_;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const std::int32_t xQ = columns.x[indices[i]];
      const std::int32_t yQ = columns.y[indices[i]];
      const std::uint64_t hash = static_cast<std::uint32_t>(xQ) * 0x9e3779b97f4a7c15 +
                                 static_cast<std::uint32_t>(yQ) * 0xc2b2ae3d27d4eb4f;
      std::uint32_t& slot = slots_[hash >> (64 - kMostSlotBits) & mask];
      const std::uint32_t isNew = ((x_[slot] ^ xQ) | (y_[slot] ^ yQ)) != 0 ? 1 : 0;
      // To avoid a branch, every column is stored. The next one overwrites it unless it is new.
      x_[next] = xQ;
      y_[next] = yQ;
      slot += (next - slot) * isNew;
      numbers[i] = slot;
      next += isNew;
    }
    size_ = next;
    return numbers;
  }

  /// The columns from number `first` on, at any `heights`. Valid until more are numbered.
  Points from(std::size_t first, Coordinates heights) const {
    const std::size_t count = size_ - first;
    return Points::scattered({Coordinates(x_).subspan(first, count),
                              Coordinates(y_).subspan(first, count), heights.first(count)});
  }

 private:
  static constexpr int kMostSlotBits = 13;
  static constexpr std::int32_t kNowhereQ = std::numeric_limits<std::int32_t>::min();

  void makeRoomFor(std::size_t count) {
    x_.resize(greater(x_.size(), size_ + count + kMaxLanes), kNowhereQ);
    y_.resize(x_.size(), kNowhereQ);
    // A job of only a few points gets a small table, which is cheaper to set up.
    const std::size_t slotCount = size_ + count <= 16 ? 64 : std::size_t{1} << kMostSlotBits;
    slots_.resize(greater(slots_.size(), slotCount));
  }

  std::vector<std::uint32_t> slots_;
  /// The coordinates of each column, indexed by its number.
  std::vector<std::int32_t> x_;
  std::vector<std::int32_t> y_;
  std::uint32_t size_ = 1;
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

/// The columns that one job has cached for one owner.
struct CachedColumns::Known {
  std::shared_ptr<const std::vector<float>> sheet;
  ColumnNumbers numbers;
  /// For each number, its value in every array.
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
  const std::span<float> values = arena.filled(arrayCount_ * count, 0.0f);
  const Arena::Scope scope(arena);

  // A place in the sheet, or else -1.
  const auto places = arena.array<std::int32_t>(count);
  const Footprint footprint = workspace_.footprint();
  forEach(count, [places, footprint, x = columns.x, y = columns.y](std::size_t i) {
    const int across = footprint.lineAt(footprint.xQ, x[i]);
    const int along = footprint.lineAt(footprint.yQ, y[i]);
    places[i] = (across | along) < 0 ? -1 : along * footprint.side + across;
  });
  const auto [lowest, highest] = extremesOf(places);

  if (highest >= 0) {
    const std::size_t sheetSize = static_cast<std::size_t>(footprint.side) * footprint.side;
    for (std::size_t array = 0; array < arrayCount_; ++array) {
      const float* const whole = sheet(known) + array * sheetSize;
      for (std::size_t i = 0; i < count; ++i) {
        values[array * count + i] = whole[greater(places[i], 0)];
      }
    }
  }
  if (lowest < 0) {
    const auto isWanted = [=](std::size_t i) {
      return (places[i] < 0 ? 1 : 0) & (needs.empty() || needs[i] != 0 ? 1 : 0);
    };
    lookUpLoose(columns, indicesWhere(count, arena, isWanted), values, known);
  }
  return values;
}

void CachedColumns::lookUpLoose(const Points& columns, std::span<const std::uint32_t> indices,
                                std::span<float> values, Known& known) const {
  if (known.numbers.size() > kMostLooseColumns) {
    known.numbers.clear();
  }
  const std::size_t firstNew = known.numbers.size();
  const auto numbers = known.numbers.numbersOf(columns, indices, workspace_.arena);
  const std::size_t newCount = known.numbers.size() - firstNew;
  known.loose.resize(known.numbers.size() * arrayCount_);
  const std::span<const float> computed =
      newCount == 0 ? std::span<float>() : compute_(known.numbers.from(firstNew, columns.z));
  for (std::size_t array = 0; array < arrayCount_; ++array) {
    float* const loose = &known.loose[array];
    for (std::size_t i = 0; i < newCount; ++i) {
      loose[(firstNew + i) * arrayCount_] = computed[array * newCount + i];
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
      values[array * columns.size() + indices[i]] = loose[numbers[i] * arrayCount_];
    }
  }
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
