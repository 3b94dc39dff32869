#include "history/tree_page.h"

#include <algorithm>
#include <array>
#include <utility>

#include "history/event_search.h"

namespace VoxelForgeCore::detail {
namespace {

// The layout of saved pages depends on these.
constexpr std::size_t kSegmentEvents = 256;
constexpr std::size_t kSegmentBytes = 32'768;
/// Every search passes the cells that are wider than this, 4,096 voxels, so they keep only what is
/// too large for their children.
constexpr int kWidestKeepingBits = 20;

/// The events on their way into one cell.
struct Arrival {
  std::string key;
  bool isSaved{};
  std::vector<const EncodedEvent*> events;
};

class CellGrowth {
 public:
  /// The cell is 2^bits wide.
  CellGrowth(std::string key, int bits, TreePage page, std::vector<HistoryPageBytes>& changed)
      : key_(std::move(key)), bits_(bits), page_(std::move(page)), changed_(changed) {}

  void add(const EncodedEvent& event) {
    const OctreePath path(event.summary.reach);
    if ((bits_ > kWidestKeepingBits || hasSegment()) && path.fits(bits_ - 1)) {
      passed_[path.octant(bits_ - 1)].push_back(&event);
      return;
    }
    page_.summary.cover(event.summary);
    page_.eventBytes += event.bytes;
    if (++page_.eventCount == kSegmentEvents || page_.eventBytes.size() >= kSegmentBytes) {
      seal();
    }
  }

  /// Gives its children their events.
  void finish(std::vector<Arrival>& below) {
    for (std::uint32_t octant = 0; octant < passed_.size(); ++octant) {
      if (passed_[octant].empty()) {
        continue;
      }
      auto link = std::ranges::lower_bound(page_.links, octant, {}, &TreeLink::number);
      const bool isSaved = link != page_.links.end() && link->number == octant;
      link = isSaved ? link : page_.links.insert(link, {octant});
      for (const EncodedEvent* event : passed_[octant]) {
        link->summary.cover(event->summary);
      }
      below.push_back({link->keyUnder(key_), isSaved, std::move(passed_[octant])});
    }
    changed_.push_back({key_, page_.encode()});
  }

 private:
  bool hasSegment() const {
    return !page_.links.empty() && page_.links.back().number >= TreeLink::kFirstSegment;
  }

  void seal() {
    const TreeLink link{hasSegment() ? page_.links.back().number + 1 : TreeLink::kFirstSegment,
                        page_.summary};
    TreePage rest{.links = std::exchange(page_.links, {})};
    changed_.push_back({link.keyUnder(key_), page_.encode()});
    page_ = std::move(rest);
    page_.links.push_back(link);
  }

  const std::string key_;
  const int bits_;
  TreePage page_;
  std::vector<HistoryPageBytes>& changed_;
  std::array<std::vector<const EncodedEvent*>, 8> passed_;
};

}  // namespace

void TreeSummary::cover(const TreeSummary& later) {
  *this = newest == 0 ? later : TreeSummary{reach.joined(later.reach), oldest, later.newest};
}

void TreeSummary::write(std::string& bytes) const {
  writeBox(bytes, reach);
  writeNumber(bytes, oldest);
  writeNumber(bytes, newest);
}

TreeSummary TreeSummary::read(NumberReader& reader) {
  return {readBox(reader), reader.unsignedNumber(), reader.unsignedNumber()};
}

std::string TreeLink::keyUnder(const std::string& parentKey) const {
  return number < kFirstSegment ? parentKey + static_cast<char>('0' + number)
                                : parentKey + '/' + std::to_string(number - kFirstSegment);
}

TreePage TreePage::decode(std::string_view bytes) {
  NumberReader reader(bytes);
  TreePage page{.links = std::vector<TreeLink>(reader.count())};
  for (TreeLink& link : page.links) {
    link = {reader.number<std::uint32_t>(), TreeSummary::read(reader)};
  }
  page.summary = TreeSummary::read(reader);
  page.eventCount = reader.count();
  page.eventBytes = reader.text();
  return page;
}

std::string TreePage::encode() const {
  std::string bytes;
  writeNumber(bytes, links.size());
  for (const TreeLink& link : links) {
    writeNumber(bytes, link.number);
    link.summary.write(bytes);
  }
  summary.write(bytes);
  writeNumber(bytes, eventCount);
  writeText(bytes, eventBytes);
  return bytes;
}

/// It goes a level at a time, so that a distant store is asked once for each.
std::vector<HistoryPageBytes> growTree(char tree, TreeSummary& root,
                                       std::span<const EncodedEvent> events, HistorySource& source,
                                       std::uint64_t savedSequence) {
  std::vector<HistoryPageBytes> changed;
  std::vector<Arrival> level{{std::string(1, tree), root.newest != 0}};
  for (const EncodedEvent& event : events) {
    root.cover(event.summary);
    level.front().events.push_back(&event);
  }
  for (int bits = kRootBits; !events.empty() && !level.empty(); --bits) {
    std::vector<std::string> keys;
    for (const Arrival& arrival : level) {
      if (arrival.isSaved) {
        keys.push_back(arrival.key);
      }
    }
    std::vector<std::string> saved = source.readPages(keys, savedSequence);
    auto bytes = saved.begin();
    for (Arrival& arrival : std::exchange(level, {})) {
      TreePage page = arrival.isSaved ? TreePage::decode(std::exchange(*bytes++, {})) : TreePage();
      CellGrowth growth(std::move(arrival.key), bits, std::move(page), changed);
      for (const EncodedEvent* event : arrival.events) {
        growth.add(*event);
      }
      growth.finish(level);
    }
  }
  return changed;
}

}  // namespace VoxelForgeCore::detail
