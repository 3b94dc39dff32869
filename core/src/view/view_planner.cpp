// Chooses each next group from three parts: the desired tiles, the display as it will be
// (`PlannedDisplay`), and the groups that are under way (`GroupLine`). Only hashes wait for
// `finishGroup`, so groups and edits can overlap freely.
//
// A group takes in every neighbour across a face that is stale on both sides. All faces of a new
// tile count as stale.
#include "VoxelForgeCore/internal/view_planner.h"

#include <algorithm>
#include <set>
#include <utility>

#include "VoxelForgeCore/internal/tile_products.h"
#include "VoxelForgeCore/world.h"
#include "view/refinement.h"
#include "view/view_planner_display.h"
#include "view/view_planner_line.h"
#include "view/view_planner_queue.h"
#include "view/view_planner_steps.h"
#include "view/view_planner_tree.h"

namespace VoxelForgeCore {
namespace {

using detail::FaceMask;
using detail::faceToward;
using detail::kAllFaces;
using detail::TreeStep;
using Group = detail::GroupLine::Group;
using Trust = detail::PlannedDisplay::Trust;

/// However many edits arrive nearby, the view still grows after this many groups.
constexpr int kMaxRemeshesInARow = 8;

/// Grows a brush's reach by the margin that tiles read past their faces. The tiles that meet the
/// result may change, and so may the normals on both sides of each face that meets it.
VoxelBox withApron(const VoxelBox& box) { return detail::grownBox(box, -tileReach({}).low.x); }

}  // namespace

class ViewPlanner::State {
 public:
  State(std::span<const HeldTile> held, const std::function<bool(const TileKey&)>& isForbidden)
      : line_(held) {
    for (const HeldTile& tile : displayed()) {  // Finest first.
      const TileKey& key = tile.key;
      const auto conflicts = [&](const TileKey& finer) {
        return finer.lod < key.lod - 1 || detail::isWithin(finer, key);
      };
      if (!isValidTile(key) || (isForbidden && isForbidden(key)) ||
          std::ranges::any_of(display_.tree().touching(key), conflicts)) {
        rejected_.push_back(key);
      } else {
        // The display draws its seams against everything that it holds.
        display_.addHeld(key, seamMask(key, [&](const TileKey& other) {
                           return line_.hashOf(other).has_value();
                         }));
      }
    }
  }

  /// Returns whether the view has changed.
  bool moveTo(std::span<const Vec3d> viewpoints, const StreamingSettings& settings) {
    std::vector<Vec3i> centres;
    for (const Vec3d& viewpoint : viewpoints) {
      centres.push_back(tileAt(viewpoint, 0).coordinate);
    }
    if (settings_ == settings && centres_ == centres) {
      return false;
    }
    settings_ = settings;
    centres_ = std::move(centres);
    viewpoints_.assign(viewpoints.begin(), viewpoints.end());
    display_.setCentres(centres_);
    return true;
  }

  void followRefinement(std::uint64_t sequence, const WorldView& world) {
    if (std::ranges::any_of(viewpoints_, [&](const Vec3d& viewpoint) {
          return world.changesRefinementAfter(sequence, detail::sightOf(viewpoint, *settings_));
        })) {
      aimAt(world.desiredTiles(viewpoints_, *settings_));
    }
  }

  void aimAt(std::vector<TileKey> desired) {
    if (desired == desiredKeys_) {
      missing_.setCentres(centres_);
      return;
    }
    desiredKeys_ = std::move(desired);
    desired_ = {};
    missing_.clear();
    missing_.setCentres(centres_);
    for (const TileKey& key : desiredKeys_) {
      desired_.insert(key);
      if (!display_.tree().contains(key)) {
        missing_.insert(key);
      }
    }
    outOfView_.clear();
    for (const auto& [key, tile] : display_.tiles()) {
      if (!detail::isInView(key, desired_)) {
        outOfView_.insert(key);
      }
    }
  }

  void noteReach(const VoxelBox& brushReach, int promptLod) {
    const VoxelBox reach = withApron(brushReach);
    line_.noteEdit(withProductMargin(reach));
    for (const TileKey& key : display_.tree().meeting(withProductMargin(reach))) {
      // A tile that only the margin reaches keeps its surface, and so still fits its neighbours.
      const VoxelBox cube = detail::tileBox(key);
      const bool isReached = reach.low.z <= cube.high.z && cube.low.z <= reach.high.z;
      display_.markStale(key, isReached ? detail::facesMet(key, reach) : FaceMask{},
                         /*waits=*/key.lod > promptLod);
    }
  }

  void setProductMargin(int voxels) { productMarginVoxels_ = voxels; }

  VoxelBox withProductMargin(const VoxelBox& box) const {
    return productReach(box, productMarginVoxels_);
  }

  void noteMissedEdits(const TileKey& missed) {
    const VoxelBox inside = detail::grownBox(detail::tileBox(missed), -1);
    for (const TileKey& key : display_.tree().meeting(withProductMargin(inside))) {
      line_.noteEdit(tileReach(key));
      display_.markStale(key, kAllFaces);
    }
  }

