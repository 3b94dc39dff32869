#include "server/history/saved_history.h"

#include <absl/strings/str_cat.h>
#include <xxhash.h>

#include <algorithm>

#include "server/base/store_error.h"
#include "server/history/entry_reading.h"
#include "server/schedule/worker_pool.h"

namespace voxelforge::server {
namespace {

/// Raising it makes every store rebuild its pages. It must rise whenever their bytes would change.
constexpr std::uint64_t kLayoutVersion = 2;
/// Pages are read this many at a time, so that saving never keeps a worker from the store for long.
constexpr std::size_t kPagesPerRead = 256;

absl::Status beingRebuilt(const std::string& detail) {
  return storeFailure(absl::StatusCode::kUnavailable,
                      "this part of the world's history is being rebuilt from its log", detail);
}

}  // namespace

SavedHistory::SavedHistory(PageStore& pages, ReadEach readEach, std::uint64_t worldId,
                           std::function<void()> onFailure)
    : pages_(pages),
      readEach_(std::move(readEach)),
      worldId_(worldId),
      onFailure_(std::move(onFailure)) {}

std::vector<std::string> SavedHistory::readPages(std::span<const std::string> keys,
                                                 std::uint64_t sequence) {
  std::vector<std::string> pages;
  absl::Status status;
  while (status.ok() && pages.size() < keys.size()) {
    absl::StatusOr<StoredPages> stored = readChecked(
        keys.subspan(pages.size(), std::min(keys.size() - pages.size(), kPagesPerRead)));
    status = stored.status();
    if (status.ok() && stored->sequence < sequence) {
      status = beingRebuilt(absl::StrCat("the derived pages end at sequence ", stored->sequence,
                                         ", and are needed up to ", sequence));
    }
    for (std::size_t index = 0; status.ok() && index < stored->pages.size(); ++index) {
      if (std::optional<std::string>& page = stored->pages[index]) {
        pages.push_back(*std::move(page));
      } else {
        status = noteDamage(absl::StrCat("page ", keys[pages.size()], " is missing or damaged"));
      }
    }
  }
  if (!status.ok() && onFailure_) {
    onFailure_();
  }
  throwIfFailed(status);
  return pages;
}

void SavedHistory::readEntries(const core::SequenceSet& entries,
                               const std::function<void(const core::LogEntry&)>& visit) {
  throwIfFailed(forEachEntry(readEach_, entries, [&](const SharedEntry& entry) {
    visit(*entry);
    return absl::OkStatus();
  }));
}

absl::StatusOr<Checkpoint> SavedHistory::checkpoint() {
  const std::string key = kCheckpointKey;
  const absl::StatusOr<StoredPages> stored = readChecked({&key, 1});
  if (!stored.ok()) {
    return stored.status();
  }
  std::optional<Checkpoint> checkpoint =
      stored->sequence == 0 ? Checkpoint() : Checkpoint::decode(stored->pages[0].value_or(""));
  if (!checkpoint || checkpoint->cursor.sequence != stored->sequence) {
    return noteDamage("the checkpoint is missing, damaged or from another release");
  }
  return *std::move(checkpoint);
}

absl::StatusOr<Checkpoint> SavedHistory::save(const PendingCheckpoint& pending) {
  Checkpoint next = pending.checkpoint;
  while (true) {
    absl::StatusOr<Checkpoint> before = checkpoint();
    if (!before.ok() || before->cursor.sequence >= next.cursor.sequence) {
      return before;
    }
    if (before->cursor.sequence < core::Paging::pagedUpTo(pending.history.view)) {
      return beingRebuilt("the derived pages have lost what was saved before");
    }
    const absl::StatusOr<bool> isSaved = catchStoreError([&] {
      auto [root, pages] = core::Paging::save(pending.history, before->root);
      next.root = std::move(root);
      pages.push_back({kCheckpointKey, next.encode()});
      for (auto& [key, bytes] : pages) {
        bytes += hashOf(key, bytes);
      }
      return pages_.write(before->cursor.sequence, next.cursor.sequence, pages);
    });
    if (!isSaved.ok()) {
      const absl::Status status = withDetail(isSaved.status());
      return absl::IsDataLoss(status) ? noteDamage(std::string(status.message()))
                                      : isSaved.status();
    }
    if (*isSaved) {
      return next;
    }
  }
}

absl::Status SavedHistory::noteDamage(const std::string& cause) {
  isDamaged_ = true;
  return beingRebuilt("the derived pages are damaged: " + cause);
}

absl::Status SavedHistory::clear() {
  absl::Status status = pages_.clear();
  isDamaged_ = isDamaged_ && !status.ok();
  return status;
}

absl::StatusOr<StoredPages> SavedHistory::readChecked(std::span<const std::string> keys) {
  const StoreWait wait;
  absl::StatusOr<StoredPages> stored = pages_.read(keys);
  if (absl::IsDataLoss(stored.status())) {
    return noteDamage(std::string(withDetail(stored.status()).message()));
  }
  for (std::size_t index = 0; stored.ok() && index < keys.size(); ++index) {
    if (std::optional<std::string>& page = stored->pages[index]) {
      const std::size_t size = page->size() - std::min(page->size(), sizeof(XXH64_canonical_t));
      const std::string hash = page->substr(size);
      page->resize(size);
      if (hash != hashOf(keys[index], *page)) {
        page.reset();
      }
    }
  }
  return stored;
}

std::string SavedHistory::hashOf(const std::string& key, std::string_view bytes) const {
  const std::uint64_t seed = XXH64(key.data(), key.size(), worldId_ + kLayoutVersion);
  XXH64_canonical_t hash;
  XXH64_canonicalFromHash(&hash, XXH64(bytes.data(), bytes.size(), seed));
  return {std::begin(hash.digest), std::end(hash.digest)};
}

}  // namespace voxelforge::server
