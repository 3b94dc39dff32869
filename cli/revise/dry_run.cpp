#include "cli/revise/dry_run.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "VoxelForgeCore/internal/route_set.h"
#include "cli/io/json_text.h"
#include "cli/io/streams.h"
#include "cli/jobs/progress.h"
#include "cli/revise/terrain_difference.h"
#include "voxelforge/client/world_mirror.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

/// A server's world, with what a report needs of its log.
class WorldCopy {
 public:
  struct Edit {
    std::uint64_t sequence{};
    std::string author;
  };

  explicit WorldCopy(const ServerConnection& server)
      : mirror_(server.valueOf(
            client::WorldMirror::download(server.calls(), server.world().identity, 0))),
        routes_(view().snapshot()) {
    const std::uint64_t head = server.world().head.sequence;
    while (mirror_.cursor().sequence < head) {
      const client::HistoryPage page = server.valueOf(
          server.calls().listEdits({.resume = mirror_.cursor().sequence}, {.minSequence = head}));
      for (const LogEntry& entry : page.entries) {
        if (entry.sequence <= head) {
          apply(entry);
        }
      }
    }
  }

  void append(Action action) {
    apply(nextEntry(mirror_.cursor(), {.action = std::move(action)}, 0));
  }

  WorldView view() const { return mirror_.view(); }
  const RouteSet& routes() const { return routes_; }
  const std::vector<Edit>& edits() const { return edits_; }

 private:
  void apply(const LogEntry& entry) {
    if (const absl::Status status = mirror_.apply(entry); !status.ok()) {
      throw Failure(std::string(status.message()));
    }
    if (entry.request.action) {
      routes_.apply(*entry.request.action);
      routes_.followRevisions(view());
    } else {
      edits_.push_back({entry.sequence, entry.request.author});
    }
  }

  client::WorldMirror mirror_;
  RouteSet routes_;
  std::vector<Edit> edits_;
};

/// How many of some things have changed.
struct Count {
  std::string text(const char* things) const {
    return fmt::format("{} of {} {}", changed, all, things);
  }

  std::size_t changed{};
  std::size_t all{};
};

/// `members` start the line.
void report(const std::string& members, const std::optional<TerrainChange>& change, Count& count) {
  ++count.all;
  if (change) {
    ++count.changed;
    print(fmt::format(R"({{{},"change":"{}","at":[{},{},{}]}})"
                      "\n",
                      members, change->isOfShape ? "shape" : "material", change->place.x,
                      change->place.y, change->place.z));
  }
}

Count reportEdits(const WorldCopy& world, TerrainDifference& difference) {
  const WorldView view = world.view();
  Count count;
  Progress progress("edits", world.edits().size());
  for (const auto& [sequence, author] : world.edits()) {
    if (view.isActive(sequence)) {
      std::vector<VoxelBox> reaches;
      for (const EditBrush& brush : view.brushesChangedBy(sequence)) {
        reaches.push_back(brushReach(brush));
      }
      const std::optional<TerrainChange> change = difference.findIn(reaches);
      if (change) {
        progress.hide();
      }
      report(fmt::format(R"("edit":{},"author":{})", sequence, quoteJson(author)), change, count);
    }
    progress.advance();
  }
  return count;
}

Count reportClaims(const ServerConnection& server, TerrainDifference& difference) {
  Count count;
  for (client::ClaimPage page{.more = true}; page.more;) {
    page =
        server.valueOf(server.calls().listClaims(page.claims.empty() ? "" : page.claims.back().id));
    for (const Claim& claim : page.claims) {
      report(R"("claim":)" + quoteJson(claim.id), difference.findIn(std::span(&claim.box, 1)),
             count);
    }
  }
  return count;
}

/// Boxes that cover a route's walker, and the ground that must carry it.
std::vector<VoxelBox> boxesAlong(const Route& route) {
  const RouteConstraints& walker = route.constraints;
  const double reach = (walker.capsuleHeightQ / 2.0 + walker.supportDepthQ) / kSubvoxelsPerVoxel;
  std::vector<VoxelBox> boxes;
  for (std::size_t index = 1; index < route.waypoints.size(); ++index) {
    const Vec3d& from = route.waypoints[index - 1];
    const Vec3d& to = route.waypoints[index];
    const int pieces =
        1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y, to.z - from.z) / reach);
    for (int piece = 0; piece <= pieces; ++piece) {
      VoxelBox& box = boxes.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        const double centre = std::lerp(from[axis], to[axis], static_cast<double>(piece) / pieces);
        box.low[axis] = centre - reach;
        box.high[axis] = centre + reach;
      }
    }
  }
  return boxes;
}

Count reportRoutes(const WorldView& before, const WorldCopy& after, TerrainDifference& difference) {
  Count count;
  for (const SharedRoute& route : after.routes().routes()) {
    const std::optional<RouteFailure> oldFailure = auditRoute(*route, before).failure;
    const std::optional<RouteFailure> newFailure = auditRoute(*route, after.view()).failure;
    std::optional<TerrainChange> change = difference.findIn(boxesAlong(*route));
    if (!change && newFailure && !oldFailure) {
      // A change that falls between the samples can still break the route.
      const auto [x, y, z] = newFailure->position;
      change = {true, {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)}};
    }
    report(fmt::format(R"("route":{},"walkable_before":{},"walkable_after":{})",
                       quoteJson(route->id), !oldFailure, !newFailure),
           change, count);
  }
  return count;
}

}  // namespace

void reportRevision(const ServerConnection& server, const RevisionPlan& plan) {
  WorldCopy world(server);
  const WorldView before = world.view();
  for (const AddAsset& addition : plan.assets) {
    world.append(addition);
  }
  world.append(plan.revision);

  TerrainDifference difference(before.snapshot(), world.view().snapshot());
  const Count edits = reportEdits(world, difference);
  const Count claims = reportClaims(server, difference);
  const Count routes = reportRoutes(before, world, difference);
  flushOutput();
  printNote(fmt::format("{}, {} and {} would stand on changed terrain", edits.text("edits"),
                        claims.text("claims"), routes.text("routes")));
  printNote(difference.widestStep() == 1
                ? "the terrain was compared at every voxel in them"
                : fmt::format("the terrain was compared at every voxel in the small ones, and at "
                              "most {} voxels apart in the large",
                              difference.widestStep()));
}

}  // namespace voxelforge::cli
