// The generated terrain: every stratum's ops, compiled.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "field/op.h"

namespace VoxelForgeCore::detail {

/// Immutable but for its memo, and shared by every thread.
class Field {
 public:
  /// A band of heights that one op list fills: the sky, a stratum with its gap, or the rock below.
  struct Layer {
    /// A place on the floor of a stratum's open space, near (x, y).
    Vec3d anchorNear(double x, double y) const;

    /// It holds the heights from here up to the layer before.
    std::int32_t bottomQ;
    OpContext context;
    OpList ops;
  };

  /// The layers run from the top down: the sky, each stratum, and the bedrock.
  Field(std::vector<Layer> layers, float baseDensity, const Palette& palette);

  /// Gives the wanted ones of `density`, `material` and `guard`, with density saturated. The
  /// points may lie anywhere.
  Block evaluate(const Points& points, Channels wanted, Workspace& workspace) const;

  /// The same, but with `kGuard` the block's `digLimit` is the most that a brush may raise each
  /// density to. It is negative exactly in the rock whose material is undiggable, and follows the
  /// ops' guard so that such rock has smooth walls. Brushes of version 1 go by `guard` instead,
  /// which misses the stone that no op has painted.
  Block evaluateForBrushes(const Points& points, Channels wanted, Workspace& workspace) const;

  /// Holds the density at every position in the box, or only in the columns `columnStepQ` apart.
  Range bound(const BoxQ& box, Workspace& workspace, std::int32_t columnStepQ = 0) const;

  /// For the workspaces of its jobs to share.
  Memo& memo() const { return *memo_; }

  float baseDensity() const { return baseDensity_; }
  bool hasUndiggableRock() const { return isUndiggable_.any(); }
  const Layer& stratum(std::size_t index) const { return layers_[index + 1]; }

 private:
  /// Enough for a whole view.
  static constexpr std::size_t kMemoBytes = std::size_t{12} << 20;

  const Layer& layerAt(std::int32_t zQ) const;
  Block evaluateInHalves(const Points& points, int axis, std::int32_t limitQ, Channels wanted,
                         Workspace& workspace) const;

  float baseDensity_;
  /// By material.
  std::bitset<256> isUndiggable_;
  /// From the top down.
  std::vector<Layer> layers_;
  std::unique_ptr<Memo> memo_ = std::make_unique<Memo>(kMemoBytes);
};

}  // namespace VoxelForgeCore::detail
