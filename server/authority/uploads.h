// Whether an asset may enter the log.
#pragma once

#include "server/authority/submission.h"
#include "server/history/timeline.h"

namespace voxelforge::server {

/// For a submission that adds an asset which `view`, the timeline's newest, does not have. Refuses
/// a damaged stamp, and one past a quota.
absl::Status checkUpload(const Submission& submission, const Timeline& timeline,
                         const core::WorldView& view);

/// Refuses a revision that the view cannot load, or whose default view is past the server's limit.
absl::Status checkRevision(const Submission& submission, const core::WorldView& view);
absl::Status checkDefaultView(const core::ResolvedWorldSnapshot& snapshot, std::int64_t maxRadius);

}  // namespace voxelforge::server
