// The scratch space of one job, such as a tile or a query.
#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "field/memo.h"
#include "math/arena.h"
#include "math/lattice.h"

namespace VoxelForgeCore::detail {

/// What one op has gathered: all its features that reach into `window`.
struct Gathered {
  const void* owner;
  BoxQ window;
  std::shared_ptr<const void> features;
};

/// A square lattice of columns, `side` by `side`. The default has none.
struct Footprint {
  std::int32_t xQ = 0;
  std::int32_t yQ = 0;
  std::int32_t stepBits = 0;
  std::int32_t side = 0;

  /// The columns that meshing a tile asks about. A fine tile also asks for slopes, at a voxel past
  /// its apron.
  static Footprint of(const TileKey& key) {
    const Lattice lattice = latticeWithApron(key);
    return {lattice.originQ.x, lattice.originQ.y,
            std::countr_zero(static_cast<std::uint32_t>(lattice.stepQ)),
            lattice.counts.x + apronOf(key)};
  }

  std::int32_t stepQ() const { return 1 << stepBits; }

  /// Which of the lines from `originQ`, which is `xQ` or `yQ`, lies at a coordinate; or -1.
  int lineAt(std::int32_t originQ, std::int32_t coordinateQ) const {
    const std::int32_t line = (coordinateQ - originQ) >> stepBits;
    const std::int32_t between = (coordinateQ - originQ) & (stepQ() - 1);
    return (between | greater(-line, 0) | greater(line + 1 - side, 0)) == 0 ? line : -1;
  }
};

/// For one thread at a time, and one field. Nothing in it can change a result.
class Workspace {
 public:
  /// `prepared` holds features gathered ahead of time, and must outlive the workspace.
  explicit Workspace(bool culling, std::span<const Gathered> prepared = {})
      : culling_(culling), prepared_(prepared) {}

  Arena arena;

  /// False in a reference run, where ops skip nothing and remember nothing.
  bool culling() const { return culling_; }

  /// Lets the job share work with others on its field. The memo must outlive the workspace.
  void share(Memo& memo) { memo_ = &memo; }
  Memo& memo() const { return *memo_; }

  /// Says that the job will ask about most of these columns. At most once, and after `share`.
  void standOn(const Footprint& footprint) { footprint_ = footprint; }
  const Footprint& footprint() const { return footprint_; }

  /// What `gather(window)` gives for some window that holds `box`; it must depend on the field
  /// alone. It is remembered under `owner`, so the blocks of a tile and the tiles around it share
  /// one gathering, and is valid until `owner` next asks.
  template <typename Gather>
  const auto& gathered(const void* owner, const BoxQ& box, Gather gather) {
    using Features = decltype(gather(box));
    const Gathered* found = culling_ ? find(owner, box) : nullptr;
    if (found == nullptr) {
      Gathered entry{owner, sharedWindowAt(box.centre())};
      if (culling_ && memo_ != nullptr && entry.window.contains(box)) {
        const Vec3i& cornerQ = entry.window.low;
        entry.features = memo_->recall({owner, {cornerQ.x, cornerQ.y, cornerQ.z, 0}},
                                       [&] { return gather(entry.window); });
      } else {
        entry.window = box.grown(kWindowMarginQ);
        entry.features = std::make_shared<const Features>(gather(entry.window));
      }
      found = &(slotIn(gathered_, owner) = std::move(entry));
    }
    return *static_cast<const Features*>(found->features.get());
  }

  const std::vector<Gathered>& allGathered() const { return gathered_; }

  /// A value that `owner` keeps between blocks. It starts out default-constructed.
  template <typename State>
  State& state(const void* owner) {
    std::shared_ptr<void>& value = slotIn(states_, owner).value;
    if (!value) {
      value = std::make_shared<State>();
    }
    return *static_cast<State*>(value.get());
  }

 private:
  static constexpr std::int32_t kWindowMarginQ = 8 * kVoxelQ;

  struct Kept {
    const void* owner;
    std::shared_ptr<void> value;
  };

  /// Holds the level-1 tile at a position, with room for a preset's warp.
  static BoxQ sharedWindowAt(const Vec3i& positionQ) {
    constexpr std::int32_t kSideQ = 2 * kTileCells * kVoxelQ;
    const Vec3i low{positionQ.x & -kSideQ, positionQ.y & -kSideQ, positionQ.z & -kSideQ};
    return BoxQ{low, low + Vec3i{kSideQ, kSideQ, kSideQ}}.grown(2 * kWindowMarginQ);
  }

  template <typename Slot>
  static Slot& slotIn(std::vector<Slot>& slots, const void* owner) {
    const auto slot = std::ranges::find(slots, owner, &Slot::owner);
    return slot != slots.end() ? *slot : slots.emplace_back(Slot{owner});
  }

  const Gathered* find(const void* owner, const BoxQ& box) const {
    for (const std::span<const Gathered> list : {std::span<const Gathered>(gathered_), prepared_}) {
      for (const Gathered& entry : list) {
        if (entry.owner == owner && entry.window.contains(box)) {
          return &entry;
        }
      }
    }
    return nullptr;
  }

  bool culling_;
  std::span<const Gathered> prepared_;
  Memo* memo_ = nullptr;
  Footprint footprint_;
  std::vector<Gathered> gathered_;
  std::vector<Kept> states_;
};

}  // namespace VoxelForgeCore::detail
