#include "streamed_tiles.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "task_group.h"

namespace voxelforge::client {

using namespace VoxelForgeCore;

StreamedTiles::StreamedTiles(ClientState& state, const std::vector<HeldTile>& held)
    : state_(state) {
  for (const auto& [key, hash] : held) {
    hashes_[key] = hash;
  }
}

absl::Status StreamedTiles::follow(Connection& connection, const WorldInfo& info,
                                   const std::stop_token& stop) {
  while (std::optional<NumberedView> view = state_.viewAfter(refusedViewNumber_, stop)) {
    const std::uint64_t firstNumber = view->number;
    absl::Status status = exchange(*connection.streamView(resumption(info), stop), *view, stop);
    if (!absl::IsInvalidArgument(status)) {
      return status;
    }
    // Of several views on one stream, any may be at fault: the next stream tries the newest alone.
    if (view->number == firstNumber) {
      refusedViewNumber_ = firstNumber;
      state_.events.push(ViewRefused{firstNumber, std::move(status)});
    }
  }
  return absl::CancelledError();
}

ViewStart StreamedTiles::resumption(const WorldInfo& info) const {
  const bool hasCompact = std::ranges::find(info.features, "tile.compact") != info.features.end();
  ViewStart start{.encoding = hasCompact ? TileEncoding::compact : TileEncoding::plain,
                  .palette = info.configuration.palette,
                  .cursor = state_.newestCursor.get(),
                  .read = {.atSequence = state_.options.atSequence}};
  for (const auto& [key, hash] : hashes_) {
    start.held.push_back({key, hash});
  }
  return start;
}

absl::Status StreamedTiles::exchange(ViewStream& stream, NumberedView& view,
                                     const std::stop_token& stop) {
  {
    const std::jthread writer([&](const std::stop_token& stopWriting) {
      while (stream.write(view)) {
        std::optional<NumberedView> next = state_.viewAfter(view.number, stopWriting);
        if (!next) {
          break;
        }
        view = *std::move(next);
      }
    });
    // Not reading is what slows the server down.
    while (state_.events.waitForRoom(stop)) {
      std::optional<ViewBatch> batch = stream.read();
      if (!batch) {
        break;
      }
      deliver(*std::move(batch));
    }
  }
  return endOfEndlessCall(stream.finish());
}

void StreamedTiles::deliver(ViewBatch batch) {
  if (batch.cursor) {
    state_.witness(*batch.cursor);
  }
  for (TileGroup& group : batch.groups) {
    for (const TileKey& key : group.removed) {
      hashes_.erase(key);
    }
    for (const ShownTile& tile : group.tiles) {
      hashes_[tile.mesh.key] = tile.mesh.hash;
    }
    state_.events.push(std::move(group));
  }
  if (batch.complete) {
    state_.events.push(*batch.complete);
  }
}

}  // namespace voxelforge::client
