// A server of the demo world whose log is far larger than its memory.
#include <filesystem>
#include <future>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "server/base/stopwatch.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/server/player.h"
#include "tests/bench/server/usage.h"

namespace voxelforge::bench {
namespace {

constexpr int kShortLog = 100'000;
constexpr int kTouristCount = 8;

struct Start {
  double seconds{};
  double peakMegabytes{};
};

Start startOn(const std::string& directory) {
  const server::Stopwatch stopwatch;
  test::Serve server(demoServing(directory));
  // The first start of a long log may take longer than one wait for a line.
  while (server.process.errorOutput().find("loaded world") == std::string::npos) {
    usageOf(server.process.id());  // Throws if the server has ended.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  server.address();
  return {stopwatch.seconds(), usageOf(server.process.id()).peakMegabytes};
}

/// Each trial has a server to itself, so that nothing is in its cache.
double coldMilliseconds(const std::string& directory, int runs,
                        const std::function<void(client::Connection&, int trial)>& work) {
  std::vector<double> milliseconds;
  for (int trial = 0; trial < runs; ++trial) {
    test::Serve server(demoServing(directory));
    const auto connection = client::connect({.address = server.address()});
    connection->worldInfo().value();
    const server::Stopwatch stopwatch;
    work(*connection, trial);
    milliseconds.push_back(1000 * stopwatch.seconds());
  }
  return medianOf(milliseconds);
}

void measureModeration(const std::string& directory, std::uint64_t length, int runs, Table& table) {
  const std::int64_t middle = [&] {
    test::Serve server(demoServing(directory));
    return client::connect({.address = server.address()})
        ->listEdits({.pageSize = 1, .resume = length / 2})
        ->entries.at(0)
        .timeMicroseconds;
  }();
  for (const auto& [name, filter] : std::vector<std::pair<const char*, core::EditFilter>>{
           {"author", {.authors = {"player-77"}}},
           {"time", {.untilMicroseconds = middle}},
           {"a box of 400 voxels", {.box = cubeAround({0, 6000, -1000}, 200)}}}) {
    const auto list = [&filter = filter](client::Connection& connection, int /*trial*/) {
      if (connection.listEdits({filter, true, 100}).value().entries.size() != 100) {
        throw std::runtime_error("a page is short");
      }
    };
    table.add(fmt::format("A cold page of 100 entries, by {}", name),
              coldMilliseconds(directory, runs, list), "ms", atMost(20));
  }
  const auto rollBack = [](client::Connection& connection, int trial) {
    const client::RollbackPreview preview =
        connection.previewRollback({.authors = {fmt::format("player-{}", trial)}}).value();
    const auto stream = connection.submitEdits();
    stream->write({.action = core::Rollback{preview.entries}});
    if (!stream->read().value().receipt.ok() || preview.count != kEntriesPerAuthor) {
      throw std::runtime_error("the rollback went wrong");
    }
  };
  table.add(fmt::format("Previewing and rolling back one author's {} edits", kEntriesPerAuthor),
            coldMilliseconds(directory, runs, rollBack), "ms", atMost(200));
}

/// Players look from a grid of places, whose views together hold every edit.
void measureTour(const std::string& directory, std::uint64_t length, Table& table) {
  constexpr int kLodCount = 5;
  constexpr double kStepVoxels = 2000;
  std::vector<core::Vec3d> stops;
  for (const core::VoxelBox& region : regionsElsewhere()) {
    for (double x = region.low.x + kStepVoxels / 2; x < region.high.x; x += kStepVoxels) {
      for (double y = region.low.y + kStepVoxels / 2; y < region.high.y; y += kStepVoxels) {
        stops.push_back({x, y, (region.low.z + region.high.z) / 2});
      }
    }
  }
  test::Serve server(demoServing(directory));
  const std::string address = server.address();
  for (const char* round : {"once", "twice"}) {
    std::vector<std::future<void>> tourists;
    for (std::size_t first = 0; first < kTouristCount; ++first) {
      tourists.push_back(std::async(std::launch::async, [&, first] {
        for (std::size_t stop = first; stop < stops.size(); stop += kTouristCount) {
          Player(address, client::Mode::streamed,
                 {.viewpointsVoxels = {stops[stop]}, .lodCount = kLodCount, .radius = 2})
              .awaitView(length);
        }
      }));
    }
    std::ranges::for_each(tourists, &std::future<void>::get);
    table.add(
        fmt::format("Peak memory when {} players have toured all of it {}", kTouristCount, round),
        usageOf(server.process.id()).peakMegabytes, "MB", atMost(1000));
  }
}

}  // namespace

void measureLastingWorld(const Settings& settings, Table& table) {
  const int length = settings.scaled(10'000'000);
  const test::TempDir files;
  const std::string directory = files.file("long");
  writeStore(directory, digsElsewhere(length));
  writeStore(files.file("short"), digsElsewhere(kShortLog));
  const Start first = startOn(directory);
  table.add(fmt::format("The first start with {} edits, which makes the pages", length),
            first.seconds, "s");
  table.add("Its peak memory", first.peakMegabytes, "MB");
  for (const char* name : {"world.sqlite", "world.sqlite-pages"}) {
    table.add(fmt::format("Bytes for each edit in {}", name),
              static_cast<double>(std::filesystem::file_size(directory + "/" + name)) / length,
              "B");
  }

  startOn(files.file("short"));
  std::vector<double> seconds;
  std::vector<double> shortSeconds;
  double megabytes = 0;
  for (int trial = 0; trial < 3 * settings.runs; ++trial) {
    const Start start = startOn(directory);
    seconds.push_back(start.seconds);
    megabytes = std::max(megabytes, start.peakMegabytes);
    shortSeconds.push_back(startOn(files.file("short")).seconds);
  }
  table.add("Ready, at a later start", medianOf(seconds), "s", atMost(1));
  table.add(fmt::format("The same, over that with {} edits", kShortLog),
            medianOf(seconds) / medianOf(shortSeconds), "×", atMost(2));
  table.add("Memory then", megabytes, "MB", atMost(100));
  measureModeration(directory, length, settings.runs, table);
  measureTour(directory, length, table);
}

}  // namespace voxelforge::bench
