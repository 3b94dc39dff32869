#include "server/authority/measurement.h"

#include <algorithm>

#include "server/base/boxes.h"

namespace voxelforge::server {

Proposal::Proposal(const core::EditRequest& request)
    : brushes_(request.brushes), isAutomatic_(request.kind == core::EditKind::automatic) {
  const double margin = isAutomatic_ ? core::kHarmMarginVoxels : 0;
  for (const core::EditBrush& brush : brushes_) {
    const auto [low, high] = reaches_.emplace_back(core::brushReach(brush));
    readBoxes_.push_back({{low.x - margin, low.y - margin, low.z - margin},
                          {high.x + margin, high.y + margin, high.z + margin}});
  }
}

absl::StatusOr<core::Yields> Proposal::measure(const core::WorldView& view,
                                               const core::RouteSet& routes) const {
  if (isAutomatic_) {
    for (const core::SharedRoute& route : routes.routes()) {
      if (const std::optional<std::string> harm = core::findHarm(*route, view, brushes_)) {
        return absl::PermissionDeniedError(*harm);
      }
    }
  }
  return view.measureYields(brushes_);
}

std::size_t Proposal::overlapWith(const Proposal& other) const {
  std::size_t count = 0;
  for (const core::VoxelBox& box : readBoxes_) {
    for (const core::VoxelBox& reach : other.reaches_) {
      count += meets(box, reach) ? 1 : 0;
    }
  }
  return count;
}

std::size_t Proposal::overlapAfter(std::uint64_t after, const core::WorldView& view) const {
  std::size_t count = 0;
  for (const core::VoxelBox& box : readBoxes_) {
    count += view.reachesChangedAfter(after, box).size();
  }
  return count;
}

core::WorldView withProposals(const core::WorldView& view, std::span<const SharedProposal> added) {
  std::vector<core::EditBrush> brushes;
  for (const SharedProposal& proposal : added) {
    std::ranges::copy(proposal->brushes(), std::back_inserter(brushes));
  }
  return view.withBrushes(brushes);
}

Measurement::Measurement(SharedProposal proposal, const core::WorldView& view,
                         core::RouteSet routes, std::vector<SharedProposal> assumed)
    : proposal_(std::move(proposal)),
      sequence_(view.sequence()),
      routes_(std::move(routes)),
      assumed_(std::move(assumed)),
      result_(proposal_->measure(withProposals(view, assumed_), routes_)) {}

/// Once all that was assumed has happened, an equal overlap means that nothing else has.
bool Measurement::holdsIn(const core::WorldView& view, const core::RouteSet& routes,
                          std::span<const SharedProposal> appended) const {
  std::size_t expected = 0;
  for (const SharedProposal& earlier : assumed_) {
    const std::uint64_t sequence = earlier->sequence;
    if (sequence <= sequence_ || sequence == Proposal::kUndecided ||
        (sequence <= view.sequence() && !view.isActive(sequence))) {
      return false;
    }
    expected += proposal_->overlapWith(*earlier);
  }
  std::size_t actual = proposal_->overlapAfter(sequence_, view);
  for (const SharedProposal& earlier : appended) {
    actual += proposal_->overlapWith(*earlier);
  }
  return actual == expected && (!proposal_->isAutomatic() || routes.routes() == routes_.routes());
}

}  // namespace voxelforge::server
