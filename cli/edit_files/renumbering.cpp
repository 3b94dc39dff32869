#include "cli/edit_files/renumbering.h"

#include <algorithm>

namespace voxelforge::cli {

using namespace VoxelForgeCore;

void Renumbering::add(std::uint64_t source, std::uint64_t target) {
  while (!runs_.empty() && runs_.back().sources.first >= source) {
    runs_.pop_back();
  }
  if (!runs_.empty()) {
    Run& run = runs_.back();
    run.sources.last = std::min(run.sources.last, source - 1);
    if (run.sources.last + 1 == source && run.targetOf(source) == target) {
      run.sources.last = source;
      return;
    }
  }
  runs_.push_back({{source, source}, target});
}

SequenceSet Renumbering::apply(const SequenceSet& sources) const {
  std::vector<SequenceRange> targets;
  for (const SequenceRange& range : sources) {
    auto run = std::ranges::partition_point(
        runs_, [&](const Run& earlier) { return earlier.sources.last < range.first; });
    for (; run != runs_.end() && run->sources.first <= range.last; ++run) {
      targets.push_back({run->targetOf(std::max(range.first, run->sources.first)),
                         run->targetOf(std::min(range.last, run->sources.last))});
    }
  }
  return mergeRanges(std::move(targets));
}

}  // namespace voxelforge::cli
