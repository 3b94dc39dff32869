#include "cli/options/filter.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "cli/options/times.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;

SequenceSet readSequences(const Arguments& arguments) {
  std::vector<SequenceRange> ranges;
  for (const std::string& list : arguments.texts("--sequence")) {
    for (const absl::string_view item : absl::StrSplit(list, ',')) {
      const std::vector<absl::string_view> ends = absl::StrSplit(item, absl::MaxSplits('-', 1));
      std::int64_t first = 0;
      std::int64_t last = 0;
      if (!absl::SimpleAtoi(ends.front(), &first) || !absl::SimpleAtoi(ends.back(), &last) ||
          first < 1 || last < first) {
        arguments.refuse("--sequence", "sequences from 1 on, or ranges of them, such as 7,10-20");
      }
      ranges.push_back({static_cast<std::uint64_t>(first), static_cast<std::uint64_t>(last)});
    }
  }
  return mergeRanges(std::move(ranges));
}

}  // namespace

Options filterOptions() {
  return {{.name = "--author",
           .value = "NAME",
           .help = "Only entries by this author; may be repeated",
           .repeatable = true},
          {"--since", "TIME", "Only entries from this time on, such as 2031-04-09T17:30Z or 15m"},
          {"--until", "TIME", "Only entries before this time"},
          {"--box", "X0,Y0,Z0,X1,Y1,Z1", "Only entries with a brush whose bounds meet this box"},
          {.name = "--sequence",
           .value = "N[-M],...",
           .help = "Only these entries; may be repeated",
           .repeatable = true}};
}

EditFilter readFilter(const Arguments& arguments) {
  EditFilter filter{.authors = arguments.texts("--author"),
                    .sinceMicroseconds = readTime(arguments, "--since"),
                    .untilMicroseconds = readTime(arguments, "--until"),
                    .box = arguments.box("--box"),
                    .sequences = readSequences(arguments)};
  if (filter.untilMicroseconds && filter.sinceMicroseconds >= filter.untilMicroseconds) {
    arguments.refuse("--until", "a time after --since");
  }
  return filter;
}

}  // namespace voxelforge::cli
