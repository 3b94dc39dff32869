// Reads the composed field: the generated terrain with its edits folded in.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "edit/backward_fold.h"
#include "field/field.h"
#include "history/history_reader.h"
#include "sample/region.h"
#include "sample/window.h"

namespace VoxelForgeCore::detail {

/// Serves one job on one thread. It borrows the field, the history, the extra brushes and the page
/// from a WorldView.
class Sampler {
 public:
  /// `fingerprint` is the field's, and tells its bakes from those of the history's other fields.
  Sampler(const Field& field, const EditHistory& edits, std::uint64_t sequence,
          std::span<const Brush> extraBrushes, Workspace workspace,
          const PackedPage* page = nullptr, std::uint64_t fingerprint = 0);

  Arena& arena() { return workspace_.arena; }
  const Field& field() const { return field_; }
  std::uint64_t fingerprint() const { return fingerprint_; }
  const EditHistory& edits() const { return edits_; }
  std::uint64_t sequence() const { return sequence_; }
  std::span<const Brush> extraBrushes() const { return extraBrushes_; }
  bool culling() const { return workspace_.culling(); }
  /// How many brushes its searches have listed so far, which measures what edits cost the job.
  std::size_t listedCount() const { return listedCount_; }

  /// Says that the job is to sample this whole tile. At most once.
  void standOn(const TileKey& key);

  /// Says where most of the job's samples lie, so that their brushes are found sooner.
  void focusOn(const BoxQ& box);

  /// The lattice's points, x fastest. In a reference run they are not marked as a grid.
  Points pointsOf(const Lattice& lattice);

  /// The block's arrays last until the caller's Arena::Scope ends. With `kGuard`, it is ready for
  /// more brushes. `precision` is that of its densities, if they are wanted.
  Block sample(const Points& points, Channels wanted, Precision precision = Precision::density);

  /// Whether the brushes that reach the box weigh `brushCount` or more, so that `sampleBaked` pays.
  bool isCrowded(const BoxQ& box, std::size_t brushCount) const;
  /// What `sample` gives, with every channel but the distance, for a lattice that will be asked for
  /// again after more edits.
  Block sampleBaked(const Lattice& lattice);

  /// Shows `visit` blocks that hold each sample of a lattice once, ready for more brushes and with
  /// their materials. Where edits are crowded they are baked, and reach past the lattice. Its step
  /// is a power of two.
  void visitBlocks(const Lattice& lattice, const std::function<void(const Block&)>& visit);

  /// What these brushes need beside a block that is edited already: nothing, unless one is a heal.
  GeneratedSamples generatedFor(std::span<const Brush* const> brushes, const Block& block);

  /// From one bound over the box, or over only its columns `columnStepQ` apart.
  BoxClassification classify(const BoxQ& box, std::int32_t columnStepQ = 0);
  /// Tries harder, by halving the lattice wherever a bound settles nothing.
  BoxClassification classify(const Lattice& lattice);

 private:
  /// In the order of the log, active or not.
  using Found = std::vector<const IndexedBrush*>;

  Block generated(const Points& points, Channels wanted);

  // All that reads the history's brushes.
  /// As `EventReader::find`.
  template <typename Region>
  Found findBrushes(const Region& region, const BoxQ& box, const Window& window,
                    std::size_t most) const {
    const std::uint64_t after = greater(window.after, healedBox_.contains(box) ? healedUpTo_ : 0);
    Found found = brushes_.find(region, box, after, window.last, most);
    listedCount_ += found.size();
    return found;
  }
  std::vector<const Brush*> activeAmong(std::span<const IndexedBrush* const> found) const;

  /// Removes the newest part of a window, and returns its brushes. There are fewer than `most`,
  /// unless a single entry has more, and there are none only if the window has none left.
  template <typename Region>
  Found takeNewest(const Region& region, const BoxQ& box, Window& window, std::size_t most) const {
    while (!window.isEmpty()) {
      const Window part = window.newestPart();
      const bool isOneEntry = part.last - part.after == 1;
      Found found = findBrushes(region, box, part, isOneEntry ? SIZE_MAX : most);
      if (found.size() == most && !isOneEntry) {
        window.narrowParts();
        continue;
      }
      window.dropNewestPart(found.size() < most / 4);
      if (!found.empty()) {
        return found;
      }
    }
    return {};
  }
  /// From now on, searches within the box leave out all that came before a heal which covers it.
  void skipHealed(const BoxQ& box);
  /// The active brushes among `found`, and then the extra brushes that reach into the box.
  std::vector<const Brush*> brushesFor(std::span<const IndexedBrush* const> found,
                                       const BoxQ& box) const;

  /// Folds a window's brushes into a block that already holds the brushes before the window. The
  /// cost follows the brushes that still show. A block without materials must be unedited.
  void foldBackward(const Block& block, const PointBins& bins, Window window, Precision precision);
  /// Applies brushes in order to the samples at some indices of such a block.
  void foldForward(const Block& block, std::span<const std::uint32_t> indices,
                   std::span<const Brush* const> brushes);

  /// The bake that leaves the least to do, or null.
  std::shared_ptr<const Bake> findBake(const Lattice& lattice) const;

  const Field& field_;
  const EditHistory& edits_;
  std::uint64_t sequence_;
  std::span<const Brush> extraBrushes_;
  mutable EventReader<IndexedBrush> brushes_;
  mutable ActivityReader activity_;
  BoxQ healedBox_;
  std::uint64_t healedUpTo_ = 0;
  mutable std::size_t listedCount_ = 0;
  Workspace workspace_;
  const PackedPage* page_;
  std::uint64_t fingerprint_;
};

}  // namespace VoxelForgeCore::detail
