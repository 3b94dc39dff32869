#include "tests/server/support/rig.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <stdexcept>
#include <thread>

#include "server/log/memory_store.h"

namespace voxelforge::server {
namespace {

/// ThreadSanitizer cannot see how spdlog guards its first use, so that comes before any thread.
[[maybe_unused]] const spdlog::logger* const kLogger = spdlog::default_logger_raw();

}  // namespace

core::ResolvedWorldSnapshot mazeWorld(int seed, const std::string& fields) {
  const std::string json = R"({"schema_version": 1, "strata": [{"archetype": "maze"}], )" + fields +
                           R"("seed": )" + std::to_string(seed) + "}";
  std::string error;
  return core::ResolvedWorldSnapshot::FromJson(json, error).value();
}

core::EditRequest dig(const std::string& requestId, const core::Vec3d& centre, double radius) {
  const core::EditRequest request{
      .requestId = requestId, .author = "miner", .brushes = {{.a = centre, .radius = radius}}};
  std::string error;
  return core::normalizeRequest(request, error).value();
}

core::EditRequest largestEdit(const std::string& requestId) {
  core::EditRequest request = dig(requestId, {50'000, 50'000, 50'000});
  // Paint has no yields, which would be slow to measure on such a pile.
  request.brushes.front().operation = core::EditBrush::Operation::paint;
  request.brushes.resize(core::kMaxBrushesPerTransaction, request.brushes.front());
  return request;
}

std::vector<core::LogEntry> append(LogStore& store,
                                   const std::vector<core::EditRequest>& requests) {
  const std::unique_ptr<LogBatch> batch = store.beginBatch().value();
  std::vector<core::LogEntry> entries;
  for (const core::EditRequest& request : requests) {
    const core::LogCursor previous = entries.empty() ? batch->head() : cursorAfter(entries.back());
    entries.push_back(core::nextEntry(previous, request, nowMicroseconds()));
    EXPECT_EQ(batch->append(std::make_shared<core::LogEntry>(entries.back())), absl::OkStatus());
  }
  EXPECT_EQ(batch->commit(), absl::OkStatus());
  return entries;
}

std::vector<core::LogEntry> entriesOf(const LogPage& page) {
  std::vector<core::LogEntry> entries;
  for (const SharedEntry& entry : page.entries()) {
    entries.push_back(*entry);
  }
  return entries;
}

std::vector<core::VoxelBox> reachesOf(std::span<const core::EditBrush> brushes) {
  std::vector<core::VoxelBox> reaches;
  std::ranges::transform(brushes, std::back_inserter(reaches), core::brushReach);
  return reaches;
}

std::uint64_t tileHash(const core::WorldView& view, const core::TileKey& key) {
  std::string error;
  return view.generateSurface(key, {}, error).value().hash;
}

void waitUntil(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("timed out");
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

Rig::Rig(LogStore& realStore, const core::ResolvedWorldSnapshot& world,
         std::size_t historyCacheBytes)
    : store(realStore), timeline(store, world, metrics, {.cacheBytes = historyCacheBytes}) {
  EXPECT_EQ(timeline.load(), absl::OkStatus());
  cache.emplace(64 << 20, timeline.head().sequence, metrics);
  timeline.observe([this](const core::LogEntry& entry, std::span<const core::VoxelBox> reaches) {
    cache->noteEdit(entry.sequence, reaches);
  });
  sequencer.emplace(store, timeline, pool, metrics);
  eraser.emplace(store, timeline, *sequencer);
}

Rig::~Rig() {
  sequencer->stop();
  pool.stop();
}

absl::StatusOr<core::EditRequest> asSubmitted(core::EditRequest request) {
  std::string error;
  std::optional<core::EditRequest> normalized = core::normalizeRequest(std::move(request), error);
  if (!normalized) {
    return absl::InvalidArgumentError(error);
  }
  return *std::move(normalized);
}

std::future<Outcome> Rig::submit(core::EditRequest request, std::shared_ptr<Lane> lane,
                                 Caller caller) {
  const auto promise = std::make_shared<std::promise<Outcome>>();
  std::future<Outcome> future = promise->get_future();
  const auto answer = [promise](Outcome outcome) { promise->set_value(std::move(outcome)); };
  sequencer->submit({asSubmitted(std::move(request)), answer, std::move(lane), std::move(caller)});
  return future;
}

std::vector<Outcome> inOneBatch(Rig& target, const std::vector<core::EditRequest>& requests) {
  const int batchCount = target.store.batchCount;
  std::unique_lock paused = target.store.pause();
  target.submit(dig("first", {900, 0, 0}));
  waitUntil([&] { return target.store.batchCount == batchCount + 1; });
  std::vector<std::future<Outcome>> futures;
  for (const core::EditRequest& request : requests) {
    futures.push_back(target.submit(request));
  }
  waitUntil([&] { return target.pool.backlog() == 0; });
  paused.unlock();
  std::vector<Outcome> outcomes;
  for (std::future<Outcome>& future : futures) {
    outcomes.push_back(future.get());
  }
  EXPECT_EQ(target.store.batchCount, batchCount + 2);
  return outcomes;
}

std::unique_ptr<LogStore> emptyMazeStore() {
  return makeMemoryStore({randomWorldId(), mazeWorld().fingerprint()});
}

}  // namespace voxelforge::server
