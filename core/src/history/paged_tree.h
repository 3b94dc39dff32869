// Finds the saved events that reach into a region.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "history/event_search.h"
#include "history/page_cache.h"
#include "history/tree_page.h"

namespace VoxelForgeCore::detail {

/// Loads only the pages that a search comes to. It pins those that gave it an event, and those
/// above them, until it is destroyed. For one thread.
template <typename Event>
class PagedTreeReader {
 public:
  /// It reads the events up to `savedSequence`, all of which are in pages and whose assets are
  /// known. The references must outlive it.
  PagedTreeReader(PageCache& cache, const Assets& assets, const TreeSummary& root,
                  std::uint64_t savedSequence)
      : cache_(cache), assets_(assets), rootSummary_(root), savedSequence_(savedSequence) {}

  template <typename Region>
  void collect(const Region& region, EventSearch<Event>& search) {
    if (isWanted(rootSummary_, region, search)) {
      if (!root_) {
        root_ = pin(std::string(1, Event::kTree), rootSummary_);
      }
      collectUnder(*root_, region, search);
    }
  }

 private:
  struct Page {
    std::size_t bytes() const {
      return links.size() * sizeof(TreeLink) + events.capacity() * (sizeof(Event) + sizeof(BoxQ)) +
             extraBytes;
    }

    /// How many of its events are no newer than a sequence.
    std::size_t countUpTo(std::uint64_t sequence) const {
      if (sequence < summary.oldest || sequence >= summary.newest) {
        return sequence < summary.oldest ? 0 : events.size();
      }
      return std::ranges::upper_bound(events, sequence, {}, &Event::sequence) - events.begin();
    }

    std::vector<TreeLink> links;
    TreeSummary summary;
    std::vector<Event> events;
    /// The events' reaches, in an array of their own, since a search reads little else.
    std::vector<BoxQ> reaches;
    std::size_t extraBytes = 0;
  };

  struct Pin {
    std::string key;
    std::shared_ptr<const Page> page;
    /// One for each link. Null until a search follows it.
    std::vector<std::unique_ptr<Pin>> below;
  };

  template <typename Region>
  bool isWanted(const TreeSummary& summary, const Region& region,
                const EventSearch<Event>& search) const {
    return summary.oldest <= savedSequence_ &&
           search.wants(summary.oldest, lesser(summary.newest, savedSequence_)) &&
           region.meets(summary.reach);
  }

  template <typename Region>
  void collectUnder(Pin& pinned, const Region& region, EventSearch<Event>& search) {
    const Page& page = *pinned.page;
    if (isWanted(page.summary, region, search)) {
      const std::size_t end = page.countUpTo(lesser(search.last, savedSequence_));
      for (std::size_t index = page.countUpTo(search.after); index < end && !search.isFull();
           ++index) {
        if (region.meets(page.reaches[index])) {
          search.offer(page.events[index]);
        }
      }
    }
    for (std::size_t index = 0; index < page.links.size(); ++index) {
      if (const TreeLink& link = page.links[index]; isWanted(link.summary, region, search)) {
        std::unique_ptr<Pin>& below = pinned.below[index];
        const bool wasPinned = below != nullptr;
        const std::size_t foundCount = search.found.size();
        if (!wasPinned) {
          below = pin(link.keyUnder(pinned.key), link.summary);
        }
        collectUnder(*below, region, search);
        if (!wasPinned && search.found.size() == foundCount) {
          below.reset();
        }
      }
    }
  }

  std::unique_ptr<Pin> pin(std::string key, const TreeSummary& summary) {
    std::shared_ptr<const Page> page =
        cache_.get<Page>(key,
                         {lesser(summary.newest, savedSequence_), savedSequence_,
                          greater(summary.newest, savedSequence_)},
                         [this](std::string_view bytes) { return decode(bytes); });
    std::vector<std::unique_ptr<Pin>> below(page->links.size());
    return std::make_unique<Pin>(Pin{std::move(key), std::move(page), std::move(below)});
  }

  /// Leaves out what another server has saved since, which may use assets that are not known here.
  Page decode(std::string_view bytes) const {
    TreePage saved = TreePage::decode(bytes);
    Page page{std::move(saved.links), saved.summary};
    page.events.reserve(saved.eventCount);
    page.reaches.reserve(saved.eventCount);
    for (NumberReader reader(saved.eventBytes); !reader.atEnd();) {
      const EventOrder order{reader.unsignedNumber(), reader.number<std::uint32_t>()};
      if (order.sequence > savedSequence_) {
        break;
      }
      const Event& event = page.events.emplace_back(Event::read(order, reader, assets_));
      page.reaches.push_back(event.reach());
      page.extraBytes += event.extraBytes();
    }
    return page;
  }

  PageCache& cache_;
  const Assets& assets_;
  TreeSummary rootSummary_;
  std::uint64_t savedSequence_;
  std::unique_ptr<Pin> root_;
};

}  // namespace VoxelForgeCore::detail
