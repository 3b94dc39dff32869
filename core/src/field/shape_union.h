// Shapes blended into one distance.
#pragma once

#include <span>
#include <vector>

#include "field/block.h"
#include "math/shape.h"

namespace VoxelForgeCore::detail {

/// The smooth union of shapes, in the order added.
class ShapeUnion {
 public:
  /// Keeps only the shapes that can bring the distance below `limit` somewhere in `window`.
  ShapeUnion(const BoxQ& window, float limit, float blend)
      : window_(window), limit_(limit), blend_(blend) {}

  void add(const Shape& shape) {
    if (const BoxQ reach = shape.reach(limit_ + blend_); reach.meets(window_)) {
      reach_ = members_.empty() ? reach : reach_.joined(reach);
      members_.push_back({reach, shape});
    }
  }

  bool empty() const { return members_.empty(); }
  std::size_t heapBytes() const { return heapBytesOf(members_); }
  /// False only if the distance is the limit throughout the box.
  bool mayReach(const BoxQ& box) const { return !empty() && reach_.meets(box); }

  /// Joins the shapes into distances that are at most the limit.
  void joinInto(std::span<float> distances, const Block& block) const;
  /// The union's distances, cut off at the limit; it may be empty if no shape comes within it.
  std::span<float> distances(const Block& block) const;

  Range bound(const BoxQ& box, Range before) const;
  Range bound(const BoxQ& box) const { return bound(box, Range::of(limit_)); }

 private:
  struct Member {
    /// Outside it the shape changes no bit.
    BoxQ reach;
    Shape shape;
  };

  /// Calls `distances()` for the array, once a shape proves to need it.
  template <typename Distances>
  void join(const Block& block, Distances distances) const;

  BoxQ window_;
  float limit_;
  float blend_;
  std::vector<Member> members_;
  /// Holds the reach of every member.
  BoxQ reach_;
};

/// Begins a distance source's work on a block or a box. `afresh` is from OpContext::openDistance.
void beginDistance(bool afresh, Block& block);
void beginDistance(bool afresh, Bounds& bounds);

}  // namespace VoxelForgeCore::detail
