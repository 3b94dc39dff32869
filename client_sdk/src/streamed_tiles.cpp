#include "streamed_tiles.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "task_group.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

ViewStart resumption(const ClientState& state, const WorldInfo& info, bool acceptPatches) {
  const bool hasCompact = std::ranges::find(info.features, "tile.compact") != info.features.end();
  return {.encoding = hasCompact ? TileEncoding::compact : TileEncoding::plain,
          .palette = info.configuration.palette,
          .held = state.display.held(),
          .cursor = state.newestCursor.get(),
          .read = {.atSequence = state.options.atSequence},
          .acceptPatches = acceptPatches,
          .withProducts = true,
          .scatter = info.configuration.scatter};
}

/// The most cached tiles that a stream offers the server. It is enough for several views.
constexpr std::size_t kMaxOfferedTiles = 4096;

void addCache(DiskCache& cache, std::uint64_t worldId, bool offersTiles, ViewStart& start) {
  const DiskCache::Shelf shelf{worldId, DiskCache::Kind::tile};
  if (offersTiles) {
    start.cached = cache.list(shelf, kMaxOfferedTiles);
  }
  start.findCached = [&cache, shelf](const TileKey& key) {
    return cache.find(shelf, key).value_or(DiskCache::Entry()).bytes;
  };
  start.keepPayload = [&cache, shelf](const HeldTile& tile, std::string_view payload) {
    cache.keep(shelf, tile.key, tile.hash, payload);
  };
}

void deliver(ClientState& state, PredictedTiles& tiles, ViewBatch batch) {
  if (batch.cursor) {
    state.witness(*batch.cursor);
  }
  for (TileGroup& group : batch.groups) {
    tiles.show(std::move(group));
  }
  if (batch.complete) {
    tiles.show(*batch.complete);
  }
}

/// Waits for a view later than the one numbered `number` that the token's area allows, and refuses
/// the others. Only a viewpoint's level-0 tile matters, so a viewpoint outside the area is moved
/// into it if that keeps the viewpoint in the same tile.
std::optional<NumberedView> allowedViewAfter(ClientState& state, const Access& access,
                                             std::uint64_t number, const std::stop_token& stop) {
  const auto moveInside = [&](Vec3d& viewpoint) {
    const TileKey tile = tileAt(viewpoint, 0);
    for (int axis = 0; axis < 3; ++axis) {
      viewpoint[axis] =
          std::max(access.area->low[axis], std::min(viewpoint[axis], access.area->high[axis]));
    }
    return tileAt(viewpoint, 0) == tile;
  };
  std::optional<NumberedView> wanted = state.viewAfter(number, stop);
  while (wanted && access.area &&
         !std::all_of(wanted->view.viewpointsVoxels.begin(), wanted->view.viewpointsVoxels.end(),
                      moveInside)) {
    state.events.push(ViewRefused{
        wanted->number, absl::PermissionDeniedError("a viewpoint is outside the token's area")});
    wanted = state.viewAfter(wanted->number, stop);
  }
  return wanted;
}

/// Runs one stream, and leaves in `view` the last view that it sent.
absl::Status exchange(ClientState& state, PredictedTiles& tiles, const Access& access,
                      ViewStream& stream, NumberedView& view, const std::stop_token& stop) {
  {
    const std::jthread writer([&](const std::stop_token& stopWriting) {
      while (stream.write(view)) {
        std::optional<NumberedView> next =
            allowedViewAfter(state, access, view.number, stopWriting);
        if (!next) {
          break;
        }
        view = *std::move(next);
      }
    });
    // While the event queue is full, the stream goes unread, which slows the server down.
    while (state.events.waitForRoom(stop)) {
      std::optional<ViewBatch> batch = stream.read();
      if (!batch) {
        break;
      }
      deliver(state, tiles, *std::move(batch));
    }
  }
  return endOfEndlessCall(stream.finish());
}

}  // namespace

absl::Status streamTiles(ClientState& state, PredictedTiles& tiles, Transport& connection,
                         const WorldInfo& info, const std::stop_token& stop) {
  std::uint64_t refusedNumber = 0;
  bool acceptPatches = state.options.acceptPatches;
  bool offersCached = true;
  while (std::optional<NumberedView> view =
             allowedViewAfter(state, info.access, refusedNumber, stop)) {
    const std::uint64_t firstNumber = view->number;
    absl::Status status = absl::PermissionDeniedError("the token lacks the scope \"view\"");
    if (info.access.allows("view")) {
      ViewStart start = resumption(state, info, acceptPatches);
      if (start.encoding == TileEncoding::compact) {
        addCache(state.cache, info.identity.worldId, offersCached, start);
      }
      offersCached = !start.cached.empty();
      status = exchange(state, tiles, info.access, *connection.streamView(std::move(start), stop),
                        *view, stop);
      // ABORTED means that a cached tile or a patch was unusable. This connection then goes on
      // without offering cached tiles or, if it offered none, without patches.
      if (absl::IsAborted(status) &&
          (std::exchange(offersCached, false) || std::exchange(acceptPatches, false))) {
        continue;
      }
      if (!absl::IsInvalidArgument(status)) {
        return status;
      }
    }
    // If the stream sent several views, any of them may be at fault. So a view is refused only if
    // it was sent alone, and otherwise the next stream tries the newest by itself.
    if (view->number == firstNumber) {
      refusedNumber = firstNumber;
      state.events.push(ViewRefused{firstNumber, std::move(status)});
    }
  }
  return absl::CancelledError();
}

}  // namespace voxelforge::client
