// What the conversions share in refusing a message.
#pragma once

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

namespace voxelforge::proto {

template <typename... Pieces>
absl::Status prefixed(const absl::Status& status, const Pieces&... pieces) {
  return {status.code(), absl::StrCat(pieces..., status.message())};
}

/// Refuses a message that has unknown fields. Use it for an entry's content or a filter, where
/// ignoring a field would build a different world than the sender meant, or roll back more entries.
template <typename Message>
absl::Status refuseUnknownFields(const Message& message) {
  const auto& unknown = Message::GetReflection()->GetUnknownFields(message);
  if (unknown.empty()) {
    return absl::OkStatus();
  }
  return absl::UnimplementedError(absl::StrCat("field ", unknown.field(0).number(), ": unknown"));
}

}  // namespace voxelforge::proto