  /// Marking every tile stale would join the whole view into one group, however little has changed.
  void noteRevision(const VoxelBox& sight) {
    line_.noteEdit(sight);
    display_.distrustAll();
  }

  const std::optional<VoxelBox>& sight() { return line_.bounds(); }

  detail::PlannedDisplay& display() { return display_; }

  std::optional<std::vector<TileKey>> nextGroup() {
    if (!settings_) {
      return std::nullopt;
    }
    if (!rejected_.empty() || !outOfView_.empty()) {
      return planRemoval();
    }
    const bool hasTurn = !display_.due().empty() && remeshesInARow_ < kMaxRemeshesInARow;
    if (!missing_.empty() && !(hasTurn && display_.due().isAheadOf(missing_))) {
      remeshesInARow_ = 0;
      return plan(detail::stepToward(nextGoal(), display_.tree(), desired_), {});
    }
    if (display_.due().empty()) {
      return std::nullopt;
    }
    remeshesInARow_ = std::min(remeshesInARow_ + 1, kMaxRemeshesInARow);
    return planRemesh();
  }

  std::optional<UrgentGroup> nextUrgentGroup() {
    // The removal of a rejected tile must come first, as it may overlap any other.
    if (!settings_ || !rejected_.empty() || display_.due().empty() ||
        display_.due().front().lod > 0) {
      return std::nullopt;
    }
    std::optional<std::vector<TileKey>> keys = planRemesh();
    return keys ? std::optional(UrgentGroup{*std::move(keys), line_.hurryLast()}) : std::nullopt;
  }

  ViewUpdate finishGroup(std::span<const std::uint64_t> hashes) {
    Group group = line_.takeFirst();
    if (group.isCheck) {
      for (std::size_t index = 0; index < group.meshed.size(); ++index) {
        const TileKey& key = group.meshed[index].key;
        display_.finishCheck(key, line_.hashOf(key) != hashes[index]);
      }
      return {};
    }
    return line_.show(std::move(group), hashes);
  }

  bool hasWork() const {
    return !rejected_.empty() || !outOfView_.empty() || !missing_.empty() ||
           !display_.due().empty();
  }

  bool isComplete() const {
    return settings_ && !hasWork() && !display_.hasWaiting() && line_.empty();
  }

  std::vector<HeldTile> displayed() const { return line_.displayed(); }

 private:
  /// The nearest missing tile, unless a fast camera has left so many fine tiles behind that merging
  /// them can wait no longer.
  TileKey nextGoal() const {
    const TileKey* merged = nullptr;
    if (display_.tiles().size() > 2 * desiredKeys_.size()) {
      merged = missing_.findLast(
          [&](const TileKey& key) { return display_.tree().hasTilesInside(key); });
    }
    return merged != nullptr ? *merged : missing_.front();
  }

  std::vector<TileKey> planRemoval() {
    Group group;
    apply({.removed = std::exchange(outOfView_, {})}, group);
    for (const TileKey& key : std::exchange(rejected_, {})) {
      group.update.removed.push_back(key);
      if (isValidTile(key)) {
        display_.refreshSeams(key, group.newSeams);
      }
    }
    return handOut(std::move(group), {});
  }

  std::optional<std::vector<TileKey>> planRemesh() {
    const TileKey key = display_.due().front();
    return display_.at(key).trust == Trust::known ? plan({}, {key}) : planCheck({key});
  }

  /// Plans a step, or the remeshing of some tiles, with the stale tiles that must change with it.
  std::optional<std::vector<TileKey>> plan(const TreeStep& step, std::set<TileKey> remeshed) {
    std::set<TileKey> unknown;
    std::vector<TileKey> open(step.added.begin(), step.added.end());
    open.insert(open.end(), remeshed.begin(), remeshed.end());
    while (!open.empty()) {
      const TileKey key = open.back();
      open.pop_back();
      const FaceMask faces = step.added.contains(key) ? kAllFaces : display_.at(key).staleFaces;
      for (const TileKey& other :
           faces != 0 ? display_.tree().touching(key) : std::vector<TileKey>()) {
        if ((faces & faceToward(key, other)) == 0 || step.removed.contains(other)) {
          continue;
        }
        const auto& tile = display_.at(other);
        if (tile.trust != Trust::known) {
          unknown.insert(other);
        } else if ((tile.staleFaces & faceToward(other, key)) != 0 &&
                   remeshed.insert(other).second) {
          open.push_back(other);
        }
      }
    }
    if (!unknown.empty()) {
      return planCheck(std::move(unknown));
    }

    Group group;
    apply(step, group);
    for (const TileKey& key : remeshed) {
      display_.markFresh(key);
      group.update.affectedByLod.resize(key.lod + 1);
      group.update.affectedByLod.back().push_back(key);
    }
    remeshed.insert(step.added.begin(), step.added.end());
    return handOut(std::move(group), remeshed);
  }

