#include "edit/sequence_set.h"

#include <algorithm>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "json/reader.h"

namespace VoxelForgeCore {

void appendSequence(SequenceSet& set, std::uint64_t sequence) {
  if (!set.empty() && set.back().last + 1 == sequence) {
    set.back().last = sequence;
  } else {
    set.push_back({sequence, sequence});
  }
}

bool holdsSequence(const SequenceSet& set, std::uint64_t sequence) {
  const auto range = std::ranges::lower_bound(set, sequence, {}, &SequenceRange::last);
  return range != set.end() && range->first <= sequence;
}

SequenceSet mergeRanges(std::vector<SequenceRange> ranges) {
  std::ranges::sort(ranges, {}, &SequenceRange::first);
  SequenceSet set;
  for (const SequenceRange& range : ranges) {
    if (!set.empty() && (range.first <= set.back().last || range.first - 1 == set.back().last)) {
      set.back().last = std::max(set.back().last, range.last);
    } else {
      set.push_back(range);
    }
  }
  return set;
}

SequenceSet detail::checkedEntries(const SequenceSet& ranges) {
  for (const auto& [first, last] : ranges) {
    if (last < first) {
      throw InputError("rollback.entries", std::to_string(first) + " to " + std::to_string(last) +
                                               " is not a range of sequences");
    }
  }
  return mergeRanges(ranges);
}

std::uint64_t countSequences(const SequenceSet& set) {
  std::uint64_t count = 0;
  for (const auto& [first, last] : set) {
    count += last - first + 1;
  }
  return count;
}

}  // namespace VoxelForgeCore
