#include "cli/load/histogram.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace voxelforge::cli {
namespace {

/// Bucket n holds the durations up to the shortest times the ratio to the power of n.
constexpr double kShortestMilliseconds = 0.01;
constexpr double kRatio = 1.01;

}  // namespace

void Histogram::add(Clock::duration duration) {
  const double milliseconds = std::chrono::duration<double, std::milli>(duration).count();
  const auto bucket = static_cast<std::size_t>(
      std::ceil(std::log(std::max(1.0, milliseconds / kShortestMilliseconds)) / std::log(kRatio)));
  buckets_.resize(std::max(buckets_.size(), bucket + 1));
  ++buckets_[bucket];
  ++count_;
}

void Histogram::add(const Histogram& other) {
  buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
  for (std::size_t bucket = 0; bucket < other.buckets_.size(); ++bucket) {
    buckets_[bucket] += other.buckets_[bucket];
  }
  count_ += other.count_;
}

double Histogram::percentileMilliseconds(double share) const {
  std::uint64_t within = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    within += buckets_[bucket];
    if (static_cast<double>(within) >= share * static_cast<double>(count_)) {
      return kShortestMilliseconds * std::pow(kRatio, bucket);
    }
  }
  return 0;
}

std::string Histogram::json() const {
  if (count_ == 0) {
    return R"({"count":0})";
  }
  return fmt::format(R"({{"count":{},"p50":{:.2f},"p90":{:.2f},"p99":{:.2f},"max":{:.2f}}})",
                     count_, percentileMilliseconds(0.5), percentileMilliseconds(0.9),
                     percentileMilliseconds(0.99), percentileMilliseconds(1));
}

}  // namespace voxelforge::cli
