// Occlusion culling in time. Most brushes clamp a sample's density between a floor and a ceiling,
// and clamps compose into one clamp. So brushes are taken from the newest back, and a sample is
// settled as soon as its floor meets its ceiling: no older brush can show through.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "edit/brush.h"
#include "edit/point_bins.h"
#include "math/runs.h"

namespace VoxelForgeCore::detail {

/// How much of a density is wanted.
enum class Precision : std::uint8_t { none, sign, density };

/// Gives a block the bits that applying the same brushes in order would. It borrows the block, and
/// arrays from its arena.
class BackwardFold {
 public:
  /// The block holds the samples from before all the brushes, and the bins its points. Materials
  /// are folded if it has them.
  BackwardFold(const Block& block, const PointBins& bins, Precision precision, float baseDensity);

  /// The samples that an older brush could still change. Call it only while there are any.
  const PointBins& unsettled() const { return bins_; }

  /// Takes brushes that came just before all those so far, in order. They must include each one
  /// that reaches an unsettled sample. `generated` is of those samples, with their materials.
  void addOlder(std::span<const Brush* const> brushes, const GeneratedSamples& generated);
  /// Writes the samples that are settled to the block. Returns whether any others are left.
  bool narrow();

  /// Writes the remaining samples, except those in which a brush that is not a clamp still shows.
  /// It leaves those as they were and returns their indices. They need only the brushes added here,
  /// applied in order.
  std::vector<std::uint32_t> finish() &&;

 private:
  /// One element for each unsettled sample, in the order of the bins.
  struct State {
    State picked(std::span<const std::uint32_t> indices, Arena& arena) const;

    /// The sample's index in the block.
    std::span<std::uint32_t> index;
    std::span<float> floor;
    std::span<float> ceiling;
    /// What is known of the material: see the constants in the source.
    std::span<std::int32_t> material;
    std::span<std::int32_t> needsForwardFold;
  };

  bool isSettled(std::size_t sample) const;
  void write(std::size_t sample);

  /// How far inside a hard brush's reach each sample must lie for the brush to tighten its clamp.
  std::span<const std::int32_t> marginsQ() const;
  void addClamp(const Brush& brush, Runs runs, const GeneratedSamples& generated);
  void addOther(const Brush& brush, Runs runs);

  const Block& block_;
  float baseDensity_;
  Precision precision_;
  PointBins bins_;
  State state_;
  /// The block's limits for the unsettled samples, while brushes are added.
  std::span<const float> guard_;
  std::span<const float> digLimit_;
  /// True while only materials are wanted, and no brush so far places one.
  bool isIdle_;
  /// Whether a material may be unsettled.
  bool foldsMaterials_;
  std::vector<std::uint32_t> leftOver_;
};

}  // namespace VoxelForgeCore::detail
