#include "cli/source/offline_source.h"

#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "VoxelForgeCore/internal/tile_products.h"
#include "cli/edit_files/edit_file.h"
#include "cli/edit_files/file_brushes.h"
#include "cli/edit_files/file_routes.h"
#include "cli/edit_files/log_import.h"
#include "cli/io/streams.h"
#include "cli/jobs/parallel.h"
#include "cli/jobs/progress.h"
#include "cli/options/world_file.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

/// Splits the keys into short vertical stacks, and gives the index at which each starts, followed
/// by the key count. The tiles of a stack share their columns, so one thread should compute them
/// all.
std::vector<std::size_t> stacksIn(std::span<const TileKey> keys) {
  constexpr std::size_t kTallest = 8;
  std::vector<std::size_t> starts{0};
  for (std::size_t index = 1; index < keys.size(); ++index) {
    TileKey level = keys[index];
    level.coordinate.z = keys[index - 1].coordinate.z;
    if (level != keys[index - 1] || index - starts.back() == kTallest) {
      starts.push_back(index);
    }
  }
  starts.push_back(keys.size());
  return starts;
}

class OfflineSource final : public Source {
 public:
  OfflineSource(WorldView view, RouteSet routes, const Arguments& arguments)
      : view_(std::move(view)),
        routes_(std::move(routes)),
        threads_(threadCount(arguments)),
        options_{.reference = arguments.has("--reference")} {}

  const WorldConfiguration& configuration() override { return view_.snapshot().configuration(); }
  ResolvedWorldSnapshot snapshot() override { return view_.snapshot(); }
  const WorldView& view() override { return view_; }

  std::vector<float> densitiesAt(std::span<const Vec3d> positions) override {
    return view_.densitiesAt(positions);
  }

  std::vector<RouteAudit> auditRoutes() override {
    std::vector<RouteAudit> audits(routes_.routes().size());
    parallelFor("routes", audits.size(), threads_, [&](std::size_t index) {
      audits[index] = auditRoute(*routes_.routes()[index], view_);
    });
    return audits;
  }

  std::vector<TileKey> tilesInView(const Vec3d& camera) override {
    return view_.desiredTiles(camera);
  }

  Stamp copy(const VoxelBox& box) override {
    std::string error;
    std::optional<Stamp> stamp = view_.copy(box, error);
    return stamp ? *std::move(stamp) : throw Failure("--" + error);
  }

  void forEachTile(const Area& area, const TileSink& sink) override {
    // With one thread, a batch is a single mesh, which stays in the processor's cache.
    const std::size_t batchSize = 1 + 256 * static_cast<std::size_t>(threads_ - 1);
    const auto withProducts = [this](const TileSurface& surface) {
      const TileProducts products = generateProducts(surface, view_);
      return SourceTile::of(buildMesh(surface, configuration().palette), products.water.get(),
                            products.instances.get());
    };
    generate(area.keys, batchSize, withProducts, sink);
  }

  void forEachSummary(const Area& area, const SummarySink& sink) override {
    const std::size_t batchSize = 1 + 2048 * static_cast<std::size_t>(threads_ - 1);
    const auto summarize = [this](const TileSurface& surface) {
      return TileSummary::of(buildMesh(surface, configuration().palette));
    };
    generate(area.keys, batchSize, summarize, sink);
  }

 private:
  /// Generates the surfaces in parallel, a batch at a time, and passes `keep(surface)` to `sink` in
  /// order.
  template <typename Keep, typename Sink>
  void generate(std::span<const TileKey> keys, std::size_t batchSize, Keep keep, const Sink& sink) {
    std::vector<decltype(keep(TileSurface()))> kept;
    for (; !keys.empty(); keys = keys.subspan(kept.size())) {
      kept.resize(std::min(batchSize, keys.size()));
      const std::vector<std::size_t> starts = stacksIn(keys.first(kept.size()));
      parallelFor(starts.size() - 1, threads_, [&](std::size_t stack) {
        for (std::size_t index = starts[stack]; index < starts[stack + 1]; ++index) {
          std::string error;
          kept[index] =
              keep(valueOrFail(view_.generateSurface(keys[index], options_, error), "tile", error));
        }
      });
      for (auto& each : kept) {
        sink(std::move(each));
      }
    }
  }

  WorldView view_;
  RouteSet routes_;
  int threads_;
  TileGenerationOptions options_;
};

/// Recognises resent requests as a server does, so that a file gives one terrain in both places.
class SeenRequests {
 public:
  bool isResend(const EditRequest& request, const EditFile& file) {
    if (request.requestId.empty()) {
      return false;
    }
    const auto [first, isNew] = requests_.try_emplace({request.author, request.requestId}, request);
    if (first->second != request) {
      file.fail("request_id: this author used it earlier in the file, for another edit");
    }
    return !isNew;
  }

 private:
  std::map<std::pair<std::string, std::string>, EditRequest> requests_;
};

/// Gives the routes at the sequence `at`, or at the end.
RouteSet applyEdits(const std::string& path, World& world, std::optional<std::uint64_t> at) {
  RouteSet routes(world.snapshot());
  RouteSet wanted = routes;
  EditFile file(path, world.snapshot().configuration().palette);
  const std::uint64_t firstFingerprint = world.snapshot().fingerprint();
  SeenRequests seen;
  server::Claims claims;
  Progress progress("edits", 0);
  while (std::optional<LogLine> line = file.next()) {
    progress.advance();
    if (const auto mismatch = terrainMismatch(*line, firstFingerprint)) {
      file.fail(*mismatch);
    }
    if (!line->sequence && seen.isResend(line->request, file)) {
      continue;
    }
    const std::uint64_t sequence = line->sequence.value_or(world.sequence() + 1);
    if (line->request.action) {
      claims.apply({.sequence = sequence, .request = line->request});
    } else if (line->request.terms.collapse) {
      line->request.brushes =
          resolveInFile(world, line->request, claims, file, /*needsYields=*/false).brushes;
      line->request.terms = {};
    }
    if (std::string error; !applyEntry(world, sequence, line->request, error)) {
      file.fail(error);
    }
    if (const std::uint64_t digest = entryDigest(sequence, line->request);
        line->sequence && line->digest && line->digest != digest) {
      file.fail(fmt::format("digest: the content gives {}; if you changed it, remove the digest",
                            formatHash(digest)));
    }
    applyAction(*line, world, file, routes);
    if (line->request.action && sequence <= at.value_or(sequence)) {
      wanted = routes;
    }
  }
  if (world.sequence() == 0) {
    printNote(path + " holds no edits");
  }
  return wanted;
}

}  // namespace

std::unique_ptr<Source> sourceFromView(WorldView view, const Arguments& arguments) {
  RouteSet routes(view.snapshot());
  return std::make_unique<OfflineSource>(std::move(view), std::move(routes), arguments);
}

std::unique_ptr<Source> openOfflineSource(const Arguments& arguments) {
  const std::optional<std::uint64_t> at =
      arguments.integer("--at", 0, std::numeric_limits<std::int64_t>::max());
  World world(loadWorld(arguments));
  const std::optional<std::string> edits = arguments.text("--edits");
  RouteSet routes = edits ? applyEdits(*edits, world, at) : RouteSet(world.snapshot());
  if (at > world.sequence()) {
    throw Failure(fmt::format("--at {}: the edits end at sequence {}", *at, world.sequence()));
  }
  return std::make_unique<OfflineSource>(at ? world.at(*at) : world.view(), std::move(routes),
                                         arguments);
}

}  // namespace voxelforge::cli
