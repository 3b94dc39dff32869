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

absl::Status statusOf(const core::Resolution& resolution) {
  using enum core::Resolution::Fault;
  switch (resolution.fault) {
    case none:
      return absl::OkStatus();
    case noAnchor:
      return absl::NotFoundError(resolution.error);
    case denied:
      return absl::PermissionDeniedError(resolution.error);
    case overCap:
      return absl::AbortedError(resolution.error);
    default:
      return absl::InvalidArgumentError(resolution.error);
  }
}

/// How many pairs of one box from each list meet.
std::size_t overlapOf(std::span<const core::VoxelBox> boxes,
                      std::span<const core::VoxelBox> reaches) {
  std::size_t count = 0;
  for (const core::VoxelBox& box : boxes) {
    for (const core::VoxelBox& reach : reaches) {
      count += meets(box, reach) ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

Proposal::Proposal(const core::EditRequest& request, const Caller& caller,
                   const core::Palette& palette)
    : rights_{caller.maxPower, caller.scopes.has(Scope::anyMaterial)},
      area_(caller.area),
      brushes_(core::withMiningRules(request.brushes, request.terms, rights_, palette)),
      terms_(request.terms),
      isAutomatic_(request.kind == core::EditKind::automatic) {
  const double margin = isAutomatic_ ? core::kHarmMarginVoxels : 0;
  for (const core::EditBrush& brush : brushes_) {
    reaches_.push_back(core::brushReach(brush));
    readBoxes_.push_back(grown(core::brushReadBox(brush), margin));
  }
}

bool Proposal::needsResolving() const {
  // The server resolves the anchor of every scatter edit, even one that the sender has supplied.
  return std::ranges::any_of(brushes_, core::needsResolving) ||
         std::ranges::any_of(brushes_, core::editsScatter);
}

absl::StatusOr<Effect> Proposal::measure(const core::WorldView& view, const core::RouteSet& routes,
                                         const Claims& claims, ReadSet* read) const {
  if (absl::Status status = checkAssets(brushes_, view); !status.ok()) {
    return status;
  }
  // A collapse must pass the same area and claim checks that an undo of the entry will face.
  bool hasReadClaims = false;
  const auto mayRemove = [&](const core::EditBrush& collapse) {
    hasReadClaims = true;
    return (!area_ || holds(*area_, core::brushBounds(collapse))) && !claims.isReachedBy(collapse);
  };
  core::Resolution resolution = core::resolveEdit(view, brushes_, terms_, {rights_, mayRemove});
  if (read != nullptr) {
    read->hasClaims = hasReadClaims;
    for (const core::VoxelBox& box : resolution.searchedBoxes) {
      read->boxes.push_back(grown(box, isAutomatic_ ? core::kHarmMarginVoxels : 0));
    }
  }
  const absl::Status status = statusOf(resolution);
  if (isAutomatic_ && (status.ok() || absl::IsAborted(status))) {
    for (const core::SharedRoute& route : routes.routes()) {
      if (const std::optional<std::string> harm =
              core::findHarm(*route, view, resolution.brushes)) {
        return absl::PermissionDeniedError(*harm);
      }
    }
  }
  if (!status.ok()) {
    return status;
  }
  return Effect{std::move(resolution.brushes), std::move(resolution.yields),
                std::move(resolution.collapseYields)};
}

bool Proposal::readsWithin(const core::VoxelBox& reach, double margin) const {
  const core::VoxelBox widened = grown(reach, margin);
  return std::ranges::any_of(readBoxes_,
                             [&](const core::VoxelBox& box) { return meets(box, widened); });
}

bool Proposal::mayRead(const core::VoxelBox& reach) const {
  return readsWithin(reach, terms_.collapse ? core::kCollapseMarginVoxels : 0);
}

bool Proposal::mayRead(const Proposal& other) const {
  return std::ranges::any_of(other.reaches_,
                             [this](const core::VoxelBox& reach) { return mayRead(reach); });
}

bool Proposal::isNear(const Proposal& other) const {
  return overlapOf(readBoxes_, other.reaches_) > 0;
}

Measurement::Measurement(SharedProposal proposal, const core::WorldView& view,
                         core::RouteSet routes, const Claims& claims,
                         std::vector<SharedProposal> assumed)
    : proposal_(std::move(proposal)),
      sequence_(view.sequence()),
      routes_(std::move(routes)),
      assumed_(std::move(assumed)),
      claims_(&claims),
      claimsVersion_(claims.version()),
      read_{proposal_->readBoxes()},
      result_(catchStoreError([&] {
        return proposal_->measure(withProposals(view, assumed_), routes_, claims, &read_);
      })) {}

/// Counts how often the changes since the measurement meet the boxes that it read. If every assumed
/// edit has been appended and they account for the whole count, nothing else has changed there.
bool Measurement::holdsIn(const core::WorldView& view, const core::RouteSet& routes,
                          std::span<const core::VoxelBox> appended) const {
  // Keep a failure of the store, since measuring again would make the sequencer wait for the store.
  if (absl::IsUnavailable(result_.status())) {
    return true;
  }
  // A revision invalidates the result. Entries that have been paged out are not checked, since that
  // would also make the sequencer wait for the store.
  if (view.revisedAt() > sequence_ || core::Paging::pagedUpTo(view) > sequence_) {
    return false;
  }
  // An asset that was missing may have been uploaded since.
  if (absl::IsNotFound(result_.status()) && view.sequence() != sequence_ &&
      std::ranges::any_of(proposal_->brushes(), &core::EditBrush::asset)) {
    return false;
  }
  if (read_.hasClaims && claims_->version() != claimsVersion_) {
    return false;
  }
  std::size_t expected = 0;
  for (const SharedProposal& earlier : assumed_) {
    const std::uint64_t sequence = earlier->sequence;
    if (sequence <= sequence_ || sequence == Proposal::kUndecided ||
        (sequence <= view.sequence() && !view.isActive(sequence))) {
      return false;
    }
    expected += overlapOf(read_.boxes, earlier->reaches());
  }
  std::size_t actual = overlapOf(read_.boxes, appended);
  for (const core::VoxelBox& box : read_.boxes) {
    actual += view.reachesChangedAfter(sequence_, box).size();
  }
  return actual == expected && (!proposal_->isAutomatic() || routes.routes() == routes_.routes());
}

}  // namespace voxelforge::server
