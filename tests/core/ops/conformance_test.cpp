// The contract of field/op.h, held against every registered op.
#include <gmock/gmock.h>

#include <bit>
#include <functional>
#include <set>

#include "ops/registry.h"
#include "tests/core/support/op_hosts.h"
#include "tests/support/rounds.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;
using ::testing::HasSubstr;
using voxelforge::test::rounds;

constexpr Channels kEveryChannel = kDensity | kDistance | kMaterial | kGuard;
constexpr float kBaseDensity = 8;

/// Compares an op list's ways of answering with one reference: scattered points and no culling.
class ContractCheck {
 public:
  ContractCheck(const Op& ops, double widestVoxels) : ops_(ops), widestQ_(toQ(widestVoxels)) {
    lasting_.share(memo_);
  }

  /// The first breach on some grids around a position, or nothing.
  std::string around(const Vec3i& siteQ) {
    for (const int stepQ : {kVoxelQ, 1 + random_.below(3 * kVoxelQ), kVoxelQ << random_.below(6)}) {
      const Arena::Scope scope(lasting_.arena);
      const int fittingStepQ = lesser(stepQ, widestQ_ / 12);
      const Points grid = gridAround(siteQ, fittingStepQ);
      checkGrid(grid, fittingStepQ);
      if (!fault_.empty()) {
        return fault_ + ", in the grid from " + describe(toVoxels(grid.box.low)) + " to " +
               describe(toVoxels(grid.box.high));
      }
    }
    return "";
  }

 private:
  /// It stays within the heights of the first stratum.
  Points gridAround(const Vec3i& siteQ, int stepQ) {
    Axes axes;
    for (int axis = 0; axis < 3; ++axis) {
      const int count = 1 + random_.below(axis == 2 ? 8 : 12);
      int startQ = siteQ[axis] / stepQ * stepQ - random_.below(count) * stepQ;
      startQ = axis == 2 ? clampTo(startQ, toQ(-256), -(count - 1) * stepQ) : startQ;
      const auto coordinates = lasting_.arena.array<std::int32_t>(count);
      for (int i = 0; i < count; ++i) {
        coordinates[i] = startQ + i * stepQ;
      }
      axes[axis] = coordinates;
    }
    return Points::onGrid(axes, lasting_.arena);
  }

  Block evaluate(const Points& points, Channels wanted, Workspace& workspace) const {
    Block block(points, wanted, kBaseDensity, workspace);
    ops_.evaluate(block);
    return block;
  }

  void checkGrid(const Points& grid, std::int32_t stepQ) {
    Workspace plain(false);
    const Points scattered = Points::scattered({grid.x, grid.y, grid.z});
    const Block reference = evaluate(scattered, kEveryChannel, plain);
    for (const Channels wanted : {kEveryChannel, kDensity, kMaterial}) {
      compare("a grid", evaluate(grid, wanted, lasting_), reference, 0);
    }
    Workspace fresh(true);
    compare("scattered points", evaluate(scattered, kEveryChannel, fresh), reference, 0);
    checkBound(grid.box, reference, lasting_);
    checkBound(grid.box, reference, lasting_, stepQ);
    compare("a grid after its bound", evaluate(grid, kEveryChannel, lasting_), reference, 0);
    if (const auto step = static_cast<std::uint32_t>(stepQ); std::has_single_bit(step)) {
      // A footprint that holds the whole grid, or only a part of it.
      Workspace tile(true);
      tile.share(memo_);
      tile.standOn({grid.box.low.x - stepQ, grid.box.low.y, std::countr_zero(step), 11});
      checkBound(grid.box, reference, tile, stepQ);
      compare("a grid on a footprint", evaluate(grid, kEveryChannel, tile), reference, 0);
      compare("points on a footprint", evaluate(scattered, kEveryChannel, tile), reference, 0);
    }

    for (int round = 0; round < 6; ++round) {
      const int i = random_.below(static_cast<int>(grid.size()));
      const Vec3i point{grid.x[i], grid.y[i], grid.z[i]};
      Workspace own(true);
      compare("a single point", evaluate(Points::single(point, own.arena), kEveryChannel, own),
              reference, i);
      checkBound(BoxQ::at(point).grown(round == 0 ? 0 : 16 << round), reference, own);
    }
  }

