#include "sculpt/loose_search.h"

#include <algorithm>
#include <bit>
#include <map>
#include <queue>

#include "VoxelForgeCore/internal/edit_resolution.h"

namespace VoxelForgeCore::detail {
namespace {

/// The fill reads this many bricks in a row at once, since a read's overhead is about the cost of
/// their samples.
constexpr int kBricksPerRead = 8;
constexpr std::int64_t kLeastReadSamples = 512;
constexpr std::int64_t kMostScannedPerRead = 4096;
/// The fill moves away from a point this many bricks above its start, as rock mostly lies below.
constexpr int kDownwardBiasBricks = 3;

std::int64_t sampleCountOf(const BoxQ& box) {
  const auto counts = convert<std::int64_t>(box.size() + Vec3i{1, 1, 1});
  return counts.x * counts.y * counts.z;
}

Lattice latticeOver(const BoxQ& samples) {
  return {samples.low * kVoxelQ, kVoxelQ, samples.size() + Vec3i{1, 1, 1}};
}

template <typename Visit>
void forEachCell(const BoxQ& box, Visit visit) {
  for (int z = box.low.z; z <= box.high.z; ++z) {
    for (int y = box.low.y; y <= box.high.y; ++y) {
      for (int x = box.low.x; x <= box.high.x; ++x) {
        visit(Vec3i{x, y, z});
      }
    }
  }
}

class LooseSearch {
 public:
  LooseSearch(Sampler& before, Sampler& after) : before_(before), after_(after) {}

  LooseSearchResult run(std::span<const Brush> brushes) && {
    for (const Brush& brush : brushes) {
      const auto [lowQ, highQ] = brush.signReach();
      BoxQ samples;
      for (int axis = 0; axis < 3; ++axis) {
        samples.low[axis] = -floorDivide(-lowQ[axis], kVoxelQ);
        samples.high[axis] = greater(floorDivide(highQ[axis], kVoxelQ), samples.low[axis]);
      }
      if (canDig(brush.description())) {
        findDug(brush, samples);
      }
    }
    // Parts cannot be grouped into bodies if the budget ran out before all dug rock was found.
    if (isSpent()) {
      return std::move(result_);
    }
    std::vector<RockPart> parts;
    for (const BrickBits& seeds : besideDug()) {
      Brick& brick = bricks_.at(seeds.brick);
      while (const std::uint64_t left = seeds.bits & brick.rock & ~brick.seen) {
        if (std::optional<RockPart> part = explore({seeds.brick, left & (0 - left)})) {
          parts.push_back(*std::move(part));
        }
      }
    }
    groupIntoBodies(std::move(parts));
    return std::move(result_);
  }

 private:
  struct Brick {
    /// The samples that are rock after the edit.
    std::uint64_t rock = 0;
    std::uint64_t dug = 0;
    /// The rock that a fill has reached, and that of it which is too large to be a piece.
    std::uint64_t seen = 0;
    std::uint64_t attached = 0;
    /// The samples that have been given to a body.
    std::uint64_t grouped = 0;
  };

  /// Where a fill leaves the bricks that have been read.
  struct Exit {
    int squaredDistance{};
    /// Makes the order total, so that every standard library reads the same bricks.
    std::size_t number{};
    BrickBits samples;
    Vec3i step;

    bool operator<(const Exit& other) const {
      return std::pair(squaredDistance, number) < std::pair(other.squaredDistance, other.number);
    }
  };

  bool isSpent() const { return readCount_ > kMaxSearchSamples; }

  /// Calls `visit` with each brick that meets a box of samples, and its rock in that box.
  template <typename Visit>
  void readRock(Sampler& sampler, const BoxQ& box, Visit visit) {
    readCount_ += greater(sampleCountOf(box), kLeastReadSamples);
    const Arena::Scope scope(sampler.arena());
    const Lattice lattice = latticeOver(box);
    const std::span<const float> densities =
        sampler.sample(sampler.pointsOf(lattice), kDensity, Precision::sign).density;
    const Vec3i strides{1, lattice.counts.x, lattice.counts.x * lattice.counts.y};
    forEachCell({brickOf(box.low), brickOf(box.high)}, [&](const Vec3i& brick) {
      std::uint64_t rock = 0;
      forEachCell(boxOfBricks(BoxQ::at(brick)).within(box), [&](const Vec3i& sample) {
        rock |= densities[dot(sample - box.low, strides)] < 0 ? bitOf(sample) : 0;
      });
      visit(brick, rock);
    });
  }

  static BoxQ boxOfBricks(const BoxQ& bricks) {
    return {bricks.low * kWordSide, (bricks.high + Vec3i{1, 1, 1}) * kWordSide - Vec3i{1, 1, 1}};
  }

  void load(const BoxQ& bricks) {
    std::optional<BoxQ> missing;
    forEachCell(bricks, [&](const Vec3i& brick) {
      if (!bricks_.contains(brick)) {
        missing = BoxQ::at(brick).joined(missing.value_or(BoxQ::at(brick)));
      }
    });
    if (!missing) {
      return;
    }
    const BoxQ box = boxOfBricks(*missing);
    readRock(after_, box,
             [this](const Vec3i& brick, std::uint64_t rock) { bricks_[brick].rock = rock; });
    std::vector<BoxQ>& boxes = result_.readBoxes;
    const auto touching =
        std::ranges::find_if(boxes, [&](const BoxQ& other) { return other.meets(box.grown(1)); });
    if (touching != boxes.end()) {
      *touching = touching->joined(box);
    } else {
      boxes.push_back(box);
    }
  }

