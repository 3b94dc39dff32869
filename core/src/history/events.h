// What the log leaves at places in the world. Each kind of event is found by its `reach`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>

#include "VoxelForgeCore/internal/varints.h"
#include "edit/assets.h"
#include "edit/brush.h"

namespace VoxelForgeCore::detail {

/// Events of one kind sort by these two.
struct EventOrder {
  std::uint64_t sequence{};
  /// Among those of its entry.
  std::uint32_t position{};

  friend auto operator<=>(const EventOrder&, const EventOrder&) = default;
};

// Each kind has these members. `kTree` starts the keys of its pages, `write` and `read` leave out
// the order, and `extraBytes` is the memory that an event holds outside itself.

struct IndexedBrush : EventOrder {
  static constexpr char kTree = 'b';

  const BoxQ& reach() const { return brush.reach(); }
  std::size_t extraBytes() const;
  void write(std::string& bytes) const;
  static IndexedBrush read(const EventOrder& order, NumberReader& reader, const Assets& assets);

  Brush brush;
};

/// A harvest, a planting, or a heal that comes after any of those. Each is an IndexedBrush too, but
/// a tree of their own lets a search find them without visiting the digs.
struct ScatterEvent : IndexedBrush {
  static constexpr char kTree = 'p';

  static ScatterEvent read(const EventOrder& order, NumberReader& reader, const Assets& assets) {
    return {IndexedBrush::read(order, reader, assets)};
  }
};

/// A rollback took out or put back some brushes.
struct Flip : EventOrder {
  static constexpr char kTree = 'f';

  const BoxQ& reach() const { return box; }
  static std::size_t extraBytes() { return 0; }
  void write(std::string& bytes) const;
  static Flip read(const EventOrder& order, NumberReader& reader, const Assets& assets);

  BoxQ box;
  /// The sequence of the oldest of them.
  std::uint64_t oldestFlipped{};
};

/// From now on, the active brushes give a tile this much thin rock.
struct ThinSum : EventOrder {
  static constexpr char kTree = 't';

  static BoxQ boxOf(const TileKey& key);
  BoxQ reach() const { return boxOf(key); }
  static std::size_t extraBytes() { return 0; }
  void write(std::string& bytes) const;
  static ThinSum read(const EventOrder& order, NumberReader& reader, const Assets& assets);

  TileKey key;
  std::int64_t area{};
};

/// The same for the rounded area, which changes seldom. Views read only these.
struct ThinStep : ThinSum {
  static constexpr char kTree = 's';

  static ThinStep read(const EventOrder& order, NumberReader& reader, const Assets& assets) {
    return {ThinSum::read(order, reader, assets)};
  }
};

/// One `Part` for each kind of event.
template <template <typename> class Part>
using ForEachKind =
    std::tuple<Part<IndexedBrush>, Part<Flip>, Part<ThinSum>, Part<ThinStep>, Part<ScatterEvent>>;

void writeBox(std::string& bytes, const BoxQ& box);
BoxQ readBox(NumberReader& reader);

}  // namespace VoxelForgeCore::detail
