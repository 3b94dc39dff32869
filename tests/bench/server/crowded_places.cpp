// What a server that has just started spends on a place with very many edits, against the same
// place with none. Every figure is the server's CPU time.
#include <cmath>
#include <optional>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/bench/benchmarks.h"
#include "tests/bench/core/mine.h"
#include "tests/bench/server/player.h"
#include "tests/bench/server/usage.h"

namespace voxelforge::bench {
namespace {

core::Vec3d demoLandmark() { return loadDemoWorld().configuration().strata[0].landmark; }

/// A client with no view, which waits for each answer.
class Asker {
 public:
  explicit Asker(const std::string& address)
      : client_(client::Client::create({.connection = {.address = address}}).value()) {
    // Connecting is no part of a query's cost.
    await(client_->samplePoints({.pointsVoxels = {{0, 0, 10'000}}}));
  }

  void castRay(const client::RayQuery& ray) {
    if (!await(client_->castRay(ray)).hit) {
      throw std::runtime_error("a ray met no rock");
    }
  }

  void findSpawns(const core::SpawnQuery& query) {
    if (std::ssize(await(client_->findSpawns(query)).spawns) != query.count) {
      throw std::runtime_error("too few spawns were found");
    }
  }

 private:
  client::QueryFinished await(const absl::StatusOr<std::uint64_t>& asked) {
    for (absl::Status status = asked.status(); status.ok();) {
      const std::vector<client::Event> events = client_->poll(test::Process::kDeadline);
      status = events.empty() ? absl::DeadlineExceededError("") : status;
      for (const client::Event& event : events) {
        if (const auto* answer = std::get_if<client::QueryFinished>(&event)) {
          return answer->status.ok() ? *answer
                                     : throw std::runtime_error(answer->status.ToString());
        }
      }
    }
    throw std::runtime_error("a query got no answer");
  }

  std::unique_ptr<client::Client> client_;
};

double serverSecondsOf(test::Serve& server, const auto& work) {
  server.address();
  const double before = usageOf(server.process.id()).cpuSeconds;
  work();
  return usageOf(server.process.id()).cpuSeconds - before;
}

double coldJoinSeconds(const std::string& directory, const client::View& view,
                       std::uint64_t sequence) {
  test::Serve server(demoServing(directory));
  std::optional<Player> player;
  return serverSecondsOf(server, [&] {
    player.emplace(server.address(), client::Mode::streamed, view).awaitView(sequence);
  });
}

/// The mean of some queries at points that spiral out to 4 m from a place.
double querySeconds(const std::string& directory, const core::Vec3d& place, int count, auto ask) {
  test::Serve server(demoServing(directory));
  Asker asker(server.address());
  const double seconds = serverSecondsOf(server, [&] {
    for (int index = 0; index < count; ++index) {
      const double distance = 16 * std::sqrt(static_cast<double>(index) / count);
      ask(asker, core::Vec3d{place.x + distance * std::cos(2.4 * index),
                             place.y + distance * std::sin(2.4 * index), place.z});
    }
  });
  return seconds / count;
}

/// `secondsIn` takes a data directory and its last sequence. The two stores take turns.
void addRatio(const std::string& name, const test::TempDir& files, std::uint64_t sequence,
              const Settings& settings, Target target, Table& table, auto secondsIn) {
  std::vector<double> edited;
  std::vector<double> unedited;
  for (int attempt = 0; attempt < settings.runs; ++attempt) {
    edited.push_back(secondsIn(files.file("edited"), sequence));
    unedited.push_back(secondsIn(files.file("unedited"), 0));
  }
  table.add(fmt::format("{}: {:.2f} ms, against {:.2f} ms", name, 1e3 * medianOf(edited),
                        1e3 * medianOf(unedited)),
            medianOf(edited) / medianOf(unedited), "×", target);
}

void measureSpot(const std::string& name, std::span<const core::EditBrush> digs,
                 const Settings& settings, Table& table) {
  const core::Vec3d place = demoLandmark();
  const test::TempDir files;
  writeStore(files.file("edited"), digs);
  const auto add = [&](const std::string& what, auto secondsIn) {
    addRatio(name + ", " + what, files, digs.size(), settings, atMost(3), table, secondsIn);
  };
  add("a level-0 join", [&](const std::string& directory, std::uint64_t sequence) {
    return coldJoinSeconds(directory, {.viewpointsVoxels = {place}, .lodCount = 1}, sequence);
  });
  add("a ray", [&](const std::string& directory, std::uint64_t) {
    return querySeconds(directory, place, 50, [](Asker& asker, const core::Vec3d& at) {
      asker.castRay({{at.x, at.y, at.z + 48}, {0, 0, -1}, 128});
    });
  });
  add("spawns", [&](const std::string& directory, std::uint64_t) {
    return querySeconds(directory, place, 5, [](Asker& asker, const core::Vec3d& at) {
      asker.findSpawns({.around = at, .count = 4});
    });
  });
}

}  // namespace

void measureCrowdedSpot(const Settings& settings, Table& table) {
  const int count = settings.scaled(100'000);
  for (const int sideMetres : {8, 16}) {
    measureSpot(fmt::format("{} digs and fills in a cube of {} m", count, sideMetres),
                churningDigs(count, cubeAround(demoLandmark(), 2 * sideMetres)), settings, table);
  }
  std::vector<core::EditBrush> digs = churningDigs(count, cubeAround(demoLandmark(), 16));
  const core::EditBrush heal{
      .operation = core::EditBrush::Operation::heal, .a = demoLandmark(), .radius = 64};
  std::string error;
  digs.push_back(core::quantizeBrushes({&heal, 1}, error).value().front());
  measureSpot("The smaller cube, healed", digs, settings, table);
}

void measureMine(const Settings& settings, Table& table) {
  const client::View view{.viewpointsVoxels = {demoLandmark()}};
  const std::vector<core::EditBrush> digs = mineDigs(settings.scaled(1'000'000), demoLandmark());
  const test::TempDir files;
  writeStore(files.file("edited"), digs);
  addRatio(fmt::format("A whole view in a mine of {} digs", digs.size()), files, digs.size(),
           settings, atMost(3.5), table, [&](const std::string& directory, std::uint64_t sequence) {
             return coldJoinSeconds(directory, view, sequence);
           });
}

}  // namespace voxelforge::bench
