// Checks a store from end to end, and makes its derived pages again.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>

#include "server/log/stored_world.h"

namespace voxelforge::server {

/// Told how many entries have been read, of how many.
using ReadingProgress = std::function<void(std::uint64_t sequence, std::uint64_t last)>;

struct Verified {
  core::LogCursor head;
  /// The derived pages hold the log up to here.
  std::uint64_t pagedSequence{};
  std::uint64_t pageCount{};
};

/// Reads and applies every entry, and compares the pages that they give with the store's. It
/// changes nothing, so servers may be running. DATA_LOSS names the first thing that is wrong.
absl::StatusOr<Verified> verifyStore(const StoreSource& source,
                                     const core::ResolvedWorldSnapshot& first,
                                     const ReadingProgress& progress);

/// Replaces a store's pages with those that its entries give. Servers that share the store cannot
/// load history meanwhile.
absl::Status rebuildPages(LogStore& store, const core::ResolvedWorldSnapshot& first,
                          const ReadingProgress& progress);

}  // namespace voxelforge::server
