// What has been saved of a log, and where its pages are.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "history/tree_page.h"

namespace VoxelForgeCore::detail {

/// The ledger is saved in blocks of so many entries, a page for each.
inline constexpr std::uint64_t kLedgerBlockEntries = 8192;

template <typename Event>
struct TreeRoot : TreeSummary {};

struct Archive {
  /// No bytes give an empty archive.
  static Archive decode(std::string_view bytes);
  std::string encode() const;

  static std::string ledgerKey(std::uint64_t block) { return 'l' + std::to_string(block); }
  static SequenceRange entriesOfBlock(std::uint64_t block) {
    return {block * kLedgerBlockEntries, (block + 1) * kLedgerBlockEntries - 1};
  }

  /// It holds all entries up to this one.
  std::uint64_t sequence{};
  ForEachKind<TreeRoot> roots;
  /// For each block of the ledger, the last rollback that marked an entry in it, or 0.
  std::vector<std::uint64_t> newestMarks;
  /// As `Revisions::encode` gave them.
  std::string revisionBytes;
};

}  // namespace VoxelForgeCore::detail
