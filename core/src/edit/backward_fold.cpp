// A brush's floor is what it makes of solid rock, and its ceiling what it makes of open air, so
// `Brush::apply` is the only statement of its arithmetic.
//
// A sample's material is that of the last brush to turn it from air to rock. Going back, each brush
// with a ceiling below zero becomes the candidate, and the first with a floor of zero or more
// confirms it.
#include "edit/backward_fold.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "math/selection.h"

namespace VoxelForgeCore::detail {
namespace {

// A material below `kConfirmed` is a candidate.
constexpr std::int32_t kNoCandidate = -1;
constexpr std::int32_t kConfirmed = 2 * kCeilingBit;
constexpr std::int32_t kUnwanted = 2 * kConfirmed;

/// The first `count` values in the runs, or none if there are none at all.
template <typename T>
std::span<T> inRuns(std::span<const T> all, Runs runs, std::size_t count, Arena& arena) {
  if (all.empty()) {
    return {};
  }
  const std::span<T> some = arena.array<T>(count);
  forEachLane(runs, [from = all.data(), to = some.data()](std::size_t sample, std::size_t i) {
    to[i] = from[sample];
  });
  return some;
}

}  // namespace

BackwardFold::State BackwardFold::State::picked(std::span<const std::uint32_t> indices,
                                                Arena& arena) const {
  return {detail::picked(index, indices, arena), detail::picked(floor, indices, arena),
          detail::picked(ceiling, indices, arena), detail::picked(material, indices, arena),
          detail::picked(needsForwardFold, indices, arena)};
}

BackwardFold::BackwardFold(const Block& block, const PointBins& bins, Precision precision,
                           float baseDensity)
    : block_(block),
      baseDensity_(baseDensity),
      precision_(precision),
      bins_(bins),
      isIdle_(precision == Precision::none),
      foldsMaterials_(!block.material.empty()) {
  Arena& arena = block.arena();
  const std::size_t count = block.size();
  state_ = {arena.array<std::uint32_t>(count), arena.filled(count, -baseDensity),
            arena.filled(count, isIdle_ ? -baseDensity : baseDensity),
            arena.filled(count, foldsMaterials_ ? kNoCandidate : kUnwanted),
            arena.filled(count, std::int32_t{0})};
  std::iota(state_.index.begin(), state_.index.end(), 0);
  std::ranges::copy(bins.origins(), state_.index.begin());
}

void BackwardFold::addOlder(std::span<const Brush* const> brushes,
                            const GeneratedSamples& generated) {
  while (isIdle_ && !brushes.empty() && !brushes.back()->placesMaterial()) {
    brushes = brushes.first(brushes.size() - 1);
  }
  if (brushes.empty()) {
    return;
  }
  isIdle_ = false;
  Arena& arena = block_.arena();
  const Arena::Scope scope(arena);
  const auto limited = state_.index.first(block_.guard.empty() ? 0 : state_.index.size());
  guard_ = picked(block_.guard, limited, arena);
  digLimit_ = picked(block_.digLimit, limited, arena);
  const RunBoxes boxes(bins_.points(), arena);
  // The margins are not recomputed when `addOther` resets a sample. The sample may then miss a
  // clamp, which only makes it settle later.
  const RunBoxes tightBoxes(bins_.points(), marginsQ(), arena);
  for (std::size_t count = brushes.size(); count > 0; --count) {
    const Brush& brush = *brushes[count - 1];
    const bool isTight = brush.isClamp() && !brush.isHeal();
    const Runs runs =
        isTight ? tightBoxes.meeting(brush.reach()) : boxes.meeting(brush.changedBox());
    if (runs.empty()) {
      continue;
    }
    if (brush.isClamp()) {
      addClamp(brush, runs, brush.isHeal() ? generated : GeneratedSamples());
    } else {
      addOther(brush, runs);
    }
    if (brush.heals(bins_.points().box)) {
      return;
    }
  }
}

std::span<const std::int32_t> BackwardFold::marginsQ() const {
  const auto margins = block_.arena().array<std::int32_t>(state_.index.size());
  constexpr float kReachQ = kHardEdgeVoxels * kVoxelQ;
  forEach(margins.size(), [=, state = state_, scale = kReachQ / baseDensity_](std::size_t i) {
    const float widest = greater(-state.floor[i], state.ceiling[i]);
    // With only its material left to settle, a sample still needs the brushes that hold it.
    const float needed = state.floor[i] < state.ceiling[i] ? widest : 0;
    margins[i] = static_cast<std::int32_t>(greater(kReachQ - 1 - needed * scale, 0.0f));
  });
  return margins;
}

void BackwardFold::addClamp(const Brush& brush, Runs runs, const GeneratedSamples& generated) {
  Arena& arena = block_.arena();
  const Arena::Scope scope(arena);
  const Points& all = bins_.points();
  const std::size_t count =
      (runs.size() - 1) * kMaxLanes + lesser(all.size() - runs.back(), kMaxLanes);
  const auto near = [&]<typename T>(std::span<const T> values) {
    return inRuns(values, runs, count, arena);
  };
  const GeneratedSamples under{near(generated.density), near(generated.material)};
  Block probe = block_;
  probe.points = {near(all.x), near(all.y), near(all.z), all.box};
  probe.guard = near(guard_);
  probe.digLimit = near(digLimit_);
  probe.material = arena.filled(under.material.size(), kNoCandidate);
  const auto madeOf = [&](float density, bool isChanged) {
    probe.density = arena.array<float>(count);
    forEachLane(runs,
                [=, to = probe.density.data()](std::size_t, std::size_t i) { to[i] = density; });
    if (isChanged) {
      brush.apply(probe, baseDensity_, under);
    }
    return probe.density.data();
  };
  const float* floors = madeOf(-baseDensity_, brush.operation() != EditBrush::Operation::addRock);
  // If the brush is a heal, the probe now has a material wherever the heal replaces that of rock.
  const std::span<const std::int32_t> replaced = std::exchange(probe.material, {});
  const float* ceilings = madeOf(baseDensity_, brush.operation() != EditBrush::Operation::carve);

  forEachLane(runs, [=, floor = state_.floor.data(), ceiling = state_.ceiling.data()](
                        std::size_t sample, std::size_t i) {
    const float low = floor[sample];
    const float high = ceiling[sample];
    floor[sample] = clampTo(floors[i], low, high);
    ceiling[sample] = clampTo(ceilings[i], low, high);
  });
  const auto foldMaterials = [&](auto ownAt, auto replacedAt) {
    forEachLane(runs, [=, material = state_.material.data()](std::size_t sample, std::size_t i) {
      const std::int32_t known = material[sample];
      const std::int32_t own = ownAt(i);
      const bool confirms = (floors[i] >= 0) & (known != kNoCandidate);
      const std::int32_t candidate = ceilings[i] < 0 ? own : known;
      const std::int32_t unconfirmed = replacedAt(i) ? own | kConfirmed : candidate;
      const std::int32_t next = confirms ? known | kConfirmed : unconfirmed;
      material[sample] = known >= kConfirmed ? known : next;
    });
  };
  if (!replaced.empty()) {
    foldMaterials([own = under.material.data()](std::size_t i) { return own[i]; },
                  [marks = replaced.data()](std::size_t i) { return marks[i] != kNoCandidate; });
  } else if (foldsMaterials_) {
    foldMaterials([own = brush.material()](std::size_t) { return own; },
                  [](std::size_t) { return false; });
  }
}

/// Adds a brush that is not a clamp. The samples in which it still shows are marked for a forward
/// fold, and their clamps are reset, to find how far back that fold must begin.
void BackwardFold::addOther(const Brush& brush, Runs runs) {
  const Points& points = bins_.points();
  const auto [low, high] = brush.changedBox();
  const bool paints = brush.operation() == EditBrush::Operation::paint;
  const bool spares = brush.spares();
  foldsMaterials_ = foldsMaterials_ || spares;
  forEachLane(
      runs, [low = low, high = high, paints, spares, limit = baseDensity_, x = points.x.data(),
             y = points.y.data(), z = points.z.data(), floor = state_.floor.data(),
             ceiling = state_.ceiling.data(), material = state_.material.data(),
             needsForwardFold = state_.needsForwardFold.data()](std::size_t i, std::size_t) {
        const bool isReached = (x[i] >= low.x) & (x[i] <= high.x) & (y[i] >= low.y) &
                               (y[i] <= high.y) & (z[i] >= low.z) & (z[i] <= high.z);
        const bool lacksMaterial = material[i] < kConfirmed;
        const bool shows = isReached & (lacksMaterial | (!paints & (floor[i] < ceiling[i])));
        floor[i] = shows ? -limit : floor[i];
        ceiling[i] = shows ? limit : ceiling[i];
        material[i] = shows & (lacksMaterial | spares) ? kNoCandidate : material[i];
        needsForwardFold[i] |= shows ? 1 : 0;
      });
}

bool BackwardFold::isSettled(std::size_t sample) const {
  const float floor = state_.floor[sample];
  const float ceiling = state_.ceiling[sample];
  // A brush that is not a clamp needs the exact density under it, even to give a sign.
  const bool needsOnlySign = precision_ == Precision::sign && state_.needsForwardFold[sample] == 0;
  return state_.material[sample] >= kConfirmed &&
         (floor == ceiling || (needsOnlySign && (floor >= 0 || ceiling < 0)));
}

void BackwardFold::write(std::size_t sample) {
  const std::uint32_t index = state_.index[sample];
  if (state_.needsForwardFold[sample] != 0) {
    leftOver_.push_back(index);
    return;
  }
  float& density = block_.density[index];
  const std::int32_t material = state_.material[sample];
  if (!block_.material.empty() &&
      (material >= kConfirmed || (material != kNoCandidate && density >= 0))) {
    block_.material[index] = material & ~kConfirmed;
  }
  density = clampTo(density, state_.floor[sample], state_.ceiling[sample]) + 0.0f;
}

bool BackwardFold::narrow() {
  Arena& arena = block_.arena();
  const std::span<const std::uint32_t> open =
      indicesWhere(state_.index.size(), arena, [this](std::size_t sample) {
        const bool settled = isSettled(sample);
        if (settled) {
          write(sample);
        }
        return !settled;
      });
  if (open.size() == state_.index.size()) {
    return true;
  }
  state_ = state_.picked(open, arena);
  if (open.empty()) {
    return false;
  }
  const Points& all = bins_.points();
  bins_ = PointBins(Points::scattered({picked(all.x, open, arena), picked(all.y, open, arena),
                                       picked(all.z, open, arena)}),
                    arena);
  state_ = state_.picked(bins_.origins(), arena);
  return true;
}

std::vector<std::uint32_t> BackwardFold::finish() && {
  for (std::size_t sample = 0; sample < state_.index.size(); ++sample) {
    write(sample);
  }
  return std::move(leftOver_);
}

}  // namespace VoxelForgeCore::detail