  /// `block` holds the reference's samples from `first` on.
  void compare(const std::string& way, const Block& block, const Block& reference,
               std::size_t first) {
    const auto channel = [&](const char* name, auto Block::* values, bool applies) {
      for (std::size_t i = 0; applies && i < block.size(); ++i) {
        const auto found = (block.*values)[i];
        const auto expected = (reference.*values)[first + i];
        // A room's number means nothing where it has no weight.
        const bool isUnused = name == std::string_view("room") && block.roomWeight[i] == 0;
        if (found != expected && !isUnused) {
          report(way + " (channels " + std::to_string(block.wanted) + ") gives " + name + " " +
                     formatNumber(found) + " for " + formatNumber(expected),
                 block, i);
        }
      }
    };
    channel("density", &Block::density, block.wants(kDensity));
    channel("sdf", &Block::sdf, true);
    channel("roomWeight", &Block::roomWeight, true);
    channel("room", &Block::room, true);
    channel("material", &Block::material, block.wants(kMaterial));
    channel("guard", &Block::guard, block.wants(kGuard));
  }

  void checkBound(const BoxQ& box, const Block& reference, Workspace& workspace,
                  std::int32_t columnStepQ = 0) {
    Bounds bounds{.density = Range::of(-kBaseDensity), .columnStepQ = columnStepQ};
    ops_.bound(box, bounds, workspace);
    const Points& points = reference.points;
    const auto channel = [&](const char* name, const Range& bound, std::span<const float> values) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (box.meets(BoxQ::at({points.x[i], points.y[i], points.z[i]})) &&
            !bound.contains(values[i])) {
          report("the bound " + formatNumber(bound.low) + " to " + formatNumber(bound.high) +
                     " over a box of " + describe(toVoxels(box.size())) + " misses " + name + " " +
                     formatNumber(values[i]),
                 reference, i);
        }
      }
    };
    channel("sdf", bounds.sdf, reference.sdf);
    channel("density", bounds.density, reference.density);
  }

  void report(const std::string& fault, const Block& block, std::size_t i) {
    if (fault_.empty()) {
      const Points& points = block.points;
      fault_ = fault + " at " + describe(toVoxels(Vec3i{points.x[i], points.y[i], points.z[i]}));
    }
  }

  const Op& ops_;
  std::int32_t widestQ_;
  Random random_{11};
  Memo memo_{1 << 20};
  /// Carries what it has gathered from grid to grid, so that windows differ.
  Workspace lasting_{true};
  std::string fault_;
};

/// Checks where the op acts, beside those places, where it fades out, and at random.
std::string findBreach(const Placement& placement, const std::vector<Vec3i>& changes,
                       const Vec3d& centre) {
  const Field::Layer& stratum = placement.with->field.stratum(0);
  ContractCheck check(stratum.ops, stratum.context.widestBlockVoxels);
  Random random(3);
  std::vector<Vec3i> sites = changes;
  for (const Vec3i& change : changes) {
    sites.push_back(toQ(randomNear(random, toVoxels(change), 20)));
  }
  for (int i = 0; i < 3; ++i) {
    sites.push_back(toQ(randomNear(random, {centre.x, centre.y, -128}, 128)));
  }
  for (const Vec3i& site : sites) {
    if (const std::string fault = check.around(site); !fault.empty()) {
      return fault + "\n" + placement.file;
    }
  }
  return "";
}

class Conformance : public ::testing::TestWithParam<const OpType*> {};

TEST_P(Conformance, WithDefaults) {
  for (const Vec3d& centre : {Vec3d{}, kFarAway}) {
    const Placement placement = placeWithDefaults(*GetParam(), centre);
    const std::vector<Vec3i> changes = findChanges(placement, centre, kColumnsForSparseOps);
    EXPECT_EQ(findBreach(placement, changes, centre), "");
  }
}

