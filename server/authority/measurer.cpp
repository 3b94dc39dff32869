#include "server/authority/measurer.h"

#include <algorithm>

#include "server/authority/rules.h"

namespace voxelforge::server {
namespace {

/// A run lets others have its thread once it has measured about this much.
constexpr std::chrono::milliseconds kRunCost{1};
/// Assumed brushes have no spatial index. An edit that overlaps more unpublished edits than this is
/// cheaper for the sequencer to measure when its turn comes.
constexpr std::size_t kMaxAssumedEdits = 64;
/// About how long it takes to prove that a small dig has cut nothing loose.
constexpr std::chrono::microseconds kSearchCost{200};

SteadyClock::duration estimatedCost(std::span<const core::EditBrush> brushes) {
  constexpr std::chrono::nanoseconds kVoxelCost{100};
  constexpr int kResolvingFactor = 4;
  constexpr std::chrono::microseconds kAnchorCost{1000};
  SteadyClock::duration cost{};
  for (const core::EditBrush& brush : brushes) {
    if (core::editsScatter(brush)) {
      cost += kAnchorCost;
      continue;
    }
    const core::Vec3d extent = core::brushExtent(brush);
    cost += QueuedEdit::kLeastCost + kVoxelCost *
                                         static_cast<std::int64_t>(extent.x * extent.y * extent.z) *
                                         (core::needsResolving(brush) ? kResolvingFactor : 1);
  }
  return cost;
}

}  // namespace

void Measurer::add(Submission submission) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(submission));
  }
  wake();
}

void Measurer::run() {
  for (SteadyClock::duration spent{}; spent < kRunCost;) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) {
      return;
    }
    QueuedEdit edit{std::move(waiting_.front())};
    waiting_.pop_front();
    lock.unlock();
    measure(edit);
    spent += edit.cost;
    receiver_(std::move(edit));
  }
  wake();
}

void Measurer::measure(QueuedEdit& edit) {
  const Submission& submission = edit.submission;
  if (!submission.request.ok() || !submission.refusalIfNew.ok()) {
    return;
  }
  const core::WorldView view = timeline_.newest().view;
  if (const auto* revision = core::actionAs<core::Revise>(*submission.request)) {
    // The world caches the compiled revision, so compiling it here keeps the sequencer's own check
    // from holding up other edits.
    std::string ignored;
    view.loadRevision(*revision, ignored);
  }
  if (submission.request->action ||
      !checkRules(*submission.request, submission.caller, timeline_, view).ok()) {
    return;
  }
  edit.proposal = std::make_shared<Proposal>(*submission.request, submission.caller,
                                             view.snapshot().configuration().palette);
  edit.revisedAt = view.revisedAt();
  edit.cost = estimatedCost(edit.proposal->brushes());
  if (submission.request->terms.collapse) {
    edit.cost += kSearchCost;
  }

  // A sender's edits are decided in order, so those that are published or refused are at the front.
  while (!unpublished_.empty() && unpublished_.front()->sequence <= view.sequence()) {
    unpublished_.pop_front();
  }
  if (!edit.isLarge()) {
    std::vector<SharedProposal> assumed;
    std::size_t nearCount = 0;
    bool liesOnUnknown = false;
    for (const SharedProposal& earlier : unpublished_) {
      if (!edit.proposal->mayRead(*earlier)) {
        continue;
      }
      const bool isNear = edit.proposal->isNear(*earlier);
      nearCount += isNear ? 1 : 0;
      if (earlier->needsResolving()) {
        liesOnUnknown |= isNear;
      } else {
        assumed.push_back(earlier);
      }
    }
    if (liesOnUnknown) {
      // The edit overlaps an earlier one whose brushes are not resolved yet. Treating it as large
      // has a worker measure it when its turn comes.
      edit.cost = QueuedEdit::kLargeCost;
    } else if (nearCount <= kMaxAssumedEdits) {
      edit.measurement.emplace(edit.proposal, view, timeline_.routesAt(view.sequence()),
                               timeline_.claims(), std::move(assumed));
    }
  }
  unpublished_.push_back(edit.proposal);
}

}  // namespace voxelforge::server
