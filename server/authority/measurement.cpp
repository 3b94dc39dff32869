#include "server/authority/measurement.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "VoxelForgeCore/internal/paging.h"
#include "server/base/boxes.h"
#include "server/base/store_error.h"

namespace voxelforge::server {
namespace {

core::WorldView withProposals(const core::WorldView& view, std::span<const SharedProposal> added) {
  std::vector<core::EditBrush> brushes;
  for (const SharedProposal& proposal : added) {
    std::ranges::copy(proposal->brushes(), std::back_inserter(brushes));
  }
  return view.withBrushes(brushes);
}

absl::Status checkAssets(std::span<const core::EditBrush> brushes, const core::WorldView& view) {
  for (std::size_t index = 0; index < brushes.size(); ++index) {
    if (const std::uint64_t hash = brushes[index].asset;
        hash != 0 && !view.findAsset(hash).value_or(core::WorldView::AddedAsset()).asset.stamp()) {
      return absl::NotFoundError(absl::StrCat("brushes[", index, "].asset: the world has no asset ",
                                              core::formatHash(hash), "; upload its stamp first"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Proposal::Proposal(const core::EditRequest& request, const Caller& caller,
                   const core::Palette& palette)
    : brushes_(core::withMiningRules(request.brushes, request.terms,
                                     {caller.maxPower, caller.scopes.has(Scope::anyMaterial)},
                                     palette)),
      terms_(request.terms),
      isAutomatic_(request.kind == core::EditKind::automatic) {
  const double margin = isAutomatic_ ? core::kHarmMarginVoxels : 0;
  for (const core::EditBrush& brush : brushes_) {
    reaches_.push_back(core::brushReach(brush));
    readBoxes_.push_back(grown(core::brushReadBox(brush), margin));
  }
}

bool Proposal::needsResolving() const {
  return std::ranges::any_of(brushes_, core::needsResolving);
}

absl::StatusOr<Effect> Proposal::measure(const core::WorldView& view,
                                         const core::RouteSet& routes) const {
  if (absl::Status status = checkAssets(brushes_, view); !status.ok()) {
    return status;
  }
  std::string error;
  std::optional<std::vector<core::EditBrush>> resolved = view.resolveBrushes(brushes_, error);
  if (!resolved) {
    return absl::InvalidArgumentError(error);
  }
  if (isAutomatic_) {
    for (const core::SharedRoute& route : routes.routes()) {
      if (const std::optional<std::string> harm = core::findHarm(*route, view, *resolved)) {
        return absl::PermissionDeniedError(*harm);
      }
    }
  }
  core::Yields yields = view.measureYields(*resolved);
  if (!core::meetsCaps(yields, terms_, view.snapshot().configuration().palette, error)) {
    return absl::AbortedError(error);
  }
  return Effect{*std::move(resolved), std::move(yields)};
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

Measurement::Measurement(SharedProposal proposal, const core::WorldView& view,
                         core::RouteSet routes, std::vector<SharedProposal> assumed)
    : proposal_(std::move(proposal)),
      sequence_(view.sequence()),
      routes_(std::move(routes)),
      assumed_(std::move(assumed)),
      result_(catchStoreError(
          [&] { return proposal_->measure(withProposals(view, assumed_), routes_); })) {}

/// Once all that was assumed has happened, an equal overlap means that nothing else has.
bool Measurement::holdsIn(const core::WorldView& view, const core::RouteSet& routes,
                          std::span<const SharedProposal> appended) const {
  // A second try would make the sequencer wait for the store.
  if (absl::IsUnavailable(result_.status())) {
    return true;
  }
  // So would a look at entries that have left memory.
  if (view.revisedAt() > sequence_ || core::Paging::pagedUpTo(view) > sequence_) {
    return false;
  }
  // The asset that it lacked may have come since.
  if (absl::IsNotFound(result_.status()) && view.sequence() != sequence_) {
    return false;
  }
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
