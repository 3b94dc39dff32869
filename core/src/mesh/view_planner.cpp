// The planner works on the display as it will be once every group handed out is finished, so groups
// and edits can overlap freely; only hashes wait for `finishGroup`.
//
// Two neighbours fit if they saw the same field on their shared face. Each tile records the faces
// that edits have reached since it was meshed, and a group takes in every neighbour across a face
// that is stale on both sides. All faces of a new tile count as stale.
#include "VoxelForgeCore/view_planner.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "mesh/view_planner_steps.h"
#include "mesh/view_planner_tree.h"

namespace VoxelForgeCore {
namespace {

using detail::TileRank;
using detail::TreeStep;

/// Bit 2 * axis is a tile's low face, and the next bit its high one.
using FaceMask = std::uint8_t;
constexpr FaceMask kAllFaces = 0x3f;

/// However many edits arrive nearby, the view still grows after this many groups.
constexpr int kMaxRemeshesInARow = 8;

/// The faces that a box in the tile's reach comes near. The margin is the tile's apron, so that the
/// normals on both sides of a face change together as well.
FaceMask facesNear(const TileKey& key, const VoxelBox& box) {
  const VoxelBox tile = detail::tileBox(key);
  const double apron = tile.low.x - tileReach(key).low.x;
  FaceMask faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    faces |= (box.low[axis] <= tile.low[axis] + apron ? 1 : 0) << (2 * axis);
    faces |= (box.high[axis] >= tile.high[axis] - apron ? 2 : 0) << (2 * axis);
  }
  return faces;
}

/// The face of `key` that a touching tile lies against; none if they share only an edge or corner.
FaceMask faceToward(const TileKey& key, const TileKey& other) {
  const VoxelBox own = detail::tileBox(key);
  const VoxelBox beyond = detail::tileBox(other);
  unsigned faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    faces |= (beyond.high[axis] == own.low[axis] ? 1U : 0U) << (2 * axis);
    faces |= (beyond.low[axis] == own.high[axis] ? 2U : 0U) << (2 * axis);
  }
  return (faces & (faces - 1)) == 0 ? faces : 0;
}

const TileKey& keyOf(const TileRank& rank) { return std::get<TileKey>(rank); }

}  // namespace

class ViewPlanner::State {
 public:
  explicit State(std::span<const HeldTile> held) {
    for (const HeldTile& tile : held) {
      hashes_.try_emplace(tile.key, tile.hash);
    }
    for (const HeldTile& tile : displayed()) {  // Finest first.
      const TileKey& key = tile.key;
      const auto conflicts = [&](const TileKey& finer) {
        return finer.lod < key.lod - 1 || detail::isWithin(finer, key);
      };
      if (!isValidTile(key) || std::ranges::any_of(shown_.touching(key), conflicts)) {
        rejected_.push_back(key);
      } else {
        shown_.insert(key);
        tiles_[key].trust = Trust::unchecked;
      }
    }
    // The display draws its seams against everything that it holds.
    for (auto& [key, tile] : tiles_) {
      tile.seams = seamMask(key, [&](const TileKey& other) { return hashes_.contains(other); });
    }
  }

  void setView(std::span<const Vec3d> viewpoints, const StreamingSettings& settings) {
    std::vector<Vec3i> centres;
    for (const Vec3d& viewpoint : viewpoints) {
      centres.push_back(tileAt(viewpoint, 0).coordinate);
    }
    if (settings_ == settings && centres_ == centres) {
      return;
    }
    settings_ = settings;
    centres_ = std::move(centres);

    const std::vector<TileKey> desired = desiredTiles(viewpoints, settings);
    desiredCount_ = desired.size();
    desired_ = {};
    missing_.clear();
    for (const TileKey& key : desired) {
      desired_.insert(key);
      if (!tiles_.contains(key)) {
        missing_.insert(rank(key));
      }
    }
    outOfView_.clear();
    stale_.clear();
    for (const auto& [key, tile] : tiles_) {
      if (!detail::isInView(key, desired_)) {
        outOfView_.insert(key);
      }
      if (tile.isStale || tile.trust == Trust::unchecked) {
        stale_.insert(rank(key));
      }
    }
  }

  void noteEdit(std::span<const EditBrush> brushes) {
    for (const EditBrush& brush : brushes) {
      const VoxelBox reach = brushReach(brush);
      for (const TileKey& key : shown_.meeting(reach, tileReach)) {
        if (affectsTile({&brush, 1}, key)) {
          markStale(key, facesNear(key, reach));
        }
      }
    }
  }

