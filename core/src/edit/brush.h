// A brush in the form that is applied.
#pragma once

#include "VoxelForgeCore/edit.h"
#include "math/shape.h"

namespace VoxelForgeCore::detail {

class Brush {
 public:
  /// The brush must be quantised.
  explicit Brush(const EditBrush& brush);

  /// Outside this box the brush changes no bit.
  const BoxQ& reach() const { return reach_; }

  /// Takes and leaves saturated densities.
  void apply(const Points& points, std::span<float> densities, float baseDensity,
             Arena& arena) const;
  Range bound(const BoxQ& box, const Range& density, float baseDensity) const;

 private:
  template <EditBrush::Operation kOperation, typename T>
  T applied(const T& density, const T& distance, float baseDensity) const;
  template <typename Use>
  auto withOperation(Use use) const;

  Shape shape_;
  EditBrush::Operation operation_;
  float strength_;
  float falloff_;
  /// The distance at which an offset's weight has fallen to nothing.
  float fadedAt_;
  BoxQ reach_;
};

}  // namespace VoxelForgeCore::detail
