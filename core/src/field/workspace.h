// The scratch space of one job, such as a tile or a query.
#pragma once

#include <memory>
#include <vector>

#include "math/arena.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {

/// What one op has gathered: all its features that reach into `window`.
struct Gathered {
  const void* owner;
  BoxQ window;
  std::shared_ptr<const void> features;
};

/// For one thread at a time. Nothing in it can change a result.
class Workspace {
 public:
  /// `prepared` holds features gathered ahead of time, and must outlive the workspace.
  explicit Workspace(bool culling, std::span<const Gathered> prepared = {})
      : culling_(culling), prepared_(prepared) {}

  Arena arena;

  /// False in a reference run, where ops skip nothing and remember nothing.
  bool culling() const { return culling_; }

  /// What `gather(window)` gives for some window that holds `box`. It is remembered under `owner`,
  /// so the blocks of a tile share one gathering, and is valid until `owner` next asks.
  template <typename Gather>
  const auto& gathered(const void* owner, const BoxQ& box, Gather gather) {
    using Features = decltype(gather(box));
    const Gathered* found = culling_ ? find(owner, box) : nullptr;
    if (found == nullptr) {
      const BoxQ window = box.grown(kWindowMarginQ);
      found = &(slotIn(gathered_, owner) = {owner, window,
                                            std::make_shared<const Features>(gather(window))});
    }
    return *static_cast<const Features*>(found->features.get());
  }

  const std::vector<Gathered>& allGathered() const { return gathered_; }

  /// A value that `owner` keeps between blocks. It starts out default-constructed.
  template <typename State>
  State& state(const void* owner) {
    std::shared_ptr<void>& value = slotIn(states_, owner).value;
    if (!value || !culling_) {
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
  std::vector<Gathered> gathered_;
  std::vector<Kept> states_;
};

}  // namespace VoxelForgeCore::detail
