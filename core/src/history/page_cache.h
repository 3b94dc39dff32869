// The decoded pages of one world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "VoxelForgeCore/internal/lru_cache.h"
#include "VoxelForgeCore/internal/paging.h"

namespace VoxelForgeCore::detail {

/// Thread-safe. It holds no lock while it waits for the source. A page that it has evicted lasts
/// for as long as someone uses it.
class PageCache {
 public:
  PageCache(std::shared_ptr<HistorySource> source, std::size_t capacityBytes)
      : source_(std::move(source)), pages_(capacityBytes) {}

  HistorySource& source() const { return *source_; }
  PagingUsage usage();

  struct Need {
    /// A cached page will do if it has all history up to this sequence.
    std::uint64_t least{};
    /// A page that is read from the source is cached as having all history up to this sequence.
    std::uint64_t kept{};
    /// The source has the page once it has saved up to this sequence.
    std::uint64_t saved{};
  };

  /// `Page` must have a `bytes()` method, which gives its size in the cache.
  template <typename Page, typename Decode>
  std::shared_ptr<const Page> get(const std::string& key, const Need& need, Decode decode) {
    if (std::shared_ptr<const void> cached = find(key, need.least)) {
      return std::static_pointer_cast<const Page>(std::move(cached));
    }
    auto page =
        std::make_shared<const Page>(decode(source_->readPages({&key, 1}, need.saved).front()));
    keep(key, {page, need.kept}, page->bytes());
    return page;
  }

 private:
  struct Cached {
    std::shared_ptr<const void> page;
    std::uint64_t sequence{};
  };

  std::shared_ptr<const void> find(const std::string& key, std::uint64_t needed);
  void keep(const std::string& key, Cached cached, std::size_t bytes);

  const std::shared_ptr<HistorySource> source_;
  std::mutex mutex_;
  LruCache<std::string, Cached, std::unordered_map> pages_;
  std::uint64_t hitCount_ = 0;
  std::uint64_t missCount_ = 0;
};

}  // namespace VoxelForgeCore::detail
