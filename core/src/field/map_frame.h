// Where a map lies in the world.
#pragma once

#include "asset/map_pages.h"
#include "math/range.h"

namespace VoxelForgeCore::detail {

/// The corners are the centres of the corner pixels, and the top row lies at the greater y.
class MapFrame {
 public:
  /// A place between two pixels along one axis.
  struct Between {
    /// The first of the two.
    int pixel;
    /// From 0 at that one to 1 at the next.
    float share;
  };

  MapFrame(const VoxelBox& corners, const Map& map)
      : box_{toQ(corners.low), toQ(corners.high)},
        lastColumn_(map.width - 1),
        lastRow_(map.height - 1),
        columnsPerQ_(static_cast<double>(lastColumn_) / box_.size().x),
        rowsPerQ_(static_cast<double>(lastRow_) / box_.size().y) {}

  // A position outside the map is moved to its edge.
  Between column(std::int32_t xQ) const {
    return between((xQ - box_.low.x) * columnsPerQ_, lastColumn_);
  }
  Between row(std::int32_t yQ) const { return between((box_.high.y - yQ) * rowsPerQ_, lastRow_); }

  float voxelsPerPixel() const { return static_cast<float>(kVoxelsPerQ / columnsPerQ_); }
  BoxQ reach(double distance) const { return atEveryHeight(box_.grown(toQ(distance + 1))); }

  /// How far a column lies outside the map. It is 0 on it.
  float outside(std::int32_t xQ, std::int32_t yQ) const { return gapTo(BoxQ::at({xQ, yQ, 0})); }
  Range outside(const BoxQ& box) const {
    // The furthest column of a box is at one of its corners.
    return {gapTo(box), gapTo({box.high, box.low})};
  }

 private:
  static Between between(double pixels, int last) {
    const double inside = clampTo(pixels, 0, last);
    const int pixel = lesser(static_cast<int>(inside), last - 1);
    return {pixel, static_cast<float>(inside - pixel)};
  }

  float gapTo(const BoxQ& box) const {
    const auto along = [&](int axis) {
      return greater(greater(offsetVoxels(box_.low[axis], box.high[axis]),
                             offsetVoxels(box.low[axis], box_.high[axis])),
                     0);
    };
    return root(squared(along(0)) + squared(along(1)));
  }

  BoxQ box_;
  int lastColumn_;
  int lastRow_;
  double columnsPerQ_;
  double rowsPerQ_;
};

}  // namespace VoxelForgeCore::detail
