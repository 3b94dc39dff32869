#include "local_tiles.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <functional>
#include <thread>

#include "VoxelForgeCore/internal/tile_products.h"
#include "describe.h"
#include "task_group.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

/// So many of the server's tiles may be on their way at once.
constexpr int kTileFetchers = 4;

AreaView areaViewOf(const NumberedView& wanted) {
  return {wanted.number, wanted.view.viewpointsVoxels, wanted.view.lodCount, wanted.view.radius};
}

absl::Status checkSize(const View& view, const StreamingSettings& settings, std::size_t limit) {
  const std::size_t side = 2 * settings.radius + 2;
  const std::size_t size = view.viewpointsVoxels.size() * settings.lodCount * side * side * side;
  if (size <= limit) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("viewpoints * lodCount * (2 * radius + 2)^3 is ",
                                                 size, ", and maxLocalViewTiles is ", limit));
}

/// Joins the parts of one step. Empty if the stream ends first.
std::optional<AreaUpdate> readStep(AreaStream& stream) {
  const auto extend = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  std::optional<AreaUpdate> whole = stream.read();
  while (whole && whole->continued) {
    const std::optional<AreaUpdate> part = stream.read();
    if (!part) {
      return std::nullopt;
    }
    whole->view = part->view ? part->view : whole->view;
    extend(whole->refined, part->refined);
    extend(whole->cells, part->cells);
    extend(whole->appended, part->appended);
    extend(whole->changes, part->changes);
    extend(whole->requestTags, part->requestTags);
    whole->continued = part->continued;
  }
  return whole;
}

/// Compares a tile's hashes with the server's. The tile is meshed again without predictions, so
/// that a prediction cannot fail the check.
absl::Status checkHash(const TileSample& sample, Transport& connection,
                       const std::stop_token& stop) {
  std::string error;  // The key is the planner's, and so is valid.
  const WorldView& world = sample.area->world;
  const TileSurface ours = *world.generateSurface(sample.key, {}, error);
  const absl::StatusOr<FetchedTile> theirs =
      connection.tileAtCursor(sample.key, sample.area->cursor, ours.hash, stop);
  if (!theirs.ok()) {
    return theirs.status();
  }
  const auto compare = [&](const char* what, std::uint64_t own, std::uint64_t other) {
    return own == other ? absl::OkStatus()
                        : absl::DataLossError(absl::StrCat(describe(sample.key), " at sequence ",
                                                           sample.area->cursor.sequence, " has ",
                                                           what, " ", formatHash(own), " here and ",
                                                           formatHash(other), " on the server"));
  };
  const std::shared_ptr<const TileInstances> instances = generateProducts(ours, world).instances;
  absl::Status status = compare("the hash", ours.hash, theirs->hash);
  status.Update(
      compare("instances with the hash", instances ? instances->hash : 0, theirs->instancesHash));
  return status;
}

}  // namespace

absl::Status LocalTiles::follow(Transport& connection, const WorldInfo& info,
                                const std::stop_token& stop) {
  if (std::ranges::find(info.features, "area.watch") == info.features.end()) {
    return absl::UnimplementedError(
        "local mode needs the feature \"area.watch\", which the server lacks");
  }
  // A client that only edits has no use for an area.
  if (!state_.viewAfter(0, stop)) {
    return absl::CancelledError();
  }
  std::vector<Task> tasks(kTileFetchers,
                          std::bind_front(&RemoteTiles::serve, &remote_, std::ref(connection)));
  for (const auto task :
       {&LocalTiles::followArea, &LocalTiles::fetchPredictedStamps, &LocalTiles::checkHashes}) {
    tasks.emplace_back(std::bind_front(task, this, std::ref(connection)));
  }
  return runUntilFirstEnds(tasks, stop);
}

absl::Status LocalTiles::followArea(Transport& connection, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    // If the newest view has been refused, the stream follows the last view that was shown.
    std::unique_lock lock(mirrorMutex_);
    const std::shared_ptr<const Area> area = mirror_.area();
    lock.unlock();
    std::optional<NumberedView> view;
    if (area) {
      const AreaView& shown = area->layout->view;
      view = {shown.number, {shown.viewpointsVoxels, shown.lodCount, shown.radius}};
    }
    if (const NumberedView newest = state_.view.get(); isAllowed(newest)) {
      view = newest;
    } else if (!view && !(view = allowedViewAfter(newest.number, stop))) {
      break;
    }
    absl::Status status = exchange(connection, *view, stop);
    if (!absl::IsInvalidArgument(status) || (area && view->number == area->layout->view.number)) {
      return status;
    }
    refusedNumber_ = view->number;
    state_.events.push(ViewRefused{view->number, std::move(status)});
  }
  return absl::CancelledError();
}

