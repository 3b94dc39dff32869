// What an edit's brushes would do to the field, found ahead of their turn.
//
// This is optimistic concurrency: a worker measures on a recent view, and the sequencer only checks
// that no entry since has reached the same place.
#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "VoxelForgeCore/internal/edit_resolution.h"
#include "VoxelForgeCore/internal/route_set.h"
#include "VoxelForgeCore/world.h"
#include "server/access/caller.h"
#include "server/history/claims.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// What an entry would record.
struct Effect {
  /// The brushes after they have been resolved.
  std::vector<core::EditBrush> brushes;
  core::Yields yields;
  core::Yields collapseYields;
};

/// What measuring has read, beyond what the brushes themselves tell.
struct ReadSet {
  std::vector<core::VoxelBox> boxes;
  bool hasClaims = false;
};

/// The brushes of a normalised request with the mining rules applied, and whether they have been
/// appended to the log. Thread-safe.
class Proposal {
 public:
  static constexpr std::uint64_t kUndecided = UINT64_MAX;
  static constexpr std::uint64_t kNotAppended = 0;

  Proposal(const core::EditRequest& request, const Caller& caller, const core::Palette& palette);

  /// Its effect on top of a view. It is refused for an unknown asset, for a missing anchor, for
  /// passing its caps, and for the harm that an automatic edit would do to a route. `read` gains
  /// what a collapse has read.
  absl::StatusOr<Effect> measure(const core::WorldView& view, const core::RouteSet& routes,
                                 const Claims& claims, ReadSet* read = nullptr) const;

  /// False only if a brush with that reach cannot change what this one measures.
  bool mayRead(const core::VoxelBox& reach) const;
  /// The same for the other's brushes, though not for what collapses after them.
  bool mayRead(const Proposal& other) const;
  /// Whether the other's brushes reach what this proposal's own brushes read. Unlike `mayRead`, it
  /// ignores the much larger region that a collapse may search.
  bool isNear(const Proposal& other) const;

  const std::vector<core::EditBrush>& brushes() const { return brushes_; }
  const std::vector<core::VoxelBox>& reaches() const { return reaches_; }
  const std::vector<core::VoxelBox>& readBoxes() const { return readBoxes_; }
  bool isAutomatic() const { return isAutomatic_; }
  /// Whether `brushes` may differ from what its entry will hold before its collapse.
  bool needsResolving() const;

  /// The sequence of its entry. It goes back to `kNotAppended` if the commit fails.
  std::atomic<std::uint64_t> sequence = kUndecided;

 private:
  bool readsWithin(const core::VoxelBox& reach, double margin) const;

  const core::MiningRights rights_;
  const std::optional<core::VoxelBox> area_;
  const std::vector<core::EditBrush> brushes_;
  const core::EditTerms terms_;
  const bool isAutomatic_;
  std::vector<core::VoxelBox> reaches_;
  std::vector<core::VoxelBox> readBoxes_;
};

using SharedProposal = std::shared_ptr<Proposal>;

/// The result of `Proposal::measure`, and what it rests on.
class Measurement {
 public:
  /// `assumed` are earlier edits of the same sender that the view lacks. Without them, each edit of
  /// a pipelined tunnel would be out of date by its turn. None of them `needsResolving`, and each
  /// is taken to cut nothing loose. The claims must outlive it.
  Measurement(SharedProposal proposal, const core::WorldView& view, core::RouteSet routes,
              const Claims& claims, std::vector<SharedProposal> assumed = {});

  /// Whether measuring on a later view, with brushes of the `appended` reaches on top, would give
  /// the same result. For the sequencer's thread.
  bool holdsIn(const core::WorldView& view, const core::RouteSet& routes,
               std::span<const core::VoxelBox> appended = {}) const;

  absl::StatusOr<Effect> takeResult() && { return std::move(result_); }

 private:
  SharedProposal proposal_;
  std::uint64_t sequence_;
  core::RouteSet routes_;
  std::vector<SharedProposal> assumed_;
  const Claims* claims_;
  std::uint64_t claimsVersion_;
  ReadSet read_;
  absl::StatusOr<Effect> result_;
};

}  // namespace voxelforge::server
