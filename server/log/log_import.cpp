#include "server/log/log_import.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "VoxelForgeCore/tile.h"

namespace voxelforge::server {

LogImport::LogImport(LogBatch& batch, const std::optional<core::WorldIdentity>& source)
    : batch_(batch),
      head_(batch.head()),
      knowsSourceChain_(source.has_value()),
      source_(source ? core::logStart(*source) : core::LogCursor{}) {}

absl::Status LogImport::add(core::LogLine line) {
  const core::EditRequest& request = line.request;
  const absl::StatusOr<SharedEntry> earlier =
      request.requestId.empty() ? SharedEntry() : batch_.find(request.author, request.requestId);
  if (!earlier.ok()) {
    return earlier.status();
  }
  if (*earlier && !line.sequence && (*earlier)->request == request) {
    return absl::OkStatus();
  }
  if (*earlier) {
    return absl::InvalidArgumentError(
        absl::StrCat("request_id: this author used it for entry ", (*earlier)->sequence));
  }

  timeMicroseconds_ =
      std::max(timeMicroseconds_, line.timeMicroseconds.value_or(nowMicroseconds()));
  if (absl::Status status = checkHashes(line); !status.ok()) {
    return status;
  }
  const auto entry = std::make_shared<const core::LogEntry>(
      core::nextEntry(head_, std::move(line.request), timeMicroseconds_));
  head_ = cursorAfter(*entry);
  return batch_.append(entry);
}

absl::Status LogImport::checkHashes(const core::LogLine& line) {
  const std::uint64_t expected = source_.sequence + 1;
  const std::uint64_t sequence = line.sequence.value_or(expected);
  const auto refusal = [&](const auto&... cause) {
    return absl::InvalidArgumentError(absl::StrCat("entry ", sequence, ": ", cause...));
  };
  if (sequence < expected || (knowsSourceChain_ && sequence > expected)) {
    return refusal("entry ", expected, " should come next; lines are missing or out of order");
  }
  const core::LogEntry entry = core::nextEntry({sequence - 1, source_.chain}, line.request,
                                               line.timeMicroseconds.value_or(timeMicroseconds_));
  if (line.digest && line.digest != entry.digest) {
    return refusal("its content has changed: it gives the digest ", core::formatHash(entry.digest));
  }
  if (knowsSourceChain_ && line.chain && line.chain != entry.chain) {
    return refusal("its chain does not follow from its content and the entries before it");
  }
  source_ = cursorAfter(entry);
  return absl::OkStatus();
}

}  // namespace voxelforge::server
