#include "server/navigation/find_path.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>

#include "server/access/area.h"
#include "server/base/boxes.h"
#include "server/base/checks.h"
#include "server/base/stopwatch.h"
#include "server/base/store_error.h"
#include "server/navigation/hidden_rock.h"
#include "server/navigation/path_ends.h"
#include "server/navigation/path_route.h"

namespace voxelforge::server {
namespace {

using core::PathOutcome;

/// Where no path can exist, the search for the nearest point ends after this many tiles that bring
/// it no nearer.
constexpr std::size_t kStallTiles = 96;
/// How often a search may start again to go round hidden rock.
constexpr int kMaxDetours = 32;

/// From open ground, a search never runs out of places to try. So if the forward search stalls, a
/// second one runs backward from the goal, which soon proves that a closed room cannot be reached.
PathOutcome searchToFloor(CorridorSearch& forward, CorridorSearch backward) {
  using State = CorridorSearch::State;
  State state = forward.run(kStallTiles);
  if (state == State::stalled) {
    state =
        backward.run(kStallTiles) == State::exhausted ? State::exhausted : forward.run(SIZE_MAX);
  }
  if (state == State::stalled) {
    return PathOutcome::outOfBudget;
  }
  return state == State::found ? PathOutcome::found : PathOutcome::unreachable;
}

struct FoundLine {
  PathOutcome outcome{};
  /// Absent if the start is on no floor.
  std::optional<FloorLine> line;
};

FoundLine searchMesh(SearchMesh& mesh, const core::WorldView& view, const core::PathQuery& query) {
  const PathEnd start = findPathEnd(mesh, view, query.from);
  if (!start.floor) {
    return {start.isInRock ? PathOutcome::startInRock : PathOutcome::startOffFloor};
  }
  const PathEnd end = findPathEnd(mesh, view, query.to);
  CorridorSearch search(mesh, *start.floor, end.floor.value_or(CorridorSearch::End{query.to}));
  PathOutcome outcome = end.isInRock ? PathOutcome::endInRock : PathOutcome::endOffFloor;
  if (end.floor) {
    outcome = searchToFloor(search, {mesh, *end.floor, *start.floor});
  } else {
    search.run(kStallTiles);
  }
  return {outcome, layLine(mesh, search.corners())};
}

/// Searches until the line meets no hidden rock. If the detours run out, the line stops short of
/// the rock. `reaches` is set to the reaches of the tiles that were read.
FoundLine searchRoundHiddenRock(TileCache& cache, const core::WorldView& view, int agent,
                                const core::VoxelBox& area, const core::PathQuery& query,
                                std::vector<core::VoxelBox>& reaches) {
  std::vector<core::Vec3d> excluded;
  for (int detours = 0;; ++detours) {
    SearchMesh mesh(cache, view, agent, area, query.from, excluded);
    FoundLine found = searchMesh(mesh, view, query);
    reaches = mesh.reaches();
    const std::vector<std::size_t> obstructed =
        found.line ? findObstructedFootings(*found.line, mesh, view) : std::vector<std::size_t>();
    if (obstructed.empty()) {
      return found;
    }
    if (detours == kMaxDetours) {
      if (obstructed.front() == 0) {
        return {PathOutcome::startOffFloor};
      }
      found.line->keepFirst(obstructed.front());
      return found;
    }
    for (const std::size_t index : obstructed) {
      excluded.push_back(found.line->footings[index].middle);
    }
  }
}

core::Path pathAlong(const FoundLine& found, const core::WorldView& view, const Gait& gait,
                     const std::optional<core::Route>& emptyRoute) {
  core::Path path{.sequence = view.sequence()};
  path.outcome = found.outcome;
  if (!found.line) {
    return path;
  }
  path.waypoints = waypointsOf(*found.line, view, gait);
  if (path.outcome == PathOutcome::found && !found.line->isWhole) {
    // The line met hidden rock, or left the area between two portals. Another path might avoid
    // that, so the goal is not reported as unreachable.
    path.outcome = PathOutcome::outOfBudget;
  }
  if (path.outcome == PathOutcome::found && emptyRoute) {
    path.route = routeAlong(*emptyRoute, *found.line, view);
  }
  return path;
}

absl::Status checkPathEnd(const Caller& caller, absl::string_view field, const core::Vec3d& end) {
  absl::Status status = checkPosition(field, end);
  status.Update(checkInArea(caller, field, core::VoxelBox{end, end}));
  return status;
}

Counted countedAs(PathOutcome outcome) {
  if (outcome == PathOutcome::outOfBudget) {
    return Counted::pathOutOfBudget;
  }
  return outcome == PathOutcome::found ? Counted::pathFound : Counted::pathNotFound;
}

}  // namespace

absl::StatusOr<int> findAgent(const core::WorldView& view, const std::string& name) {
  constexpr std::size_t kMaxShownBytes = 64;
  const std::vector<core::Agent>& agents = view.snapshot().configuration().agents;
  const auto agent =
      name.empty() ? agents.begin() : std::ranges::find(agents, name, &core::Agent::name);
  if (agent != agents.end()) {
    return static_cast<int>(agent - agents.begin());
  }
  const auto addName = [](std::string* text, const core::Agent& one) { *text += one.name; };
  return absl::NotFoundError(absl::StrCat("agent: the world has none named \"",
                                          absl::CHexEscape(name.substr(0, kMaxShownBytes)),
                                          "\"; it has ", absl::StrJoin(agents, ", ", addName)));
}

absl::StatusOr<core::Path> findPath(TileCache& cache, const core::WorldView& view,
                                    const core::PathQuery& query, const Caller& caller,
                                    std::vector<core::VoxelBox>* consulted) {
  const absl::StatusOr<int> agent = findAgent(view, query.agent);
  absl::Status status = checkPathEnd(caller, "from", query.from);
  status.Update(checkPathEnd(caller, "to", query.to));
  status.Update(agent.status());
  if (!status.ok()) {
    return status;
  }
  const Stopwatch stopwatch;
  const Gait gait(view.snapshot().configuration().agents.at(*agent));
  std::optional<core::Route> emptyRoute;
  if (!query.routeId.empty()) {
    absl::StatusOr<core::Route> route = emptyRouteFor(gait, query.routeId);
    if (!route.ok()) {
      return route.status();
    }
    emptyRoute = *std::move(route);
  }
  return catchStoreError([&]() -> absl::StatusOr<core::Path> {
    std::vector<core::VoxelBox> reaches;
    const FoundLine found = searchRoundHiddenRock(
        cache, view, *agent, caller.area.value_or(kWholeWorld), query, reaches);
    core::Path path = pathAlong(found, view, gait, emptyRoute);
    if (consulted != nullptr) {
      *consulted = std::move(reaches);
      for (const core::Vec3d& end : {query.from, query.to}) {
        consulted->push_back(grown(pathEndBox(gait, end), gait.height));
      }
    }
    cache.monitor().count(countedAs(path.outcome));
    cache.monitor().notePathSearch(stopwatch.seconds());
    return path;
  });
}

}  // namespace voxelforge::server