  std::optional<std::vector<TileKey>> nextGroup() {
    if (!settings_) {
      return std::nullopt;
    }
    if (!rejected_.empty() || !outOfView_.empty()) {
      return planRemoval();
    }
    const bool hasTurn = !stale_.empty() && remeshesInARow_ < kMaxRemeshesInARow;
    if (!missing_.empty() && !(hasTurn && *stale_.begin() < *missing_.begin())) {
      remeshesInARow_ = 0;
      return plan(detail::stepToward(nextGoal(), shown_, desired_), {});
    }
    if (stale_.empty()) {
      return std::nullopt;
    }
    remeshesInARow_ = std::min(remeshesInARow_ + 1, kMaxRemeshesInARow);
    const TileKey key = keyOf(*stale_.begin());
    return tiles_.at(key).trust == Trust::known ? plan({}, {key}) : planCheck({key});
  }

  ViewUpdate finishGroup(std::span<const std::uint64_t> hashes) {
    Group group = std::move(unfinished_.front());
    unfinished_.pop_front();
    if (group.isCheck) {
      finishCheck(group.meshed, hashes);
      return {};
    }
    ViewUpdate& update = group.update;
    for (const TileKey& key : update.removed) {
      hashes_.erase(key);
    }
    for (std::size_t index = 0; index < group.meshed.size(); ++index) {
      const auto& [key, seams] = group.meshed[index];
      const auto [held, isNew] = hashes_.try_emplace(key);
      if (isNew || held->second != hashes[index]) {
        held->second = hashes[index];
        update.tiles.push_back({key, hashes[index], seams, index});
        group.newSeams.erase(key);
      }
    }
    for (const auto& [key, seams] : group.newSeams) {
      update.seams.push_back({key, seams});
    }
    return std::move(update);
  }

  bool isComplete() const {
    return settings_ && rejected_.empty() && outOfView_.empty() && missing_.empty() &&
           stale_.empty() && unfinished_.empty();
  }

  std::vector<HeldTile> displayed() const {
    std::vector<HeldTile> tiles;
    for (const auto& [key, hash] : hashes_) {
      tiles.push_back({key, hash});
    }
    std::ranges::sort(tiles, {}, &HeldTile::key);
    return tiles;
  }

 private:
  /// Nothing is known about the faces of a held tile until its hash has been checked.
  enum class Trust : std::uint8_t { known, unchecked, beingChecked };

  struct Tile {
    Trust trust = Trust::known;
    bool isStale{};
    FaceMask staleFaces{};
    SeamMask seams{};
  };

  struct Group {
    /// A check shows nothing: it only learns which held tiles are stale.
    bool isCheck{};
    std::vector<TileSeams> meshed;
    std::map<TileKey, SeamMask> newSeams;
    /// The parts that do not depend on hashes.
    ViewUpdate update;
  };

  TileRank rank(const TileKey& key) const { return detail::rankTile(key, centres_); }

  void markStale(const TileKey& key, FaceMask faces) {
    Tile& tile = tiles_.at(key);
    tile.staleFaces |= faces;
    if (!std::exchange(tile.isStale, true)) {
      stale_.insert(rank(key));
    }
  }

  void markFresh(const TileKey& key, Trust trust) {
    Tile& tile = tiles_.at(key);
    tile = {.trust = trust, .seams = tile.seams};
    stale_.erase(rank(key));
  }

  /// The nearest missing tile, unless a fast camera has left so many fine tiles behind that merging
  /// them can wait no longer.
  TileKey nextGoal() const {
    if (tiles_.size() > 2 * desiredCount_) {
      for (auto goal = missing_.rbegin(); goal != missing_.rend(); ++goal) {
        if (shown_.hasTilesInside(keyOf(*goal))) {
          return keyOf(*goal);
        }
      }
    }
    return keyOf(*missing_.begin());
  }

  std::vector<TileKey> planRemoval() {
    Group group;
    apply({.removed = std::exchange(outOfView_, {})}, group);
    for (const TileKey& key : std::exchange(rejected_, {})) {
      group.update.removed.push_back(key);
      if (isValidTile(key)) {
        refreshSeams(key, group);
      }
    }
    return handOut(std::move(group), {});
  }