  /// Marks what was dug in a box of samples, and loads the bricks of their neighbours.
  void findDug(const Brush& brush, const BoxQ& box) {
    const Lattice lattice = latticeOver(box);
    if (isSpent() || !brush.mayChangeSigns(lattice.box())) {
      return;
    }
    if (sampleCountOf(box) > kMostScannedPerRead) {
      const int axis = box.longestAxis();
      BoxQ lower = box;
      BoxQ upper = box;
      lower.high[axis] = box.centre()[axis];
      upper.low[axis] = lower.high[axis] + 1;
      findDug(brush, lower);
      findDug(brush, upper);
      return;
    }
    std::vector<BrickBits> former;
    readRock(before_, box, [&](const Vec3i& brick, std::uint64_t rock) {
      if (rock != 0) {
        former.push_back({brick, rock});
      }
    });
    if (former.empty()) {
      return;
    }
    const BoxQ around = box.grown(1);
    load({brickOf(around.low), brickOf(around.high)});
    for (const auto& [place, rock] : former) {
      Brick& brick = bricks_.at(place);
      brick.dug |= rock & ~brick.rock;
    }
  }

  std::vector<BrickBits> besideDug() const {
    std::vector<BrickBits> seeds;
    for (const auto& [place, brick] : bricks_) {
      if (brick.dug != 0) {
        seeds.push_back({place, dilatedInBrick(brick.dug)});
        forEachBrickBeside({place, brick.dug},
                           [&](const BrickBits& beside, const Vec3i&) { seeds.push_back(beside); });
      }
    }
    return seeds;
  }

  /// The rock joined to a sample. Rock that counts as attached is marked so, and not returned.
  std::optional<RockPart> explore(const BrickBits& seed) {
    RockPart part{.box = boxOfSamples(seed)};
    if (fill(seed, part)) {
      return part;
    }
    for (const auto& [place, bits] : part.samples) {
      bricks_.at(place).attached |= bits;
    }
    return std::nullopt;
  }

  /// Returns true if it found all the joined rock, and false at a limit or at attached rock.
  bool fill(const BrickBits& seed, RockPart& part) {
    const Vec3i origin = seed.brick + Vec3i{0, 0, kDownwardBiasBricks};
    std::vector<BrickBits> open{seed};
    std::priority_queue<Exit> exits;
    std::size_t exitCount = 0;
    while (!open.empty() || !exits.empty()) {
      if (open.empty()) {
        const Exit exit = exits.top();
        exits.pop();
        if (const Vec3i& first = exit.samples.brick; !bricks_.contains(first)) {
          if (isSpent()) {
            return false;
          }
          load(BoxQ::at(first).joined(BoxQ::at(first + exit.step * (kBricksPerRead - 1))));
        }
        open.push_back(exit.samples);
      }
      const auto [place, entered] = open.back();
      open.pop_back();
      Brick& brick = bricks_.at(place);
      if ((entered & brick.attached) != 0) {
        return false;
      }
      const BrickBits reached{place, floodedInBrick(entered, brick.rock & ~brick.seen)};
      if (reached.bits == 0) {
        continue;
      }
      brick.seen |= reached.bits;
      part.samples.push_back(reached);
      part.sampleCount += std::popcount(reached.bits);
      part.box = part.box.joined(boxOfSamples(reached));
      if (part.sampleCount > kMaxPieceSamples ||
          part.box.size()[part.box.longestAxis()] >= kMaxPieceSide) {
        return false;
      }
      forEachBrickBeside(reached, [&](const BrickBits& beside, const Vec3i& step) {
        if (bricks_.contains(beside.brick)) {
          open.push_back(beside);
        } else {
          const Vec3i offset = beside.brick - origin;
          exits.push({dot(offset, offset), exitCount++, beside, step});
        }
      });
    }
    return true;
  }

  /// Parts were one body if they are joined through what was dug.
  void groupIntoBodies(std::vector<RockPart> parts) {
    // For each brick, the samples that it has of each body.
    std::multimap<Vec3i, std::pair<std::uint64_t, std::size_t>> owners;
    for (RockPart& part : parts) {
      const BrickBits first = part.samples.front();
      if ((bricks_.at(first.brick).grouped & first.bits) == 0) {
        CutBody& body = result_.bodies.emplace_back();
        for (std::vector<BrickBits> open{first}; !open.empty();) {
          const auto [place, entered] = open.back();
          open.pop_back();
          Brick& brick = bricks_.at(place);
          const std::uint64_t medium = (brick.dug | brick.seen) & ~brick.attached & ~brick.grouped;
          const BrickBits reached{place, floodedInBrick(entered, medium)};
          body.hasAttachedPart |= ((entered | dilatedInBrick(reached.bits)) & brick.attached) != 0;
          if (reached.bits != 0) {
            brick.grouped |= reached.bits;
            owners.emplace(place, std::pair(reached.bits, result_.bodies.size() - 1));
            forEachBrickBeside(
                reached, [&](const BrickBits& beside, const Vec3i&) { open.push_back(beside); });
          }
        }
      }
      auto owner = owners.lower_bound(first.brick);
      while ((owner->second.first & first.bits) == 0) {
        ++owner;
      }
      result_.bodies[owner->second.second].parts.push_back(std::move(part));
    }
  }

  Sampler& before_;
  Sampler& after_;
  std::map<Vec3i, Brick> bricks_;
  std::int64_t readCount_ = 0;
  LooseSearchResult result_;
};

}  // namespace

LooseSearchResult searchLooseRock(std::span<const Brush> brushes, Sampler& before, Sampler& after) {
  return LooseSearch(before, after).run(brushes);
}

}  // namespace VoxelForgeCore::detail