  std::optional<std::vector<TileKey>> planCheck(std::set<TileKey> keys) {
    std::erase_if(keys,
                  [&](const TileKey& key) { return display_.at(key).trust != Trust::unchecked; });
    if (keys.empty()) {
      return std::nullopt;
    }
    for (const TileKey& key : keys) {
      display_.markFresh(key, Trust::beingChecked);
    }
    return handOut({.isCheck = true}, keys);
  }

  void apply(const TreeStep& step, Group& group) {
    for (const TileKey& key : step.removed) {
      display_.remove(key);
      group.update.removed.push_back(key);
    }
    for (const TileKey& key : step.added) {
      display_.add(key);
      missing_.erase(key);
    }
    for (const std::set<TileKey>* changed : {&step.removed, &step.added}) {
      for (const TileKey& key : *changed) {
        display_.refreshSeams(key, group.newSeams);
      }
    }
  }

  std::vector<TileKey> handOut(Group group, const std::set<TileKey>& keys) {
    for (const TileKey& key : keys) {
      group.meshed.push_back({key, display_.at(key).seams});
    }
    line_.append(std::move(group));
    return {keys.begin(), keys.end()};
  }

  // What is wanted.
  std::optional<StreamingSettings> settings_;
  std::vector<Vec3d> viewpoints_;
  std::vector<Vec3i> centres_;
  std::vector<TileKey> desiredKeys_;
  detail::TileTree desired_;
  int productMarginVoxels_{};

  detail::PlannedDisplay display_;

  // The work that is not yet handed out, besides the display's stale tiles.
  std::vector<TileKey> rejected_;
  std::set<TileKey> outOfView_;
  detail::TileQueue missing_;
  int remeshesInARow_{};

  detail::GroupLine line_;
};

ViewPlanner::ViewPlanner(std::span<const HeldTile> held,
                         const std::function<bool(const TileKey&)>& isForbidden)
    : state_(std::make_unique<State>(held, isForbidden)) {}
ViewPlanner::ViewPlanner(ViewPlanner&&) noexcept = default;
ViewPlanner& ViewPlanner::operator=(ViewPlanner&&) noexcept = default;
ViewPlanner::~ViewPlanner() = default;

void ViewPlanner::setView(std::span<const Vec3d> viewpointsVoxels,
                          const StreamingSettings& settings, const WorldView* world) {
  if (world != nullptr) {
    setProductMargin(productMarginVoxels(world->snapshot()));
  }
  if (state_->moveTo(viewpointsVoxels, settings)) {
    state_->aimAt(world != nullptr ? world->desiredTiles(viewpointsVoxels, settings)
                                   : desiredTiles(viewpointsVoxels, settings));
  }
}

void ViewPlanner::setTiles(std::span<const Vec3d> viewpointsVoxels,
                           const StreamingSettings& settings, std::vector<TileKey> desired) {
  state_->moveTo(viewpointsVoxels, settings);
  state_->aimAt(std::move(desired));
}

void ViewPlanner::setProductMargin(int voxels) { state_->setProductMargin(voxels); }

void ViewPlanner::noteReach(const VoxelBox& reach, int promptLod) {
  state_->noteReach(reach, promptLod);
}

void ViewPlanner::noteMissedEdits(const TileKey& key) { state_->noteMissedEdits(key); }

void ViewPlanner::noteRevision() {
  if (const std::optional<VoxelBox>& sight = state_->sight()) {
    state_->noteRevision(withApron(*sight));
  }
}

void ViewPlanner::noteEdit(std::span<const EditBrush> brushes, int promptLod) {
  for (const EditBrush& brush : brushes) {
    state_->noteReach(brushReach(brush), promptLod);
  }
}

void ViewPlanner::noteEditsAfter(std::uint64_t sequence, const WorldView& view, int promptLod) {
  const std::optional<VoxelBox>& sight = state_->sight();
  setProductMargin(productMarginVoxels(view.snapshot()));
  if (view.revisedAt() > sequence) {
    noteRevision();
  } else if (sight) {
    const VoxelBox searched = state_->withProductMargin(withApron(*sight));
    for (const VoxelBox& reach : view.reachesChangedAfter(sequence, searched)) {
      state_->noteReach(reach, promptLod);
    }
  }
  state_->followRefinement(sequence, view);
}

std::size_t ViewPlanner::waitingCount(int lod) const { return state_->display().waitingCount(lod); }

void ViewPlanner::releaseWaiting(int lod) { state_->display().releaseWaiting(lod); }

std::optional<UrgentGroup> ViewPlanner::nextUrgentGroup() { return state_->nextUrgentGroup(); }

std::optional<std::vector<TileKey>> ViewPlanner::nextGroup() { return state_->nextGroup(); }

ViewUpdate ViewPlanner::finishGroup(std::span<const std::uint64_t> hashes) {
  return state_->finishGroup(hashes);
}

bool ViewPlanner::hasWork() const { return state_->hasWork(); }

bool ViewPlanner::isComplete() const { return state_->isComplete(); }

std::vector<HeldTile> ViewPlanner::displayed() const { return state_->displayed(); }

}  // namespace VoxelForgeCore
