// The samples near a brush are copied into a small block, a packet of neighbours at a time, and
// back once the brush is applied. It changes none of the other samples that a packet brings along.
#include "edit/fold.h"

#include <cstring>

namespace VoxelForgeCore::detail {
namespace {

constexpr std::size_t kPacket = 8;

using Starts = std::span<const std::uint32_t>;

template <std::size_t kWidth, typename T>
std::span<std::remove_const_t<T>> gathered(std::span<T> all, Starts starts, Arena& arena) {
  const auto some = arena.array<std::remove_const_t<T>>(all.empty() ? 0 : starts.size() * kWidth);
  for (std::size_t i = 0; i < some.size() / kWidth; ++i) {
    std::memcpy(&some[i * kWidth], &all[starts[i]], kWidth * sizeof(T));
  }
  return some;
}

template <std::size_t kWidth, typename T>
void scatter(std::span<T> some, Starts starts, std::span<T> all) {
  for (std::size_t i = 0; i < some.size() / kWidth; ++i) {
    std::memcpy(&all[starts[i]], &some[i * kWidth], kWidth * sizeof(T));
  }
}

/// Lets `change` work on `kWidth` samples from each start, which are at `points`.
template <std::size_t kWidth, typename Change>
void changeSome(const Block& block, const GeneratedSamples& generated, Starts starts,
                const Points& points, bool withMaterial, Change change) {
  Block some = block.at(points);
  some.density = gathered<kWidth>(block.density, starts, block.arena());
  some.guard = gathered<kWidth>(block.guard, starts, block.arena());
  some.digLimit = gathered<kWidth>(block.digLimit, starts, block.arena());
  some.material = gathered<kWidth>(withMaterial ? block.material : block.material.first(0), starts,
                                   block.arena());
  change(some, GeneratedSamples{gathered<kWidth>(generated.density, starts, block.arena()),
                                gathered<kWidth>(generated.material, starts, block.arena())});
  scatter<kWidth>(some.density, starts, block.density);
  scatter<kWidth>(some.material, starts, block.material);
}

/// The block is in the order of the bins.
void foldInOrder(std::span<const Brush* const> brushes, const PointBins& bins, const Block& block,
                 float baseDensity, const GeneratedSamples& generated) {
  Arena& arena = block.arena();
  // If a brush reaches more than half of the block, copying would cost more than it saves.
  const auto room = arena.array<std::uint32_t>(block.size() / (2 * kPacket));
  for (const Brush* brush : brushes) {
    std::size_t count = 0;
    std::size_t covered = 0;
    const bool fits = bins.forEachRun(brush->changedBox(), [&](std::size_t first, std::size_t end) {
      for (first = greater(first, covered); first < end; covered = first += kPacket) {
        if (count == room.size()) {
          return false;
        }
        room[count++] = static_cast<std::uint32_t>(lesser(first, block.size() - kPacket));
      }
      return true;
    });
    if (!fits) {
      brush->apply(block, baseDensity, generated);
    } else if (count > 0) {
      const Arena::Scope scope(arena);
      const Starts starts = room.first(count);
      const Points& all = block.points;
      const Points near{gathered<kPacket>(all.x, starts, arena),
                        gathered<kPacket>(all.y, starts, arena),
                        gathered<kPacket>(all.z, starts, arena), all.box};
      changeSome<kPacket>(block, brush->isHeal() ? generated : GeneratedSamples(), starts, near,
                          brush->placesMaterial() || brush->spares(),
                          [&](const Block& some, const GeneratedSamples& under) {
                            brush->apply(some, baseDensity, under);
                          });
    }
  }
}

}  // namespace

void foldBrushes(std::span<const Brush* const> brushes, const PointBins& bins, const Block& block,
                 float baseDensity, const GeneratedSamples& generated) {
  const Arena::Scope scope(block.arena());
  const auto fold = [&](const Block& sorted, const GeneratedSamples& under) {
    foldInOrder(brushes, bins, sorted, baseDensity, under);
  };
  if (bins.origins().empty()) {
    fold(block, generated);
  } else {
    changeSome<1>(block, generated, bins.origins(), bins.points(), true, fold);
  }
}

}  // namespace VoxelForgeCore::detail
