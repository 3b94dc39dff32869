#include "local_tiles.h"

#include <functional>

#include "describe.h"
#include "task_group.h"

namespace voxelforge::client {

using namespace VoxelForgeCore;

absl::Status LocalTiles::follow(Connection& connection, const WorldInfo& info,
                                const std::stop_token& stop) {
  const std::optional<std::uint64_t> atSequence = state_.options.atSequence;
  if (!mirror_) {
    // A client that only edits has no use for the log.
    if (!state_.viewAfter(0, stop)) {
      return absl::CancelledError();
    }
    const std::uint64_t sequence = atSequence.value_or(state_.newestCursor.get()->sequence);
    absl::StatusOr<WorldMirror> mirror =
        WorldMirror::download(connection, info.identity, sequence, stop);
    if (!mirror.ok()) {
      return mirror.status();
    }
    mirror_.emplace(*std::move(mirror));
    mesher_.emplace(state_, mirror_->view());
  }
  std::vector<Task> tasks{std::bind_front(&LocalTiles::checkHashes, this, std::ref(connection))};
  if (!atSequence) {
    tasks.emplace_back(std::bind_front(&LocalTiles::followLog, this, std::ref(connection)));
  }
  return runUntilFirstEnds(tasks, stop);
}

std::vector<HeldTile> LocalTiles::stopMeshing() {
  return mesher_ ? mesher_->stop() : std::vector<HeldTile>();
}

absl::Status LocalTiles::followLog(Connection& connection, const std::stop_token& stop) {
  const std::unique_ptr<Reader<LogBatch>> log = connection.watchEdits(mirror_->cursor(), stop);
  while (const std::optional<LogBatch> batch = log->read()) {
    absl::Status status;
    std::size_t applied = 0;
    while (applied < batch->entries.size() &&
           (status = mirror_->apply(batch->entries[applied])).ok()) {
      ++applied;
    }
    state_.witness(mirror_->cursor());
    mesher_->advance(mirror_->view(), std::span(batch->entries).first(applied));
    if (!status.ok()) {
      return status;
    }
  }
  return endOfEndlessCall(log->finish());
}

absl::Status LocalTiles::checkHashes(Connection& connection, const std::stop_token& stop) {
  const auto isNew = [&](const TileSample& sample) { return sample != lastChecked_; };
  while (const std::optional<TileSample> sample = mesher_->sample().waitFor(isNew, stop)) {
    const absl::StatusOr<std::uint64_t> hash = connection.tileHash(
        sample->key, {.atSequence = sample->sequence, .minSequence = sample->sequence}, stop);
    if (!hash.ok()) {
      // A log that has become too short for the sample is for the next connection to judge.
      return absl::IsOutOfRange(hash.status()) ? absl::UnavailableError(hash.status().message())
                                               : hash.status();
    }
    if (*hash != sample->hash) {
      return absl::DataLossError(absl::StrCat(
          describe(sample->key), " at sequence ", sample->sequence, " has the hash ",
          formatHash(sample->hash), " here and ", formatHash(*hash), " on the server"));
    }
    lastChecked_ = *sample;
    sleepFor(state_.options.hashCheckInterval, stop);
  }
  return absl::CancelledError();
}

}  // namespace voxelforge::client
