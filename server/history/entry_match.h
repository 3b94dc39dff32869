// Whether one entry matches a filter.
#pragma once

#include <absl/status/status.h>

#include <algorithm>
#include <cstddef>

#include "VoxelForgeCore/edit_filter.h"
#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "server/base/checks.h"

namespace voxelforge::server {

inline constexpr std::size_t kMaxFilterAuthors = 256;

/// INVALID_ARGUMENT, naming the field, for a filter that is out of range.
inline absl::Status checkFilter(const VoxelForgeCore::EditFilter& filter) {
  absl::Status status =
      checkRange("filter.authors: their number", filter.authors.size(), 0, kMaxFilterAuthors);
  if (filter.box) {
    status.Update(checkBox("filter.box", *filter.box));
  }
  return status;
}

/// The filter's sequences must be sorted and apart, as `fromProto` leaves them.
inline bool matches(const VoxelForgeCore::EditFilter& filter,
                    const VoxelForgeCore::LogEntry& entry) {
  const auto isInBox = [&](const VoxelForgeCore::EditBrush& brush) {
    return VoxelForgeCore::brushMeets(brush, *filter.box);
  };
  return (filter.sequences.empty() ||
          VoxelForgeCore::holdsSequence(filter.sequences, entry.sequence)) &&
         (!filter.sinceMicroseconds || entry.timeMicroseconds >= *filter.sinceMicroseconds) &&
         (!filter.untilMicroseconds || entry.timeMicroseconds < *filter.untilMicroseconds) &&
         (filter.authors.empty() ||
          std::ranges::find(filter.authors, entry.request.author) != filter.authors.end()) &&
         (!filter.box || std::ranges::any_of(entry.request.brushes, isInBox));
}

}  // namespace voxelforge::server