/// A draw counts only in a host where the op is seen to act: elsewhere the checks say little of it.
TEST_P(Conformance, WithRandomParameters) {
  constexpr int kWanted = rounds(12);
  Random random(hashBytes(GetParam()->name));
  int checked = 0;
  std::string lastMiss;
  for (int draw = 0; draw < 96 && checked < kWanted; ++draw) {
    const std::string parameters = randomParameters(*GetParam(), random);
    const auto seed = static_cast<std::int64_t>(random.bits());
    const std::uint64_t first = random.bits();
    const bool isFar = random.chance(0.3);
    const auto [hosts, refusals] =
        placeOp(*GetParam(), parameters, seed, isFar ? kFarAway : Vec3d{});
    ASSERT_THAT(refusals, Not(HasSubstr("expected"))) << "the table allows " << parameters;
    bool acts = false;
    for (std::size_t i = 0; i < hosts.size() && !acts; ++i) {
      const Placement& host = hosts[(first + i) % hosts.size()];
      const Vec3d centre = isFar && host.isEverywhere ? kFarAway : Vec3d{};
      const std::vector<Vec3i> changes = findChanges(host, centre, 9);
      acts = !changes.empty();
      ASSERT_EQ(findBreach(host, changes, centre), "");
    }
    checked += acts ? 1 : 0;
    lastMiss = acts ? lastMiss : parameters + "\n" + refusals;
  }
  EXPECT_EQ(checked, kWanted) << "the last draw that was refused or changed nothing: " << lastMiss;
}

TEST_P(Conformance, ItsTableIsSound) {
  const OpType& type = *GetParam();
  EXPECT_EQ(type.buildHeight != nullptr, type.role == Role::height);
  EXPECT_EQ(type.build != nullptr, type.role != Role::height && type.role != Role::biome);
  std::set<std::string> keys{"op", "id", "enabled"};
  for (const Parameter& parameter : type.parameters) {
    EXPECT_TRUE(keys.insert(foldName(parameter.name)).second) << parameter.name;
    EXPECT_EQ(clampTo(parameter.initial, parameter.lowest, parameter.highest), parameter.initial)
        << parameter.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Ops, Conformance,
                         ::testing::ValuesIn(registeredOps().begin(), registeredOps().end()),
                         [](const auto& op) { return std::string(op.param->name); });

TEST(WindowIndependence, HoldsForRoomsLargerThanTheirCells) {
  const OpType& rooms = **std::ranges::find(registeredOps(), "room_graph", &OpType::name);
  const Placement placement =
      placeOp(rooms, R"("spacing": 48, "probability": 0.02, "min_radius": 60, "max_radius": 90, )",
              1)
          .accepted.at(0);
  EXPECT_EQ(findBreach(placement, findChanges(placement, {}, 9), {}), "");
}

/// Sets each density to `density(block, i)`, and claims that it is from -1 to 1.
class FakeOp final : public Op {
 public:
  using Density = std::function<float(const Block&, std::size_t)>;

  explicit FakeOp(Density density) : density_(std::move(density)) {}

  Channels writes() const override { return kDensity; }
  void evaluate(Block& block) const override {
    for (std::size_t i = 0; i < block.size(); ++i) {
      block.density[i] = density_(block, i);
    }
  }
  void bound(const BoxQ&, Bounds& bounds, Workspace&) const override {
    bounds.density = Range::around(1);
  }

 private:
  Density density_;
};

TEST(ContractCheck, RejectsEachKindOfBreach) {
  const auto breachOf = [](const FakeOp::Density& density) {
    const FakeOp op(density);
    return ContractCheck(op, 1024).around(toQ({5, 5, -100}));
  };
  EXPECT_EQ(breachOf([](const Block&, auto) { return 1; }), "");
  EXPECT_THAT(breachOf([](const Block&, auto) { return 1.001f; }), HasSubstr("misses density"));
  EXPECT_THAT(breachOf([](const Block& block, auto) { return block.points.grid.has_value(); }),
              HasSubstr("a grid"));
  EXPECT_THAT(breachOf([](const Block& block, auto) { return block.wants(kMaterial); }),
              HasSubstr("channels 3"));
  EXPECT_THAT(breachOf([](const Block&, std::size_t i) { return i > 0; }),
              HasSubstr("a single point"));
  EXPECT_NE(breachOf([](const Block& block, auto) {
              return block.workspace.gathered(nullptr, block.points.box, [](const BoxQ& window) {
                return static_cast<float>(window.size().x) * 1e-6f;
              });
            }),
            "");
}

TEST(ContractCheck, AnOpThatDoesNothingShowsNoChange) {
  const OpType& columns = **std::ranges::find(registeredOps(), "grid_columns", &OpType::name);
  const Placement idle = placeOp(columns, R"("probability": 0, )", 1).accepted.at(0);
  EXPECT_TRUE(findChanges(idle, {}, 16).empty());
}

}  // namespace
}  // namespace VoxelForgeCore::testing
