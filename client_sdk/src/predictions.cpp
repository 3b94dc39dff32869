#include "predictions.h"

#include <algorithm>
#include <utility>

namespace voxelforge::client {

using namespace VoxelForgeCore;

WorldView Forecast::compose() const {
  Brushes all;
  for (const auto& [number, brushes] : predicted) {
    all.insert(all.end(), brushes->begin(), brushes->end());
  }
  return all.empty() ? confirmed->world : confirmed->world.withBrushes(all);
}

template <typename Predicate>
void Predictions::removeIf(const Predicate& isOver) {
  const std::size_t removedCount = std::erase_if(predictions_, [&](const Prediction& prediction) {
    const bool goes = isOver(prediction);
    brushCount_ -= goes ? prediction.brushes->size() : 0;
    return goes;
  });
  if (removedCount > 0) {
    publish();
  }
}

std::uint64_t Predictions::addOwn(const EditRequest& request) {
  const std::lock_guard lock(mutex_);
  return add(request, std::nullopt);
}

void Predictions::settle(std::uint64_t number, std::uint64_t sequence) {
  const std::lock_guard lock(mutex_);
  const auto settled = std::ranges::find(predictions_, number, &Prediction::number);
  if (settled != predictions_.end()) {
    settled->sequence = sequence;
    removeIf([&](const Prediction& prediction) { return isOvertaken(prediction); });
    if (!confirmed_) {
      publish();
    }
  }
}

void Predictions::addForeign(const EditRequest& request) {
  const std::lock_guard lock(mutex_);
  add(request, Clock::now() + timeout_);
}

void Predictions::withdraw(const std::string& requestId) {
  const std::lock_guard lock(mutex_);
  removeIf([&](const Prediction& prediction) {
    return prediction.deadline && prediction.requestId == requestId;
  });
}

Predictions::Clock::time_point Predictions::expire() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  removeIf([&](const Prediction& prediction) {
    return prediction.deadline && *prediction.deadline <= now;
  });
  Clock::time_point soonest = now + timeout_;
  for (const Prediction& prediction : predictions_) {
    soonest = std::min(soonest, prediction.deadline.value_or(soonest));
  }
  return soonest;
}

void Predictions::setAccess(const WorldInfo& world) {
  const std::lock_guard lock(mutex_);
  author_ = world.access.author;
  rights_ = world.access.miningRights();
  palette_ = world.configuration.palette;
}

void Predictions::advance(std::shared_ptr<const Area> confirmed, const AreaNews& news,
                          std::span<const std::uint64_t> requestTags) {
  const std::lock_guard lock(mutex_);
  confirmed_.swap(confirmed);
  std::ranges::copy(news.changes, std::back_inserter(news_.changes));
  std::ranges::copy(news.unwatched, std::back_inserter(news_.unwatched));
  removeIf([&](const Prediction& prediction) {
    const std::uint64_t tag =
        requestTag(prediction.author.empty() ? author_ : prediction.author, prediction.requestId);
    return isOvertaken(prediction) || std::ranges::find(requestTags, tag) != requestTags.end();
  });
  publish();
}

void Predictions::restart(std::size_t capacity) {
  const std::lock_guard lock(mutex_);
  capacity_ = capacity;
  confirmed_.reset();
  news_ = {};
  removeIf([](const Prediction&) { return true; });
}

std::vector<Predictions::Pending> Predictions::pending() const {
  const std::lock_guard lock(mutex_);
  std::vector<Pending> all;
  for (const Prediction& prediction : predictions_) {
    all.push_back({prediction.number, prediction.brushes, prediction.sequence});
  }
  return all;
}

void Predictions::confirm(std::uint64_t number) {
  const std::lock_guard lock(mutex_);
  removeIf([&](const Prediction& prediction) { return prediction.number == number; });
}

std::optional<std::uint64_t> Predictions::changeAfter(std::uint64_t version,
                                                      const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return version_ > version; });
  return stop.stop_requested() ? std::nullopt : std::optional(version_);
}

std::optional<Forecast> Predictions::takeAfter(std::uint64_t version, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return confirmed_ && version_ > version; });
  if (stop.stop_requested()) {
    return std::nullopt;
  }
  Forecast forecast{version_, confirmed_, std::exchange(news_, {})};
  for (const Prediction& prediction : predictions_) {
    // A prediction that reaches a dense cell is left out. That cell's tile comes from the server
    // without the prediction, and so would not meet its predicted neighbours.
    if (!confirmed_->layout->reachesDenseCell(*prediction.brushes)) {
      forecast.predicted.emplace(prediction.number, prediction.brushes);
    }
  }
  return forecast;
}

std::set<std::uint64_t> Predictions::missingAssets() const {
  const std::lock_guard lock(mutex_);
  std::set<std::uint64_t> hashes;
  for (const Prediction& prediction : predictions_) {
    for (const EditBrush& brush : *prediction.brushes) {
      if (brush.asset != 0 && confirmed_ && !confirmed_->world.findAsset(brush.asset)) {
        hashes.insert(brush.asset);
      }
    }
  }
  return hashes;
}

/// Gives 0, which no prediction has, if the request is not predicted.
std::uint64_t Predictions::add(const EditRequest& request,
                               std::optional<Clock::time_point> deadline) {
  const auto isRepeat = [&](const Prediction& other) { return isSameRequest(other, request); };
  if (!isEnabled_ || request.brushes.empty() || brushCount_ + request.brushes.size() > capacity_ ||
      std::ranges::any_of(predictions_, isRepeat)) {
    return 0;
  }
  brushCount_ += request.brushes.size();
  predictions_.push_back({++lastNumber_, request.requestId, request.author,
                          std::make_shared<const Forecast::Brushes>(
                              withMiningRules(request.brushes, request.terms, rights_, palette_)),
                          deadline});
  publish();
  return lastNumber_;
}

bool Predictions::isSameRequest(const Prediction& prediction, const EditRequest& request) const {
  const auto resolved = [&](const std::string& author) -> const std::string& {
    return author.empty() ? author_ : author;
  };
  return prediction.requestId == request.requestId &&
         resolved(prediction.author) == resolved(request.author);
}

bool Predictions::isOvertaken(const Prediction& prediction) const {
  return prediction.sequence &&
         *prediction.sequence <= (confirmed_ ? confirmed_->cursor.sequence : 0);
}

void Predictions::publish() {
  ++version_;
  changed_.notify_all();
}

}  // namespace voxelforge::client
