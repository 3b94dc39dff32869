#include "exchanges.h"

#include <algorithm>
#include <future>
#include <map>
#include <thread>
#include <utility>

#include "task_group.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

constexpr std::size_t kQueriesInFlight = 8;

QueryFinished ask(const PendingQueries::Query& query, Transport& connection,
                  const KnownWorld& world, const ReadOptions& read, const std::stop_token& stop) {
  if (const auto* ray = std::get_if<RayQuery>(&query.question)) {
    const absl::StatusOr<RayAnswer> answer = connection.castRay(*ray, read, stop);
    const auto [hit, sequence] = answer.value_or(RayAnswer{});
    return {query.number, answer.status(), hit, {}, sequence};
  }
  if (const auto* points = std::get_if<PointQuery>(&query.question)) {
    const absl::StatusOr<PointAnswer> answer = connection.samplePoints(*points, read, stop);
    const auto [samples, sequence] = answer.value_or(PointAnswer{});
    return {query.number, answer.status(), {}, {}, sequence, samples};
  }
  if (const auto* preview = std::get_if<PreviewQuery>(&query.question)) {
    const absl::StatusOr<PreviewAnswer> answer =
        connection.previewEdit(*preview, world.palette(), read, stop);
    auto [yields, tiles, sequence, collapseYields] = answer.value_or(PreviewAnswer{});
    return {.queryNumber = query.number,
            .status = answer.status(),
            .sequence = sequence,
            .yields = std::move(yields),
            .tiles = std::move(tiles),
            .collapseYields = std::move(collapseYields)};
  }
  if (const auto* ends = std::get_if<PathQuery>(&query.question)) {
    const absl::StatusOr<Path> path = connection.findPath(*ends, read, stop);
    if (!path.ok()) {
      return {query.number, path.status()};
    }
    return {.queryNumber = query.number, .sequence = path->sequence, .path = *path};
  }
  if (const auto* box = std::get_if<VoxelBox>(&query.question)) {
    const absl::StatusOr<CopyAnswer> answer = connection.copyTerrain(*box, read, stop);
    const auto [stamp, sequence] = answer.value_or(CopyAnswer{});
    return {.queryNumber = query.number,
            .status = answer.status(),
            .sequence = sequence,
            .stamp = stamp,
            .anchor = answer.ok() ? copyAnchor(*box) : Vec3d{}};
  }
  const absl::StatusOr<SpawnAnswer> answer =
      connection.findSpawns(std::get<SpawnQuery>(query.question), read, stop);
  const auto [spawns, sequence] = answer.value_or(SpawnAnswer{});
  return {query.number, answer.status(), {}, spawns, sequence};
}

/// Whether the call should be made again on the next connection. Any other status is its result.
bool isFaultOfConnection(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status) ||
         absl::IsUnauthenticated(status);
}

/// OK if the watch is over or `stop` has fired, and otherwise a fault of the connection.
absl::Status followPath(ClientState& state, Transport& connection, std::uint64_t number,
                        const PathQuery& query, const std::stop_token& stop) {
  absl::Status status;
  // The server may count the streams of a lost connection against its limit for a while.
  do {
    const std::unique_ptr<Reader<PathUpdate>> updates =
        connection.watchPath(query, {.minSequence = state.newestSequence()}, stop);
    bool isFirst = true;
    while (std::optional<PathUpdate> update = updates->read()) {
      state.pathWatches.update(number, *std::move(update), std::exchange(isFirst, false));
    }
    status = endOfEndlessCall(updates->finish());
  } while (absl::IsResourceExhausted(status) && state.pathWatches.hasHadPath(number) &&
           sleepFor(state.options.maxReconnectDelay, stop));
  if (stop.stop_requested()) {
    return absl::OkStatus();
  }
  if (isFaultOfConnection(status)) {
    return status;
  }
  state.pathWatches.end(number, status);
  return absl::OkStatus();
}

}  // namespace

absl::Status exchangeEdits(ClientState& state, Transport& connection, std::uint64_t worldId,
                           const std::stop_token& stop) {
  state.outbox.rewind();
  const std::unique_ptr<EditStream> stream = connection.submitEdits(worldId, stop);
  {
    const std::jthread writer([&](const std::stop_token& stopWriting) {
      const auto write = [&](const EditRequest& edit) { return stream->write(edit); };
      while (!stopWriting.stop_requested() &&
             std::ranges::all_of(state.outbox.takeUnsent(stopWriting), write)) {
      }
    });
    while (const std::optional<EditAnswer> answer = stream->read()) {
      if (answer->receipt.ok()) {
        state.witness(answer->receipt->cursor);
      }
      state.outbox.answer(answer->receipt);
    }
  }
  return endOfEndlessCall(stream->finish());
}

absl::Status answerQueries(ClientState& state, Transport& connection, const std::stop_token& stop) {
  absl::Status failure;
  while (failure.ok() && !stop.stop_requested()) {
    std::vector<std::future<absl::Status>> calls;
    for (const PendingQueries::Query& query : state.queries.oldest(kQueriesInFlight, stop)) {
      calls.push_back(std::async(std::launch::async, [&, query] {
        const ReadOptions read{state.options.atSequence, state.newestSequence()};
        QueryFinished result = ask(query, connection, state.world, read, stop);
        if (isFaultOfConnection(result.status)) {
          return result.status;
        }
        state.queries.finish(std::move(result));
        return absl::OkStatus();
      }));
    }
    for (std::future<absl::Status>& call : calls) {
      failure.Update(call.get());
    }
  }
  return endOfEndlessCall(failure);
}

absl::Status followPaths(ClientState& state, Transport& connection, const std::stop_token& stop) {
  Latest<absl::Status> failure;
  std::stop_source ended;
  const std::stop_callback relay(stop, [&] { ended.request_stop(); });
  const auto follow = [&](const std::stop_token& cancelled, std::uint64_t number,
                          const PathQuery& query) {
    if (const absl::Status status = followPath(state, connection, number, query, cancelled);
        !status.ok()) {
      failure.update([&](absl::Status& first) { first.Update(status); }).IgnoreError();
      ended.request_stop();
    }
  };
  std::map<std::uint64_t, std::jthread> threads;
  for (std::optional<PathWatches::Queries> queries = PathWatches::Queries();
       (queries = state.pathWatches.changeFrom(*queries, ended.get_token()));) {
    std::erase_if(threads, [&](const auto& thread) { return !queries->contains(thread.first); });
    for (const auto& [number, query] : *queries) {
      threads.try_emplace(number, follow, number, query);
    }
  }
  return endOfEndlessCall(failure.get());
}

absl::Status followRoutes(ClientState& state, Transport& connection, std::uint64_t& shownSequence,
                          const std::stop_token& stop) {
  const std::unique_ptr<Reader<RouteReport>> reports = connection.watchRoutes(stop);
  while (std::optional<RouteReport> report = reports->read()) {
    // The check of the log on connecting does not cover reports, which have no cursor. So this
    // server may be behind the last report that was shown, and its older reports are skipped.
    if (report->sequence >= shownSequence) {
      shownSequence = report->sequence;
      state.events.push(RoutesChanged{*std::move(report)});
    }
  }
  return endOfEndlessCall(reports->finish());
}

}  // namespace voxelforge::client
