#include "field/site_network.h"

#include <algorithm>
#include <tuple>

namespace VoxelForgeCore::detail {
namespace {

/// The spacing of the cells that always have a site, and so the furthest that a site need look.
constexpr int kHubPeriod = 3;
/// The cells around the origin. A site in one of them searches them all, so that these sites agree
/// on which few of them may link to the origin itself.
constexpr CellRange kCore{{-kHubPeriod, -kHubPeriod}, {kHubPeriod, kHubPeriod}};

bool overlap(const CellRange& a, const CellRange& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

/// A total order that starts at the origin and works outward.
auto rankOf(const Cell& cell) {
  return std::tuple(std::int64_t{cell.x} * cell.x + std::int64_t{cell.y} * cell.y, cell);
}

bool passesNear(const NetworkSite& a, const NetworkSite& b, const BoxQ& near) {
  const auto spans = [&](int axis) {
    return lesser(a.position[axis], b.position[axis]) <= toVoxels(near.high[axis]) &&
           greater(a.position[axis], b.position[axis]) >= toVoxels(near.low[axis]);
  };
  return spans(0) && spans(1);
}

/// Appends the links that `site` owns and that pass through `near`. `candidates` is scratch.
void appendLinks(const NetworkSite& site, const std::vector<NetworkSite>& sites,
                 const LinkRules& rules, const BoxQ& near,
                 std::vector<const NetworkSite*>& candidates, std::vector<Link>& links) {
  const CellRange own{site.cell, site.cell};
  const CellRange searched = overlap(own, kCore) ? kCore : own.grown(kHubPeriod);
  const auto first = std::ranges::partition_point(
      sites, [&](const NetworkSite& other) { return other.cell.y < searched.low.y; });
  candidates.clear();
  int earlierCount = 0;
  for (auto other = first; other != sites.end() && other->cell.y <= searched.high.y; ++other) {
    if (other->cell != site.cell && overlap({other->cell, other->cell}, searched)) {
      const bool isEarlier = rankOf(other->cell) < rankOf(site.cell);
      earlierCount += isEarlier ? 1 : 0;
      if (isEarlier || !rules.towardOrigin) {
        candidates.push_back(&*other);
      }
    }
  }
  if (earlierCount > rules.mostOriginLinks) {
    std::erase_if(candidates, [](const NetworkSite* other) { return other->isOrigin(); });
  }

  if (std::ranges::none_of(
          candidates, [&](const NetworkSite* other) { return passesNear(site, *other, near); })) {
    return;
  }
  const auto cheapest = std::ranges::min_element(candidates, {}, [&](const NetworkSite* other) {
    const Vec3d way = other->position - site.position;
    return length(way) + rules.climbCost * std::abs(way.z);
  });
  for (const NetworkSite* other : candidates) {
    if (!passesNear(site, *other, near)) {
      continue;
    }
    const std::uint64_t seed = hashWords(site.seed, other->seed);
    const bool mayLoop = !other->isOrigin() && rankOf(other->cell) < rankOf(site.cell) &&
                         length(other->position - site.position) <= rules.longestLoop;
    if (other == *cheapest || (mayLoop && Random(~seed).chance(rules.loopProbability))) {
      links.push_back({site, *other, seed});
    }
  }
}

}  // namespace

SiteNetwork::SiteNetwork(const CellGrid& grid, double probability, double lowestZ, double highestZ)
    : grid_(grid),
      probability_((9 * probability - 1) / 8),
      lowestZ_(lowestZ),
      highestZ_(highestZ) {}

std::optional<NetworkSite> SiteNetwork::siteAt(const Cell& cell) const {
  Random random = grid_.randomFor(cell);
  if (!random.chance(probability_) && (cell.x % kHubPeriod != 0 || cell.y % kHubPeriod != 0)) {
    return std::nullopt;
  }
  NetworkSite site{cell, grid_.siteIn(cell, random), random.bits()};
  site.position.z = random.between(lowestZ_, highestZ_);
  if (site.isOrigin()) {
    site.position = {0, 0, (lowestZ_ + highestZ_) / 2};
  }
  return site;
}

std::vector<NetworkSite> SiteNetwork::sitesIn(const CellRange& cells) const {
  std::vector<NetworkSite> sites;
  sites.reserve(static_cast<std::size_t>(cells.high.x - cells.low.x + 1) *
                (cells.high.y - cells.low.y + 1));
  cells.forEach([&](const Cell& cell) {
    if (const std::optional<NetworkSite> site = siteAt(cell)) {
      sites.push_back(*site);
    }
  });
  return sites;
}

std::vector<NetworkSite> SiteNetwork::sitesNear(const BoxQ& window, double reach) const {
  return sitesIn(grid_.cellsNear(window, reach));
}

std::vector<Link> SiteNetwork::linksNear(const BoxQ& window, double reach,
                                         const LinkRules& rules) const {
  CellRange owners = grid_.cellsNear(window, reach).grown(kHubPeriod);
  if (overlap(owners, kCore)) {
    owners = {{lesser(owners.low.x, kCore.low.x), lesser(owners.low.y, kCore.low.y)},
              {greater(owners.high.x, kCore.high.x), greater(owners.high.y, kCore.high.y)}};
  }
  const std::vector<NetworkSite> sites = sitesIn(owners.grown(kHubPeriod));
  const BoxQ near = window.grown(toQ(reach));
  std::vector<const NetworkSite*> candidates;
  std::vector<Link> links;
  for (const NetworkSite& site : sites) {
    if (!site.isOrigin() && overlap({site.cell, site.cell}, owners)) {
      appendLinks(site, sites, rules, near, candidates, links);
    }
  }
  return links;
}

NetworkSite SiteNetwork::nearestSite(double x, double y) const {
  const Cell cell = grid_.cellAt(x, y);
  return std::ranges::min(sitesIn(CellRange{cell, cell}.grown(kHubPeriod)), {},
                          [&](const NetworkSite& site) {
                            return length(Vec3d{site.position.x - x, site.position.y - y, 0});
                          });
}

}  // namespace VoxelForgeCore::detail
