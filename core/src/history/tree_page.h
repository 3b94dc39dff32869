// The octree that saved events lie in, a page for each cell.
//
// A cell keeps the events that come to it in its page. When that is full they move to a segment, a
// page that never changes again, and later events go on to the cell's children unless they are too
// large. So a page serves any earlier state too, and its bytes do not depend on when it was saved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/internal/paging.h"
#include "history/events.h"

namespace VoxelForgeCore::detail {

/// What lies in a page and under it. With no `newest`, nothing does.
struct TreeSummary {
  void cover(const TreeSummary& later);
  void write(std::string& bytes) const;
  static TreeSummary read(NumberReader& reader);

  BoxQ reach;
  std::uint64_t oldest{};
  std::uint64_t newest{};
};

struct TreeLink {
  /// The numbers below this are those of a cell's children, and the rest those of its segments.
  static constexpr std::uint32_t kFirstSegment = 8;

  std::string keyUnder(const std::string& parentKey) const;

  std::uint32_t number{};
  TreeSummary summary;
};

/// A page whose events are still encoded: each as its sequence, its position and its own bytes.
struct TreePage {
  static TreePage decode(std::string_view bytes);
  std::string encode() const;

  /// In order of number.
  std::vector<TreeLink> links;
  /// It covers only the events in this page.
  TreeSummary summary;
  std::size_t eventCount{};
  std::string eventBytes;
};

struct EncodedEvent {
  template <typename Event>
  static EncodedEvent of(const Event& event) {
    EncodedEvent encoded{{event.reach(), event.sequence, event.sequence}};
    writeNumber(encoded.bytes, event.sequence);
    writeNumber(encoded.bytes, event.position);
    event.write(encoded.bytes);
    return encoded;
  }

  TreeSummary summary;
  std::string bytes;
};

/// Adds events, which are in order, to a tree that was saved up to a sequence before them. It
/// extends `root`, and gives every page that changes.
std::vector<HistoryPageBytes> growTree(char tree, TreeSummary& root,
                                       std::span<const EncodedEvent> events, HistorySource& source,
                                       std::uint64_t savedSequence);

}  // namespace VoxelForgeCore::detail
