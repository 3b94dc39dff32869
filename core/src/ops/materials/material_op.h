// The common part of the ops that assign a material.
#pragma once

#include "field/paint.h"
#include "math/noise.h"

namespace VoxelForgeCore::detail {

/// Paints where its subclass says, within a band of heights and a depth of the surface.
class MaterialOp : public Op {
 public:
  Channels writes() const final { return Paint::kWrites; }
  void evaluate(Block& block) const final;
  void bound(const BoxQ&, Bounds&, Workspace&) const final {}

  /// `material`, the op's own parameters, then the limits that all share.
  static std::vector<Parameter> parameters(int material, double depth,
                                           std::initializer_list<Parameter> own);

 protected:
  MaterialOp(const OpSpec& spec, const OpContext& context);

  /// About the voxels from each sample to the edge of the painted part, negative inside it.
  /// `heights` are above the stratum's bottom, and wavy if the op says that it reads them.
  virtual std::span<float> coverAt(const Block& block, std::span<const float> heights) const = 0;
  virtual bool readsHeights() const { return false; }
  /// False only if the cover is at least kPaintReach throughout the box.
  virtual bool mayCover(const BoxQ& /*box*/, Workspace& /*workspace*/) const { return true; }

  /// Differs between ops of one type that paint different materials.
  std::uint64_t seed() const { return seed_; }

 private:
  /// The noise in each of the block's columns, which all of a stratum's material ops share.
  std::span<float> wavesOf(const Block& block) const;

  std::uint64_t seed_;
  Paint paint_;
  std::int32_t baseQ_;
  /// Open-ended at the stratum's own bottom and top.
  Range heights_;
  float depth_;
  float waviness_;
  Noise waves_;
};

}  // namespace VoxelForgeCore::detail
