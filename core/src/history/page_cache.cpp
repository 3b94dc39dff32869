#include "history/page_cache.h"

namespace VoxelForgeCore::detail {

PagingUsage PageCache::usage() {
  const std::lock_guard lock(mutex_);
  return {pages_.totalCharge(), hitCount_, missCount_};
}

std::shared_ptr<const void> PageCache::find(const std::string& key, std::uint64_t needed) {
  const std::lock_guard lock(mutex_);
  const Cached* cached = pages_.find(key);
  const bool serves = cached != nullptr && cached->sequence >= needed;
  ++(serves ? hitCount_ : missCount_);
  return serves ? cached->page : nullptr;
}

void PageCache::keep(const std::string& key, Cached cached, std::size_t bytes) {
  constexpr std::size_t kEntryBytes = 320;
  std::unique_lock lock(mutex_);
  Cached& kept = pages_.findOrAdd(key);
  if (kept.page && kept.sequence >= cached.sequence) {
    return;
  }
  std::swap(kept, cached);
  const auto evicted = pages_.setCharge(key, kEntryBytes + bytes);
  lock.unlock();  // The replaced and evicted pages are freed after this.
}

}  // namespace VoxelForgeCore::detail
