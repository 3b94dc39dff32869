// Stored edits only make sense on the terrain that they were dug in, so every bit of it is pinned.
#include <hwy/targets.h>

#include <cfloat>

#if defined(__SSE2__)
#include <pmmintrin.h>
#endif

#include "tests/core/support/generated.h"
#include "tests/core/support/op_hosts.h"

namespace VoxelForgeCore::testing {
namespace {

using namespace detail;

struct Case {
  std::string name;
  std::string file;
  std::vector<TileKey> keys;
  std::vector<EditBrush> brushes;
};

void addArchetypes(std::vector<Case>& cases) {
  const std::pair<std::int64_t, Vec3d> sites[] = {{1337, {70, 40, -150}},
                                                  {INT64_MIN, {-3'999'000, 3'999'000, -150}}};
  for (const std::string& archetype : archetypeNames()) {
    for (const auto& [seed, place] : sites) {
      const std::string file = worldFile(stratumOf(archetype), seed);
      const World world(load(file));
      for (const int lod : seed == 1337 ? std::vector{0, 1, kMaxLod} : std::vector{0, 3}) {
        cases.push_back(
            {archetype + "/seed=" + std::to_string(seed) + "/lod=" + std::to_string(lod), file,
             tilesWithSurface(world, place, lod, lod == 0 ? 2 : 1)});
      }
    }
  }
}

void addOps(std::vector<Case>& cases) {
  for (const OpType* type : registeredOps()) {
    const Placement placement = placeWithDefaults(*type);
    const Vec3d site = toVoxels(findChanges(placement, {}, kColumnsForSparseOps).front());
    cases.push_back(
        {"op/" + std::string(type->name), placement.file, {tileAt(site, 0), tileAt(site, 1)}});
  }
}

void addPassages(std::vector<Case>& cases) {
  for (const std::string& style : passageStyles()) {
    const std::string file = worldFile(strataJoinedBy(style));
    const std::vector<FarConnectorSegment> path = World(load(file)).farConnectorSegments();
    const Vec3d middle = (path[path.size() / 2].start + path[path.size() / 2].end) * 0.5;
    cases.push_back({"passage/" + style, file, {tileAt(middle, 0), tileAt(middle, 2)}});
  }
}

/// Each brush stands across the face of the top seal, in a stack that no preset's tuning changes.
void addBrushes(std::vector<Case>& cases) {
  const char* const shapes[] = {"sphere", "capsule", "rounded_box"};
  const char* const operations[] = {"carve", "add_rock", "density_offset"};
  for (int kind = 0; kind < 9; ++kind) {
    const Vec3d centre{3'999'950.3, -17.6, -4.1};
    const auto shape = static_cast<EditBrush::Shape>(kind / 3);
    const Vec3d b = shape == EditBrush::Shape::capsule ? centre + Vec3d{5, 7, -6} : Vec3d{4, 6, 7};
    cases.push_back(
        {std::string("brush/") + shapes[kind / 3] + "/" + operations[kind % 3],
         worldFile(R"({"ops": [{"op": "constant_void"}]})"),
         {tileAt(centre, 0), tileAt(centre, 2)},
         {{shape, static_cast<EditBrush::Operation>(kind % 3), centre, b, 3.7, 11, 2.5}}});
  }
}

/// A line for each case: its fingerprint, then one hash of its edit's digest, tiles and samples.
std::string hashesOf(const std::vector<Case>& cases, bool reference = false) {
  std::string text;
  for (const Case& each : cases) {
    World world(load(each.file));
    std::uint64_t hash = each.brushes.empty() ? 0 : edit(world, each.brushes).digest;
    for (const TileKey& key : each.keys) {
      const TileMesh mesh = meshOf(world, key, {.hashDensity = true, .reference = reference});
      hash = hashWords(hash, mesh.hash, mesh.densityHash, mesh.viewerMeshHash, mesh.payloadHash,
                       mesh.topologyHash);
    }
    text += formatHash(world.snapshot().fingerprint()) + " " + formatHash(hash) + " " + each.name +
            "\n";
  }
  return text;
}

TEST(GeneratedGoldens, AgreeWithTheFileHoweverTheyAreComputed) {
  std::vector<Case> cases;
  addArchetypes(cases);
  addOps(cases);
  addPassages(cases);
  addBrushes(cases);
  const std::string golden = hashesOf(cases);
  expectGenerated("tests/core/golden/hashes.txt", golden);
  EXPECT_EQ(hashesOf(cases, true), golden) << "in reference mode";

  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(hashesOf(cases), golden) << "on " << hwy::TargetName(target);
    EXPECT_TRUE(target <= HWY_AVX2 || !hasWideVectors()) << "the target did not change";
  }
  hwy::SetSupportedTargetsForTest(0);

#if defined(__SSE2__)
  const unsigned modes = _mm_getcsr();
  _mm_setcsr(modes | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  const volatile float smallest = FLT_MIN;
  const volatile float flushed = smallest / 2;
  const std::string flushing = hashesOf(cases);
  _mm_setcsr(modes);
  EXPECT_EQ(flushed, 0) << "the mode did not change";
  EXPECT_EQ(flushing, golden) << "under flush-to-zero";
#endif
}

TEST(Goldens, NoticeTheSmallestChangeToABrush) {
  std::vector<Case> cases;
  addBrushes(cases);
  for (const Case& each : cases) {
    World world(load(each.file));
    World moved(load(each.file));
    EditBrush brush = each.brushes.front();
    edit(world, {brush});
    brush.a.y += kVoxelsPerQ;
    edit(moved, {brush});
    EXPECT_NE(surfaceOf(world, each.keys[0]).hash, surfaceOf(moved, each.keys[0]).hash)
        << each.name;
  }
}

}  // namespace
}  // namespace VoxelForgeCore::testing