  /// Plans a step, or the remeshing of some tiles, with the stale tiles that must change with it.
  std::optional<std::vector<TileKey>> plan(const TreeStep& step, std::set<TileKey> remeshed) {
    std::set<TileKey> unknown;
    std::vector<TileKey> open(step.added.begin(), step.added.end());
    open.insert(open.end(), remeshed.begin(), remeshed.end());
    while (!open.empty()) {
      const TileKey key = open.back();
      open.pop_back();
      const FaceMask faces = step.added.contains(key) ? kAllFaces : tiles_.at(key).staleFaces;
      for (const TileKey& other : shown_.touching(key)) {
        if ((faces & faceToward(key, other)) == 0 || step.removed.contains(other)) {
          continue;
        }
        const Tile& tile = tiles_.at(other);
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
      markFresh(key, Trust::known);
      group.update.affectedByLod.resize(key.lod + 1);
      group.update.affectedByLod.back().push_back(key);
    }
    remeshed.insert(step.added.begin(), step.added.end());
    return handOut(std::move(group), remeshed);
  }

  std::optional<std::vector<TileKey>> planCheck(std::set<TileKey> keys) {
    std::erase_if(keys,
                  [&](const TileKey& key) { return tiles_.at(key).trust != Trust::unchecked; });
    if (keys.empty()) {
      return std::nullopt;
    }
    for (const TileKey& key : keys) {
      markFresh(key, Trust::beingChecked);
    }
    return handOut({.isCheck = true}, keys);
  }

  void finishCheck(std::span<const TileSeams> checked, std::span<const std::uint64_t> hashes) {
    for (std::size_t index = 0; index < checked.size(); ++index) {
      const TileKey& key = checked[index].key;
      const auto tile = tiles_.find(key);
      if (tile != tiles_.end() && tile->second.trust == Trust::beingChecked) {
        tile->second.trust = Trust::known;
        if (hashes_.at(key) != hashes[index]) {
          markStale(key, kAllFaces);
        }
      }
    }
  }

  void apply(const TreeStep& step, Group& group) {
    for (const TileKey& key : step.removed) {
      shown_.erase(key);
      tiles_.erase(key);
      stale_.erase(rank(key));
      group.update.removed.push_back(key);
    }
    for (const TileKey& key : step.added) {
      shown_.insert(key);
      tiles_[key] = {};
      missing_.erase(rank(key));
    }
    for (const std::set<TileKey>* changed : {&step.removed, &step.added}) {
      for (const TileKey& key : *changed) {
        refreshSeams(key, group);
      }
    }
  }

  /// Updates the masks that may depend on whether `changed` is shown: its own, and those of the
  /// tiles one level finer.
  void refreshSeams(const TileKey& changed, Group& group) {
    for (const TileKey& key : shown_.touching(changed)) {
      if (key == changed || key.lod == changed.lod - 1) {
        const SeamMask seams =
            seamMask(key, [&](const TileKey& other) { return tiles_.contains(other); });
        if (std::exchange(tiles_.at(key).seams, seams) != seams) {
          group.newSeams[key] = seams;
        }
      }
    }
  }

  std::vector<TileKey> handOut(Group group, const std::set<TileKey>& keys) {
    for (const TileKey& key : keys) {
      group.meshed.push_back({key, tiles_.at(key).seams});
    }
    unfinished_.push_back(std::move(group));
    return {keys.begin(), keys.end()};
  }

  // What is wanted.
  std::optional<StreamingSettings> settings_;
  std::vector<Vec3i> centres_;
  detail::TileTree desired_;
  std::size_t desiredCount_{};

  // The display after the unfinished groups.
  detail::TileTree shown_;
  detail::TileMap<Tile> tiles_;

  // The work that is not yet handed out.
  std::vector<TileKey> rejected_;
  std::set<TileKey> outOfView_;
  std::set<TileRank> missing_;
  std::set<TileRank> stale_;
  int remeshesInARow_{};

  // The display now, and the groups on their way to it.
  detail::TileMap<std::uint64_t> hashes_;
  std::deque<Group> unfinished_;
};

ViewPlanner::ViewPlanner(std::span<const HeldTile> held) : state_(std::make_unique<State>(held)) {}
ViewPlanner::ViewPlanner(ViewPlanner&&) noexcept = default;
ViewPlanner& ViewPlanner::operator=(ViewPlanner&&) noexcept = default;
ViewPlanner::~ViewPlanner() = default;

void ViewPlanner::setView(std::span<const Vec3d> viewpointsVoxels,
                          const StreamingSettings& settings) {
  state_->setView(viewpointsVoxels, settings);
}

void ViewPlanner::noteEdit(std::span<const EditBrush> brushes) { state_->noteEdit(brushes); }

std::optional<std::vector<TileKey>> ViewPlanner::nextGroup() { return state_->nextGroup(); }

ViewUpdate ViewPlanner::finishGroup(std::span<const std::uint64_t> hashes) {
  return state_->finishGroup(hashes);
}

bool ViewPlanner::isComplete() const { return state_->isComplete(); }

std::vector<HeldTile> ViewPlanner::displayed() const { return state_->displayed(); }

}  // namespace VoxelForgeCore
