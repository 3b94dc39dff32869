#include "cli/offline_source.h"

#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "cli/edit_file.h"
#include "cli/parallel.h"
#include "cli/progress.h"
#include "cli/world_file.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

class OfflineSource final : public Source {
 public:
  OfflineSource(WorldView view, int threads, TileGenerationOptions options)
      : view_(std::move(view)), threads_(threads), options_(options) {}

  const WorldConfiguration& configuration() override { return view_.snapshot().configuration(); }
  const WorldView& view() override { return view_; }

  std::vector<float> densitiesAt(std::span<const Vec3d> positions) override {
    return view_.densitiesAt(positions);
  }

  void forEachTile(const Area& area, const TileSink& sink) override {
    // A batch bounds the meshes held at once. A lone thread holds one, which stays in its cache.
    const std::size_t batchSize = 1 + 64 * static_cast<std::size_t>(threads_ - 1);
    std::vector<TileMesh> batch;
    for (std::size_t first = 0; first < area.keys.size(); first += batchSize) {
      batch.resize(std::min(batchSize, area.keys.size() - first));
      parallelFor(batch.size(), threads_, [&](std::size_t index) {
        std::string error;
        batch[index] = valueOrFail(view_.generateTile(area.keys[first + index], options_, error),
                                   "tile", error);
      });
      for (TileMesh& mesh : batch) {
        sink(std::move(mesh));
      }
    }
  }

 private:
  WorldView view_;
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

void applyEdits(const std::string& path, World& world) {
  EditFile file(path);
  SeenRequests seen;
  Progress progress("edits", 0);
  while (std::optional<LogLine> line = file.next()) {
    progress.advance();
    if (line->identity && line->identity->fingerprint != world.snapshot().fingerprint()) {
      file.fail(fmt::format(
          "this log was dug in other terrain: its fingerprint is {} and the world's is {}; check "
          "--world and --seed, or carry it over with `voxelforge replay --rebase`",
          formatHash(line->identity->fingerprint), formatHash(world.snapshot().fingerprint())));
    }
    if (!line->sequence && seen.isResend(line->request, file)) {
      continue;
    }
    const EditTransaction transaction{line->sequence.value_or(world.sequence() + 1),
                                      std::move(line->request.brushes)};
    std::string error;
    const EditResult result =
        valueOrFail(world.applyEditTransaction(transaction, {}, error), file.place(), error);
    if (line->sequence && line->digest && line->digest != result.digest) {
      file.fail(fmt::format("digest: the brushes give {}; if you changed them, remove the digest",
                            formatHash(result.digest)));
    }
  }
}

}  // namespace

std::unique_ptr<Source> sourceFromView(WorldView view, const Arguments& arguments) {
  return std::make_unique<OfflineSource>(
      std::move(view), threadCount(arguments),
      TileGenerationOptions{.reference = arguments.has("--reference")});
}

std::unique_ptr<Source> openOfflineSource(const Arguments& arguments) {
  const std::optional<std::uint64_t> at =
      arguments.integer("--at", 0, std::numeric_limits<std::int64_t>::max());
  World world(loadWorld(arguments));
  if (const std::optional<std::string> edits = arguments.text("--edits")) {
    applyEdits(*edits, world);
  }
  if (at > world.sequence()) {
    throw Failure(fmt::format("--at {}: the edits end at sequence {}", *at, world.sequence()));
  }
  return sourceFromView(at ? world.at(*at) : world.view(), arguments);
}

}  // namespace voxelforge::cli
