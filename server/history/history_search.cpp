#include "server/history/history_search.h"

#include <algorithm>

namespace voxelforge::server {
namespace {

/// Listing a box costs all that is in it, which is too much for one page of a crowded box. So
/// entries are tried one by one, until this many misses show that the box is not crowded here.
constexpr std::size_t kMaxBoxMisses = 8192;

}  // namespace

HistorySearch::HistorySearch(const History& history, core::WorldView view,
                             const core::EditFilter& filter, Order order, std::uint64_t after)
    : history_(history),
      view_(std::move(view)),
      filter_(filter),
      order_(order),
      position_(order == Order::oldestFirst ? 1 : view_.sequence()) {
  if (after != 0 && !precedes(after, position_)) {
    position_ = following(after);
  }
  for (const std::string& author : filter.authors) {
    nextByAuthor_.push_back(history.seekAuthor(author, position_, order));
  }
}

std::optional<std::uint64_t> HistorySearch::next() {
  while (position_ >= 1 && position_ <= view_.sequence()) {
    const std::uint64_t candidate = position_;
    for (const auto part : {&HistorySearch::seekSequences, &HistorySearch::seekPeriod,
                            &HistorySearch::seekAuthors, &HistorySearch::seekBox}) {
      position_ = position_ == candidate ? (this->*part)() : position_;
    }
    if (position_ == candidate) {
      position_ = following(candidate);
      return candidate;
    }
  }
  return std::nullopt;
}

std::uint64_t HistorySearch::seekSequences() {
  const core::SequenceSet& ranges = filter_.sequences;
  if (ranges.empty()) {
    return position_;
  }
  if (order_ == Order::oldestFirst) {
    const auto range = std::ranges::lower_bound(ranges, position_, {}, &core::SequenceRange::last);
    return range == ranges.end() ? 0 : std::max(position_, range->first);
  }
  const auto past = std::ranges::upper_bound(ranges, position_, {}, &core::SequenceRange::first);
  return past == ranges.begin() ? 0 : std::min(position_, std::prev(past)->last);
}

std::uint64_t HistorySearch::seekPeriod() {
  if (!filter_.sinceMicroseconds && !filter_.untilMicroseconds) {
    return position_;
  }
  const std::int64_t since = filter_.sinceMicroseconds.value_or(INT64_MIN);
  const std::int64_t until = filter_.untilMicroseconds.value_or(INT64_MAX);
  return since < until ? history_.seekPeriod({since, until - 1}, position_, order_) : 0;
}

std::uint64_t HistorySearch::seekAuthors() {
  std::uint64_t nearest = nextByAuthor_.empty() ? position_ : 0;
  for (std::size_t index = 0; index < nextByAuthor_.size(); ++index) {
    std::uint64_t& own = nextByAuthor_[index];
    if (precedes(own, position_)) {
      own = history_.seekAuthor(filter_.authors[index], position_, order_);
    }
    nearest = precedes(own, nearest) ? own : nearest;
  }
  return nearest;
}

std::uint64_t HistorySearch::seekBox() {
  if (!filter_.box) {
    return position_;
  }
  if (const std::uint64_t next = reachingBox_ ? seek(*reachingBox_, position_, order_) : position_;
      next != position_) {
    return next;
  }
  const auto isInBox = [this](const core::EditBrush& brush) {
    return core::brushMeets(brush, *filter_.box);
  };
  if (history_.kindOf(position_) == History::Kind::brushes &&
      std::ranges::any_of(view_.brushesChangedBy(position_), isInBox)) {
    return position_;
  }
  if (++boxMissCount_ == kMaxBoxMisses) {
    reachingBox_ = view_.transactionsIn(*filter_.box);
  }
  return following(position_);
}

std::uint64_t HistorySearch::following(std::uint64_t sequence) const {
  return order_ == Order::oldestFirst ? sequence + 1 : sequence - 1;
}

bool HistorySearch::precedes(std::uint64_t first, std::uint64_t second) const {
  if (first == 0 || second == 0) {
    return first != 0;
  }
  return order_ == Order::oldestFirst ? first < second : first > second;
}

}  // namespace voxelforge::server
