// Reads the composed field: the generated terrain with its edits folded in.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "VoxelForgeCore/world.h"
#include "field/field.h"
#include "history/history_reader.h"
#include "sample/region.h"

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

  /// Says that the job is to sample this whole tile. At most once.
  void standOn(const TileKey& key);

  /// Says where most of the job's samples lie, so that their brushes are found sooner.
  void focusOn(const BoxQ& box);

  /// The lattice's points, x fastest. In a reference run they are not marked as a grid.
  Points pointsOf(const Lattice& lattice);

  /// The block's arrays last until the caller's Arena::Scope ends. With `kGuard`, it is ready for
  /// more brushes.
  Block sample(const Points& points, Channels wanted);

  /// Whether brushes of so much weight reach into the box, so that `sampleBaked` pays.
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
  Block generated(const Points& points, Channels wanted);
  /// As `EventReader::find`, up to the sampler's sequence.
  std::vector<const IndexedBrush*> findBrushes(const BoxQ& box, std::uint64_t after,
                                               std::size_t most) const;
  /// The bake that leaves the least to do, or null.
  std::shared_ptr<const Bake> findBake(const Lattice& lattice) const;
  std::vector<const Brush*> activeAmong(std::span<const IndexedBrush* const> found) const;
  /// Those, and then the extra brushes that reach into the box.
  std::vector<const Brush*> brushesFor(std::span<const IndexedBrush* const> found,
                                       const BoxQ& box) const;

  const Field& field_;
  const EditHistory& edits_;
  std::uint64_t sequence_;
  std::span<const Brush> extraBrushes_;
  mutable EventReader<IndexedBrush> brushes_;
  mutable ActivityReader activity_;
  Workspace workspace_;
  const PackedPage* page_;
  std::uint64_t fingerprint_;
};

}  // namespace VoxelForgeCore::detail
