// What bans, claims and the palette let a caller do. The checks that need no world come earlier, in
// edit_checks.h.
#pragma once

#include <absl/status/status.h>

#include <cstdint>

#include "server/access/caller.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

/// The most entries that a caller without `Scope::rollback` may name at once.
inline constexpr std::uint64_t kMaxUndoEntries = 1024;

/// Judges a new, normalised request. `view` is the timeline's newest.
absl::Status checkRules(const core::EditRequest& request, const Caller& caller,
                        const Timeline& timeline, const core::WorldView& view);

/// PERMISSION_DENIED, naming the subject, unless the caller may change the whole world's terrain.
absl::Status checkMayRevise(const Caller& caller, absl::string_view subject);

}  // namespace voxelforge::server
