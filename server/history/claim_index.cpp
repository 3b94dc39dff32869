#include "server/history/claim_index.h"

#include <algorithm>
#include <array>

#include "server/base/boxes.h"

namespace voxelforge::server {
namespace {

constexpr std::size_t kMaxWaitingClaims = 512;

core::VoxelBox centreOf(const core::VoxelBox& box) {
  const core::Vec3d centre{(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2,
                           (box.low.z + box.high.z) / 2};
  return {centre, centre};
}

}  // namespace

void ClaimIndex::add(const std::shared_ptr<const core::Claim>& claim) {
  nodes_.push_back({claim, claim->box, claim->box});
}

const core::Claim* ClaimIndex::find(const core::VoxelBox& reach, const Predicate& predicate) {
  if (nodes_.size() - treeSize_ > kMaxWaitingClaims) {
    std::erase_if(nodes_, [](const Node& node) { return node.claim.expired(); });
    build(nodes_);
    treeSize_ = nodes_.size();
  }
  const std::span<const Node> nodes = nodes_;
  const core::Claim* found = findIn(nodes.first(treeSize_), reach, predicate);
  for (std::size_t index = treeSize_; found == nullptr && index < nodes.size(); ++index) {
    found = findIn(nodes.subspan(index, 1), reach, predicate);
  }
  return found;
}

void ClaimIndex::build(std::span<Node> run) {
  if (run.empty()) {
    return;
  }
  core::VoxelBox bounds = run.front().box;
  core::VoxelBox centres = centreOf(bounds);
  for (const Node& node : run) {
    bounds = joined(bounds, node.box);
    centres = joined(centres, centreOf(node.box));
  }
  const int axis = std::ranges::max(std::array{0, 1, 2}, {}, [&](int candidate) {
    return centres.high[candidate] - centres.low[candidate];
  });
  const std::size_t middle = run.size() / 2;
  std::ranges::nth_element(run, run.begin() + std::ssize(run) / 2, {},
                           [&](const Node& node) { return centreOf(node.box).low[axis]; });
  run[middle].bounds = bounds;
  build(run.first(middle));
  build(run.subspan(middle + 1));
}

const core::Claim* ClaimIndex::findIn(std::span<const Node> run, const core::VoxelBox& reach,
                                      const Predicate& predicate) {
  const std::size_t middle = run.size() / 2;
  if (run.empty() || !meets(reach, run[middle].bounds)) {
    return nullptr;
  }
  if (meets(reach, run[middle].box)) {
    if (const auto claim = run[middle].claim.lock(); claim && predicate(*claim)) {
      return claim.get();
    }
  }
  const core::Claim* found = findIn(run.first(middle), reach, predicate);
  return found != nullptr ? found : findIn(run.subspan(middle + 1), reach, predicate);
}

}  // namespace voxelforge::server