bool LocalTiles::isAllowed(const NumberedView& wanted) {
  if (wanted.number == refusedNumber_) {
    return false;
  }
  absl::Status status =
      checkSize(wanted.view, settingsOf(areaViewOf(wanted), state_.world.streaming()),
                state_.options.maxLocalViewTiles);
  if (!status.ok()) {
    refusedNumber_ = wanted.number;
    state_.events.push(ViewRefused{wanted.number, status});
  }
  return status.ok();
}

std::optional<NumberedView> LocalTiles::allowedViewAfter(std::uint64_t number,
                                                         const std::stop_token& stop) {
  std::optional<NumberedView> wanted = state_.viewAfter(number, stop);
  while (wanted && !isAllowed(*wanted)) {
    wanted = state_.viewAfter(wanted->number, stop);
  }
  return wanted;
}

absl::Status LocalTiles::exchange(Transport& connection, NumberedView& view,
                                  const std::stop_token& stop) {
  std::stop_source ended;
  const std::stop_callback relay(stop, [&] { ended.request_stop(); });
  const std::unique_ptr<AreaStream> stream =
      connection.watchArea({state_.options.atSequence, state_.newestSequence()}, ended.get_token());
  Latest<std::uint64_t> answeredNumber;
  const auto nextRequest = [&] {
    const std::lock_guard lock(mirrorMutex_);
    return mirror_.request(areaViewOf(view), state_.world.streaming());
  };
  {
    const std::lock_guard lock(mirrorMutex_);
    mirror_.beginStream();
  }
  absl::Status status;
  {
    const std::jthread writer([&](const std::stop_token& stopWriting) {
      const auto isAnswered = [&](std::uint64_t number) { return number == view.number; };
      while (stream->write(nextRequest()) && answeredNumber.waitFor(isAnswered, stopWriting)) {
        std::optional<NumberedView> next = allowedViewAfter(view.number, stopWriting);
        if (!next) {
          break;
        }
        view = *std::move(next);
      }
    });
    while (const std::optional<AreaUpdate> update = readStep(*stream)) {
      if (status = apply(*update, connection, stop); !status.ok()) {
        ended.request_stop();
        break;
      }
      if (update->view) {
        answeredNumber.set(update->view->number);
      }
    }
  }
  status.Update(endOfEndlessCall(stream->finish()));
  return status;
}

absl::Status LocalTiles::apply(const AreaUpdate& update, Transport& connection,
                               const std::stop_token& stop) {
  const std::lock_guard lock(mirrorMutex_);
  const absl::StatusOr<AreaNews> news = mirror_.apply(update, connection, stop);
  if (!news.ok()) {
    return news.status();
  }
  state_.witness(update.cursor);
  state_.predictions.advance(mirror_.area(), *news, update.requestTags);
  if (update.view) {
    remote_.retain(*mirror_.area()->layout);
  }
  if (!mesher_) {
    mesher_.emplace(state_, remote_, sample_);
  }
  return absl::OkStatus();
}

/// A stamp that is not found may be an upload under way, so each later forecast tries it again.
absl::Status LocalTiles::fetchPredictedStamps(Transport& connection, const std::stop_token& stop) {
  for (std::optional<std::uint64_t> version = 0;
       (version = state_.predictions.changeAfter(*version, stop));) {
    for (const std::uint64_t hash : state_.predictions.missingAssets()) {
      const absl::StatusOr<Asset> stamp = connection.asset(hash, stop);
      if (absl::IsNotFound(stamp.status()) || absl::IsResourceExhausted(stamp.status())) {
        continue;
      }
      const std::lock_guard lock(mirrorMutex_);
      if (absl::Status status = stamp.ok() ? mirror_.addPredicted(*stamp) : stamp.status();
          !status.ok()) {
        return status;
      }
      state_.predictions.advance(mirror_.area(), {}, {});
    }
  }
  return absl::CancelledError();
}

absl::Status LocalTiles::checkHashes(Transport& connection, const std::stop_token& stop) {
  const auto isThere = [](const std::optional<TileSample>& sample) { return sample.has_value(); };
  while (const auto sample = sample_.waitFor(isThere, stop)) {
    absl::Status status = checkHash(**sample, connection, stop);
    if (status.ok()) {
      sample_.update([&](std::optional<TileSample>& newest) {
        newest = newest == *sample ? std::nullopt : newest;
      });
    } else if (!absl::IsResourceExhausted(status)) {
      return status;
    }
    sleepFor(state_.options.hashCheckInterval, stop);
  }
  return absl::CancelledError();
}

}  // namespace voxelforge::client
