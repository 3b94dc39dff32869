// The second family of ops. A height op shapes the ground of a heightfield, once for each column;
// it is given no z, so nothing that it computes can depend on one.
#pragma once

#include <memory>
#include <vector>

#include "field/column_cache.h"
#include "field/op.h"

namespace VoxelForgeCore::detail {

/// Borrows its arrays from the workspace's arena.
struct Columns {
  /// Starts at height 0, with full relief. The points' z is never read.
  Columns(const Points& positions, bool rawOnly, Workspace& scratch)
      : points(positions),
        raw(rawOnly),
        workspace(scratch),
        height(arena().filled(size(), 0.0f)),
        relief(arena().filled(size(), 1.0f)) {}

  Points points;
  /// Skips the ops that sample neighbouring columns. Those ops ask for such raw heights.
  bool raw;
  Workspace& workspace;
  /// In voxels above the stratum's bottom.
  std::span<float> height;
  /// From 0 on plains to 1 in mountains.
  std::span<float> relief;

  std::size_t size() const { return points.size(); }
  Arena& arena() const { return workspace.arena; }
};

struct HeightBounds {
  Range height;
  Range relief = Range::of(1);
};

/// The contract is that of Op. A bound must hold whether or not the columns are `raw`.
class HeightOp {
 public:
  virtual ~HeightOp() = default;
  virtual void evaluate(Columns& columns) const = 0;
  virtual void bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const = 0;
  virtual BoxQ reach() const { return kEverywhere; }
};

class HeightList final : public HeightOp {
 public:
  /// Leaves `context.heightProducers` as it found them.
  HeightList(std::span<const OpSpec> specs, OpContext& context);

  void evaluate(Columns& columns) const override;
  void bound(const BoxQ& box, HeightBounds& bounds, Workspace& workspace) const override;

 private:
  std::vector<std::unique_ptr<const HeightOp>> ops_;
};

/// The ground of a heightfield.
class Surface {
 public:
  Surface(const OpSpec& heightfield, OpContext& context)
      : baseQ_(toQ(context.extent.bottom)), ops_(heightfield.ops, context) {}

  /// What heights are measured from.
  std::int32_t baseQ() const { return baseQ_; }
  std::span<float> heights(const Points& columns, Workspace& workspace) const;
  std::span<float> rawHeights(const Points& columns, Workspace& workspace) const;
  /// Holds the heights in the columns of the box that `bounds` must hold for.
  Range bound(const BoxQ& box, const Bounds& bounds, Workspace& workspace) const;

 private:
  std::span<float> evaluate(const Points& columns, bool raw, Workspace& workspace) const;
  CachedColumns cached(Workspace& workspace) const;

  std::int32_t baseQ_;
  HeightList ops_;
};

}  // namespace VoxelForgeCore::detail
