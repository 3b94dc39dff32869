// Ops that each act in one place, of which a list may hold thousands.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "field/op_spec.h"
#include "field/workspace.h"
#include "math/box_tree.h"

namespace VoxelForgeCore::detail {

/// The first spec, or all the placed ones at the front. There must be one.
std::span<const OpSpec> firstRunOf(std::span<const OpSpec> specs);

/// Placed ops that follow each other in a list, and an index of their reaches. `Base` is Op or
/// HeightOp.
template <typename Base>
class PlacedOps {
 public:
  explicit PlacedOps(std::vector<std::unique_ptr<const Base>> ops) : ops_(std::move(ops)) {
    std::vector<BoxQ> reaches;
    for (const auto& op : ops_) {
      reaches.push_back(op->reach());
    }
    tree_ = BoxTree(reaches);
  }

  const std::vector<std::unique_ptr<const Base>>& all() const { return ops_; }

  /// Visits those that reach the box, in the list's order. A reference run visits every one.
  template <typename Visit>
  void forEachIn(const BoxQ& box, const Workspace& workspace, Visit visit) const {
    for (const std::uint32_t index : tree_.meeting(workspace.culling() ? box : kEverywhere)) {
      visit(*ops_[index]);
    }
  }

 private:
  std::vector<std::unique_ptr<const Base>> ops_;
  BoxTree tree_;
};

}  // namespace VoxelForgeCore::detail
