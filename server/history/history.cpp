#include "server/history/history.h"

#include <algorithm>

namespace voxelforge::server {
namespace {

/// Few enough that the sequencer never waits long for a reader.
constexpr std::uint64_t kEntriesPerLock = 4096;
constexpr std::uint64_t kRecordsPerBlock = 1024;
constexpr std::size_t kMaxSimilarAuthors = 5;

}  // namespace

std::uint64_t seek(std::span<const std::uint64_t> sorted, std::uint64_t start, Order order) {
  if (order == Order::oldestFirst) {
    const auto found = std::ranges::lower_bound(sorted, start);
    return found == sorted.end() ? 0 : *found;
  }
  const auto past = std::ranges::upper_bound(sorted, start);
  return past == sorted.begin() ? 0 : *std::prev(past);
}

void History::add(const core::LogEntry& entry) {
  const std::lock_guard lock(mutex_);
  Kind kind = Kind::other;
  if (!entry.request.action) {
    kind = Kind::brushes;
    for (const core::Yield& yield : entry.yields) {
      if (yield.dug != 0) {
        volumes_.push_back({yield.material, 0, static_cast<std::uint64_t>(yield.dug)});
      }
      if (yield.added != 0) {
        volumes_.push_back({yield.material, 1, static_cast<std::uint64_t>(yield.added)});
      }
    }
  } else if (core::actionAs<core::Rollback>(entry.request) != nullptr) {
    kind = Kind::rollback;
  }
  const std::int64_t time = entry.timeMicroseconds;
  if (records_.size() % kRecordsPerBlock == 0) {
    blockPeriods_.push_back({time, time});
  }
  Period& block = blockPeriods_.back();
  block = {std::min(block.firstMicroseconds, time), std::max(block.lastMicroseconds, time)};
  records_.push_back({time, entry.chain, volumes_.size(), kind});
  sequencesByAuthor_[entry.request.author].push_back(entry.sequence);
  for (const std::string_view name : core::namedAuthors(entry.request)) {
    nameHashes_.insert(std::hash<std::string_view>()(name));
  }
}

void History::eraseAuthors(std::vector<std::uint64_t> sequences) {
  if (sequences.empty()) {
    return;
  }
  std::ranges::sort(sequences);
  const auto isErased = [&](std::uint64_t one) {
    return std::ranges::binary_search(sequences, one);
  };
  std::vector<std::uint64_t> erased;
  const std::lock_guard lock(mutex_);
  // An erasure comes a stretch of the log at a time, so only that stretch is looked at.
  for (auto& [author, own] : sequencesByAuthor_) {
    const auto first = std::ranges::lower_bound(own, sequences.front());
    const auto end = std::ranges::upper_bound(own, sequences.back());
    std::copy_if(first, end, std::back_inserter(erased), isErased);
    own.erase(std::remove_if(first, end, isErased), end);
  }
  std::vector<std::uint64_t>& nameless = sequencesByAuthor_[""];
  const auto place = std::ranges::lower_bound(nameless, sequences.front());
  const auto count =
      std::ranges::upper_bound(nameless, sequences.back()) - place + std::ssize(erased);
  const auto stretch = nameless.insert(place, erased.begin(), erased.end());
  std::sort(stretch, stretch + count);
  std::erase_if(sequencesByAuthor_, [](const auto& author) { return author.second.empty(); });
}

History::Kind History::kindOf(std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  return records_[sequence - 1].kind;
}

core::LogCursor History::cursorAt(std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  return {sequence, records_[sequence - 1].chain};
}

std::uint64_t History::seekPeriod(const Period& period, std::uint64_t start, Order order) const {
  const bool rises = order == Order::oldestFirst;
  const std::lock_guard lock(mutex_);
  for (std::uint64_t sequence = start; sequence >= 1 && sequence <= records_.size();) {
    const std::uint64_t block = (sequence - 1) / kRecordsPerBlock;
    const std::int64_t time = records_[sequence - 1].timeMicroseconds;
    if (period.meets({time, time})) {
      return sequence;
    }
    if (period.meets(blockPeriods_[block])) {
      sequence = rises ? sequence + 1 : sequence - 1;
    } else {
      sequence = rises ? (block + 1) * kRecordsPerBlock + 1 : block * kRecordsPerBlock;
    }
  }
  return 0;
}

std::string History::authorAfter(const std::string& previous) const {
  const std::lock_guard lock(mutex_);
  // The empty name of the entries with no author sorts first, and so is never found.
  const auto next = sequencesByAuthor_.upper_bound(previous);
  return next == sequencesByAuthor_.end() ? std::string() : next->first;
}

std::vector<std::string> History::authorsLike(const std::string& name) const {
  if (!name.empty() && seekAuthor(name, 1, Order::oldestFirst) != 0) {
    return {name};
  }
  std::set<std::pair<std::size_t, std::string>> nearest;
  for (std::string author = authorAfter(""); !author.empty(); author = authorAfter(author)) {
    nearest.emplace(core::nameDistance(name, author), author);
    if (nearest.size() > kMaxSimilarAuthors) {
      nearest.erase(std::prev(nearest.end()));
    }
  }
  std::vector<std::string> authors;
  authors.reserve(nearest.size());
  for (const auto& [distance, author] : nearest) {
    authors.push_back(author);
  }
  return authors;
}

std::uint64_t History::seekAuthor(const std::string& author, std::uint64_t start,
                                  Order order) const {
  const std::lock_guard lock(mutex_);
  const auto found = sequencesByAuthor_.find(author);
  return found == sequencesByAuthor_.end() ? 0 : seek(found->second, start, order);
}

bool History::mayHoldName(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return sequencesByAuthor_.contains(name) ||
         nameHashes_.contains(std::hash<std::string_view>()(name));
}

absl::StatusOr<core::Yields> History::rollbackYields(const core::WorldView& view,
                                                     const core::SequenceSet& entries) const {
  std::string error;
  const std::optional<core::RollbackEffect> effect = view.previewRollback(entries, error);
  if (!effect) {
    return absl::InvalidArgumentError(error);
  }
  return yieldsOf(*effect);
}

core::Yields History::yieldsOf(const core::RollbackEffect& effect) const {
  core::Yields byMaterial(256);
  const auto add = [&](std::uint64_t first, std::uint64_t last, std::int64_t sign) {
    const std::lock_guard lock(mutex_);
    const std::uint64_t start = first == 1 ? 0 : records_[first - 2].volumesEnd;
    for (std::uint64_t index = start; index < records_[last - 1].volumesEnd; ++index) {
      const Volume volume = volumes_[index];
      core::Yield& yield = byMaterial[volume.material];
      yield.material = volume.material;
      (volume.isAdded != 0 ? yield.added : yield.dug) +=
          sign * static_cast<std::int64_t>(volume.count);
    }
  };
  for (const auto& [entries, sign] : {std::pair(&effect.reverted, -1), {&effect.restored, 1}}) {
    for (const auto& [first, last] : *entries) {
      for (std::uint64_t start = first; start <= last; start += kEntriesPerLock) {
        add(start, std::min(last, start + kEntriesPerLock - 1), sign);
      }
    }
  }
  std::erase_if(byMaterial, [](const core::Yield& one) { return one.dug == 0 && one.added == 0; });
  byMaterial.shrink_to_fit();
  return byMaterial;
}

}  // namespace voxelforge::server
