// Turns a recipe into a manifest. Routes are found by A* over a grid, in which a step exists only
// if the route sweep accepts it.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "plan/heightfield_model.h"
#include "route/route_rules.h"
#include "route/stance.h"

namespace VoxelForgeCore {
namespace {

using namespace detail;

constexpr int kGridVoxels = 6;
/// A route passes this near each stop.
constexpr double kStopReachVoxels = 12;
constexpr std::size_t kMaxStops = 64;
/// For one stratum's whole route. Under a fuzzer's instrumentation, a full search takes minutes.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr int kMaxStepsTried = 16;
#else
constexpr int kMaxStepsTried = 30'000;
#endif
/// The weight of the A* heuristic. Over 1, it trades a slightly longer route for a much smaller
/// search.
constexpr double kHaste = 1.5;
constexpr double kClimbCost = 3;

class RouteSearch {
 public:
  explicit RouteSearch(const HeightfieldModel& model)
      : model_(model), step_(routeOf(model.manifest(), model.stratum())) {}

  /// The dry grid places near a stop.
  std::vector<Vec3d> placesNear(const Vec3d& stop) const {
    std::vector<Vec3d> places;
    const Vec3d nearest{std::round(stop.x / kGridVoxels), std::round(stop.y / kGridVoxels)};
    addNeighbours(nearest * kGridVoxels, places);
    return places;
  }

  /// From one of `starts` to near `stop`, or empty.
  std::vector<Vec3d> walk(std::span<const Vec3d> starts, const Vec3d& stop) {
    // Estimate, cost so far, place, and the place before it. Ties fall the same way everywhere.
    std::set<std::tuple<double, double, Vec3d, Vec3d>> frontier;
    std::map<Vec3d, Vec3d> cameFrom;
    const auto distanceLeft = [&](const Vec3d& place) {
      return length(Vec3d{place.x - stop.x, place.y - stop.y});
    };
    for (const Vec3d& start : starts) {
      frontier.emplace(0, 0, start, start);
    }
    while (!frontier.empty() && stepsTried_ < kMaxStepsTried) {
      const auto [estimate, cost, place, before] = frontier.extract(frontier.begin()).value();
      if (cameFrom.contains(place) || !canStep(before, place)) {
        continue;
      }
      cameFrom[place] = before;
      if (distanceLeft(place) <= kStopReachVoxels) {
        return traceBack(cameFrom, place);
      }
      std::vector<Vec3d> neighbours;
      addNeighbours(place, neighbours);
      for (const Vec3d& next : neighbours) {
        const double total = cost + length(next - place) + kClimbCost * std::abs(next.z - place.z);
        frontier.emplace(total + kHaste * distanceLeft(next), total, next, place);
      }
    }
    return {};
  }

 private:
  /// Adds the capsule's centres over the 3 x 3 grid places around one, where the ground is dry.
  void addNeighbours(const Vec3d& middle, std::vector<Vec3d>& places) const {
    const AssemblyStratum& stratum = model_.stratum();
    const double lowest = toVoxels(stratum.waterQ.value_or(stratum.bottomQ));
    const double highest =
        toVoxels(stratum.topQ - step_.constraints.supportDepthQ - step_.constraints.capsuleHeightQ);
    for (const int dy : {-kGridVoxels, 0, kGridVoxels}) {
      for (const int dx : {-kGridVoxels, 0, kGridVoxels}) {
        const double ground = model_.groundAt(middle.x + dx, middle.y + dy);
        if (ground > lowest && ground < highest) {
          places.push_back({middle.x + dx, middle.y + dy,
                            toVoxels(toQ(ground) + standingHeightQ(step_.constraints))});
        }
      }
    }
  }

  bool canStep(const Vec3d& from, const Vec3d& to) {
    ++stepsTried_;
    step_.waypoints = {from, to};
    return auditRoute(step_, [&](auto positions) { return model_.densitiesAt(positions); })
        .passed();
  }

  static std::vector<Vec3d> traceBack(const std::map<Vec3d, Vec3d>& cameFrom, const Vec3d& end) {
    std::vector<Vec3d> path{end};
    while (cameFrom.at(path.back()) != path.back()) {
      path.push_back(cameFrom.at(path.back()));
    }
    std::ranges::reverse(path);
    return path;
  }

  const HeightfieldModel& model_;
  Route step_;
  int stepsTried_ = 0;
};

Vec3d readStop(const JsonValue& stop) {
  constexpr double kLimit = kCoordinateLimitVoxels - 2 * kMaxRouteLengthVoxels;
  const std::vector<JsonValue> parts = stop.elements(2, 2);
  return {parts[0].number(-kLimit, kLimit), parts[1].number(-kLimit, kLimit)};
}

std::vector<RoutePoint> planRoute(const HeightfieldModel& model, const JsonValue& route) {
  const std::vector<JsonValue> stops = route.require("stops").elements(2, kMaxStops);
  Route straight = routeOf(model.manifest(), model.stratum());
  require(straight.waypoints.empty(), route.path(), "give \"stops\" or \"points\", not both");
  std::ranges::transform(stops, std::back_inserter(straight.waypoints), readStop);
  checkRoute(straight, {pathOf(route, "stops"), pathOf(route, "corridor_radius"),
                        pathOf(route, "constraints")});

  RouteSearch search(model);
  std::vector<Vec3d> starts = search.placesNear(straight.waypoints.front());
  require(!starts.empty(), stops.front().path(), "there is no dry ground here");
  std::vector<RoutePoint> points;
  for (std::size_t index = 1; index < stops.size(); ++index) {
    const std::vector<Vec3d> leg = search.walk(starts, straight.waypoints[index]);
    require(!leg.empty(), stops[index].path(),
            "found no dry, walkable way here from the stop before; move one of them, or make the "
            "terrain gentler");
    for (std::size_t step = points.empty() ? 0 : 1; step < leg.size(); ++step) {
      points.push_back({static_cast<std::int32_t>(points.size() + 1), toQ(leg[step])});
    }
    starts = {leg.back()};
  }
  require(points.size() > 1, pathOf(route, "stops"),
          "they are so close together that no walk is needed; move them apart");
  return points;
}

}  // namespace

std::optional<WorldAssemblyManifest> PlanWorldAssembly(std::string_view json, std::string& error) {
  return reportErrors(error, [&] {
    const JsonValue document = JsonValue::parse(json, kMaxManifestBytes);
    WorldAssemblyManifest manifest;
    readDocument(document, [&](Fields& fields) { describeAssembly(fields, manifest); });
    checkAssemblyTerrain(manifest, document);
    std::vector<AssemblyStratum>& strata = manifest.plan.strata;
    const auto written = document.require("plan").require("strata").elements(1, strata.size());
    for (std::size_t index = 0; index < strata.size(); ++index) {
      const std::optional<JsonValue> route = written[index].find("route");
      if (route && route->find("stops")) {
        strata[index].route.points = planRoute(HeightfieldModel(manifest, index), *route);
      }
    }
    manifest.rehash();
    return readAssembly(JsonValue::parse(manifest.toJson(), kMaxManifestBytes));
  });
}

}  // namespace VoxelForgeCore
