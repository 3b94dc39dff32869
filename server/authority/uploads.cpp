#include "server/authority/uploads.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "server/base/checks.h"

namespace voxelforge::server {
namespace {

/// The memory that a world uses for a stamp. The minimum bounds how many assets fit in a quota.
std::int64_t memoryOf(const core::Stamp& stamp) {
  constexpr std::int64_t kLeastBytes = 64 << 10;
  return std::max(kLeastBytes, 3 * stamp.sampleCount() + std::ssize(stamp.bytes()));
}

absl::Status checkQuota(const char* whose, std::int64_t bytes, std::int64_t quota) {
  if (bytes <= quota) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(absl::StrCat("asset: ", whose, " assets would take ", bytes,
                                                  " bytes of memory, and the limit is ", quota));
}

/// Checks the author's quota and the world's. Packed data counts toward neither, since no player
/// can add it.
absl::Status checkQuotas(const core::Stamp& stamp, const Submission& submission,
                         const Timeline& timeline, const core::WorldView& view) {
  const std::string& author = submission.request->author;
  std::int64_t worldBytes = memoryOf(stamp);
  std::int64_t authorBytes = worldBytes;
  for (const auto& [other, sequence] : view.assets()) {
    const std::int64_t bytes = other.stamp() ? memoryOf(other.stamp()) : 0;
    worldBytes += bytes;
    if (timeline.uploaderOf(sequence) == author) {
      authorBytes += bytes;
    }
  }
  absl::Status status = checkQuota("this author's", authorBytes, submission.assetQuota.authorBytes);
  status.Update(checkQuota("the world's", worldBytes, submission.assetQuota.worldBytes));
  return status;
}

}  // namespace

absl::Status checkUpload(const Submission& submission, const Timeline& timeline,
                         const core::WorldView& view) {
  const core::Asset& asset = core::actionAs<core::AddAsset>(*submission.request)->asset;
  const absl::Status status =
      asset.stamp() ? checkQuotas(asset.stamp(), submission, timeline, view) : absl::OkStatus();
  if (std::string error; status.ok() && !view.checkAsset(asset, error)) {
    return absl::InvalidArgumentError(error);
  }
  return status;
}

absl::Status checkRevision(const Submission& submission, const core::WorldView& view) {
  std::string error;
  const std::optional<core::ResolvedWorldSnapshot> snapshot =
      view.loadRevision(*core::actionAs<core::Revise>(*submission.request), error);
  return snapshot ? checkDefaultView(*snapshot, submission.maxViewRadius)
                  : absl::InvalidArgumentError(error);
}

absl::Status checkDefaultView(const core::ResolvedWorldSnapshot& snapshot, std::int64_t maxRadius) {
  return checkLimit("the world's streaming.radius, under max-view-radius",
                    snapshot.configuration().streaming.radius, maxRadius);
}

}  // namespace voxelforge::server
