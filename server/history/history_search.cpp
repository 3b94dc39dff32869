#include "server/history/history_search.h"

#include <algorithm>

#include "server/base/store_error.h"

namespace voxelforge::server {
namespace {

/// Each search of a box adjusts how many entries the next one covers, to find about this many.
constexpr std::size_t kBoxMatchesPerSearch = 256;
constexpr std::uint64_t kStretchFactor = 4;

}  // namespace

HistorySearch::HistorySearch(const Timeline& timeline, core::WorldView view,
                             const core::EditFilter& filter, Order order, std::uint64_t after)
    : timeline_(timeline),
      view_(std::move(view)),
      filter_(filter),
      order_(order),
      position_(order == Order::oldestFirst ? 1 : view_.sequence()),
      byAuthor_(std::max<std::size_t>(
          filter.authors.size(), filter.sinceMicroseconds || filter.untilMicroseconds ? 1 : 0)),
      boxStretch_(kBoxMatchesPerSearch) {
  if (after != 0 && !precedes(after, position_)) {
    position_ = following(after);
  }
}

std::optional<std::uint64_t> HistorySearch::next() {
  while (position_ >= 1 && position_ <= view_.sequence()) {
    const std::uint64_t candidate = position_;
    for (const auto part : {&HistorySearch::seekSequences, &HistorySearch::seekAuthorsInPeriod,
                            &HistorySearch::seekBox}) {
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

std::uint64_t HistorySearch::seekAuthorsInPeriod() {
  std::uint64_t nearest = byAuthor_.empty() ? position_ : 0;
  for (std::size_t index = 0; index < byAuthor_.size(); ++index) {
    const std::uint64_t own = seek(byAuthor_[index], [this, index](auto& range, Matches& matches) {
      return fetchByAuthor(
          filter_.authors.empty() ? std::nullopt : std::optional(filter_.authors[index]), range,
          matches);
    });
    nearest = precedes(own, nearest) ? own : nearest;
  }
  return nearest;
}

std::uint64_t HistorySearch::seekBox() {
  return filter_.box ? seek(inBox_, std::bind_front(&HistorySearch::fetchInBox, this)) : position_;
}

std::uint64_t HistorySearch::seek(Matches& matches, const Fetch& fetch) {
  while (!matches.found.empty() && precedes(matches.found.front(), position_)) {
    matches.found.pop_front();
  }
  while (matches.found.empty()) {
    const bool isAhead = matches.searchedTo != 0 && !precedes(matches.searchedTo, position_);
    const std::uint64_t start = isAhead ? following(matches.searchedTo) : position_;
    if (start < 1 || start > view_.sequence()) {
      return 0;
    }
    matches.searchedTo =
        fetch(order_ == Order::oldestFirst ? core::SequenceRange{start, view_.sequence()}
                                           : core::SequenceRange{1, start},
              matches);
  }
  return matches.found.front();
}

std::uint64_t HistorySearch::fetchByAuthor(const std::optional<std::string>& author,
                                           const core::SequenceRange& range,
                                           Matches& matches) const {
  const std::int64_t since = filter_.sinceMicroseconds.value_or(INT64_MIN);
  const std::int64_t until = filter_.untilMicroseconds.value_or(INT64_MAX);
  const std::optional<core::SequenceRange> stretch =
      since < until ? timeline_.periods().nextStretch({since, until - 1}, range, order_)
                    : std::nullopt;
  if (!stretch) {
    return endOf(range);
  }
  const absl::StatusOr<std::vector<std::uint64_t>> found =
      timeline_.search({*stretch, order_, {since, until - 1}, author});
  throwIfFailed(found.status());
  matches.found.assign(found->begin(), found->end());
  return found->size() == kMaxSearchResults ? found->back() : endOf(*stretch);
}

std::uint64_t HistorySearch::fetchInBox(const core::SequenceRange& range, Matches& matches) {
  const std::uint64_t length = std::min(boxStretch_ - 1, range.last - range.first);
  const core::SequenceRange stretch = order_ == Order::oldestFirst
                                          ? core::SequenceRange{range.first, range.first + length}
                                          : core::SequenceRange{range.last - length, range.last};
  std::vector<std::uint64_t> found =
      core::Paging::transactionsMeeting(view_, *filter_.box, stretch);
  if (found.size() < kBoxMatchesPerSearch) {
    boxStretch_ = std::min(boxStretch_ * kStretchFactor, view_.sequence());
  } else if (found.size() > kBoxMatchesPerSearch * kStretchFactor) {
    boxStretch_ /= kStretchFactor;
  }
  if (order_ == Order::newestFirst) {
    std::ranges::reverse(found);
  }
  matches.found.assign(found.begin(), found.end());
  return endOf(stretch);
}

std::uint64_t HistorySearch::endOf(const core::SequenceRange& range) const {
  return order_ == Order::oldestFirst ? range.last : range.first;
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
