// What a display holds now, and the groups that are on their way to it.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/internal/view_planner.h"
#include "view/view_planner_tree.h"

namespace VoxelForgeCore::detail {

class GroupLine {
 public:
  struct Group {
    /// A check shows nothing: it only learns which held tiles are stale.
    bool isCheck{};
    std::vector<TileSeams> meshed;
    std::map<TileKey, SeamMask> newSeams;
    /// The parts that do not depend on hashes.
    ViewUpdate update;
    int overtakenCount{};
    /// It cannot be overtaken: it is urgent, or an edit has reached it since it was planned.
    bool keepsPlace{};
  };

  explicit GroupLine(std::span<const HeldTile> held);

  bool empty() const { return groups_.empty(); }
  void append(Group group);
  /// The box around the valid tiles of the display and of every group, if there are any.
  const std::optional<VoxelBox>& bounds();
  /// Takes the reach of an edit, with the apron.
  void noteEdit(const VoxelBox& reach);
  /// Moves the last group, which must add and remove nothing, as far ahead as it may go. Gives its
  /// new place.
  std::size_t hurryLast();
  Group takeFirst();

  /// Changes the display by a group that was taken, given the hashes of its tiles.
  ViewUpdate show(Group group, std::span<const std::uint64_t> hashes);
  std::optional<std::uint64_t> hashOf(const TileKey& key) const;
  /// Sorted.
  std::vector<HeldTile> displayed() const;

 private:
  TileMap<std::uint64_t> hashes_;
  std::deque<Group> groups_;
  std::optional<VoxelBox> bounds_;
  /// Whether `bounds_` was never measured, or a tile at its edge has gone since it was.
  bool areBoundsStale_ = true;
};

}  // namespace VoxelForgeCore::detail
