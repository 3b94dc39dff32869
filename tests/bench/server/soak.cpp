// Writers, walkers and a moderator on one server, for long enough to show any growth of its memory.
#include <numeric>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/server/player.h"
#include "tests/bench/server/usage.h"

namespace voxelforge::bench {
namespace {

constexpr int kEditsPerSecond = 500;
constexpr int kWriterCount = 200;
constexpr int kSecondsPerRollback = 10;

/// Sends some edits, and gives the sequence of the last.
std::uint64_t submitEach(client::EditStream& stream, const std::vector<core::EditRequest>& edits) {
  for (const core::EditRequest& edit : edits) {
    stream.write(edit);
  }
  std::uint64_t sequence = 0;
  for (std::size_t count = 0; count < edits.size(); ++count) {
    sequence = stream.read().value().receipt.value().cursor.sequence;
  }
  return sequence;
}

double meanOf(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

void measureSoak(const Settings& settings, Table& table) {
  const int seconds = std::max(settings.scaled(1800), 6);
  const test::TempDir files;
  // Small caches fill early, so that what is left to see is growth.
  test::Serve server(test::operator+(demoServing(files.file("data")),
                                     {"--cache-mb", "16", "--history-cache-mb", "16"}));
  test::Process walkers(test::voxelforgeCommand(
      {"load", "--server", server.address(), "--players", "4", "--groups", "2", "--lod-count", "3",
       "--speed", "4", "--duration", fmt::format("{}s", seconds + 10)}));
  const auto connection = client::connect({.address = server.address()});
  const auto stream = connection->submitEdits();

  const std::vector<core::EditBrush> digs =
      drilledDigs(seconds * kEditsPerSecond, {{-1500, -1500, -600}, {1500, 1500, -150}});
  std::vector<double> megabytes;
  std::uint64_t lastRollback = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int second = 0; second < seconds; ++second) {
    std::vector<core::EditRequest> edits;
    for (int index = second * kEditsPerSecond; std::ssize(edits) < kEditsPerSecond; ++index) {
      edits.push_back({.requestId = client::newRequestId(),
                       .author = fmt::format("writer-{}", index % kWriterCount),
                       .brushes = {digs[index]}});
    }
    submitEach(*stream, edits);
    // The moderator takes out all that one author has done, and then brings it back.
    if (const int turn = second / kSecondsPerRollback; second % kSecondsPerRollback == 0) {
      const core::EditFilter filter{.authors = {fmt::format("writer-{}", turn % kWriterCount)}};
      const core::Rollback rollback{turn % 2 == 0
                                        ? connection->previewRollback(filter).value().entries
                                        : core::SequenceSet{{lastRollback, lastRollback}}};
      lastRollback = submitEach(*stream, {{.action = rollback}});
    }
    std::this_thread::sleep_until(start + std::chrono::seconds(second + 1));
    megabytes.push_back(usageOf(server.process.id()).residentMegabytes);
  }
  if (const test::Outcome walked = walkers.wait(); walked.exitCode != 0) {
    throw std::runtime_error("the walkers failed: " + walked.out + walked.err);
  }

  const std::size_t sixth = megabytes.size() / 6;
  std::vector<double> means;
  for (std::size_t part = 0; part < 6; ++part) {
    means.push_back(meanOf(std::span(megabytes).subspan(part * sixth, sixth)));
    table.add(fmt::format("A soak of {} s and {} edits: memory in part {} of 6", seconds,
                          digs.size(), part + 1),
              means.back(), "MB");
  }
  table.add("Its memory in the last part, over that in the fourth", means[5] / means[3], "×",
            atMost(1.05));
}

}  // namespace voxelforge::bench
