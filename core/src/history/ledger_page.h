// A saved block of the ledger.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "history/ledger.h"

namespace VoxelForgeCore::detail {

/// It never changes, so it lies in a few flat arrays. Pages come and go all the time, and a node
/// for each mark would scatter over the heap and keep it from shrinking.
class LedgerPage {
 public:
  /// Reads what `Ledger::encode` wrote.
  static LedgerPage decode(std::string_view bytes);

  /// Oldest first.
  std::span<const Mark> marksOf(std::uint64_t entry) const;
  LedgerExcerpt excerpt(const SequenceRange& range) const;
  std::size_t bytes() const;

 private:
  struct Run {
    std::uint64_t first{};
    std::uint64_t last{};
    /// Its place in `marks_`.
    std::uint32_t firstMark{};
    std::uint32_t markCount{};
  };

  std::span<const Mark> marksIn(const Run& run) const {
    return std::span(marks_).subspan(run.firstMark, run.markCount);
  }

  SequenceSet transactions_;
  std::vector<LedgerRollback> rollbacks_;
  std::vector<Run> runs_;
  std::vector<Mark> marks_;
};

}  // namespace VoxelForgeCore::detail
