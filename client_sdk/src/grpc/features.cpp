#include "grpc/features.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;

/// When an edit fails the feature check, this stream sends an empty edit instead, which any server
/// refuses. The server's refusal keeps the edit's place among the answers, and is replaced on
/// reading.
class FeatureCheckedEdits final : public EditStream {
 public:
  FeatureCheckedEdits(std::unique_ptr<EditStream> stream, FetchFeatures fetch)
      : stream_(std::move(stream)), fetch_(std::move(fetch)) {}

  bool write(const EditRequest& edit) override {
    const std::uint64_t number = writtenCount_++;
    absl::Status status = checkFeaturesOf(edit, fetch_);
    if (status.ok()) {
      return stream_->write(edit);
    }
    std::unique_lock lock(mutex_);
    refusals_[number] = {edit.requestId, std::move(status)};
    lock.unlock();
    return stream_->write({});
  }

  std::optional<EditAnswer> read() override {
    std::optional<EditAnswer> answer = stream_->read();
    const std::lock_guard lock(mutex_);
    auto refusal = refusals_.extract(readCount_++);
    return answer && refusal ? std::move(refusal.mapped()) : std::move(answer);
  }

  void closeWrites() override { stream_->closeWrites(); }
  absl::Status finish() override { return stream_->finish(); }

 private:
  const std::unique_ptr<EditStream> stream_;
  const FetchFeatures fetch_;
  std::uint64_t writtenCount_{};
  std::uint64_t readCount_{};

  std::mutex mutex_;
  /// By the edit's place in the stream.
  std::map<std::uint64_t, EditAnswer> refusals_;
};

std::vector<std::string_view> featuresNeededBy(const EditRequest& edit) {
  const auto has = [&](EditBrush::Operation operation) {
    return std::ranges::find(edit.brushes, operation, &EditBrush::operation) != edit.brushes.end();
  };
  std::vector<std::string_view> needed;
  if (edit.terms.collapse || has(EditBrush::Operation::collapse)) {
    needed.emplace_back("edit.collapse");
  }
  if (has(EditBrush::Operation::harvest) || has(EditBrush::Operation::plant)) {
    needed.emplace_back("edit.scatter");
  }
  return needed;
}

}  // namespace

absl::Status missingFeatureError(std::string_view feature) {
  return absl::UnimplementedError(
      absl::StrCat("the server lacks the feature \"", std::string(feature), "\""));
}

absl::Status checkFeaturesOf(const EditRequest& edit, const FetchFeatures& fetch) {
  for (const std::string_view needed : featuresNeededBy(edit)) {
    const absl::StatusOr<std::vector<std::string>> features = fetch();
    if (!features.ok()) {
      return features.status();
    }
    if (std::ranges::find(*features, needed) == features->end()) {
      return missingFeatureError(needed);
    }
  }
  return absl::OkStatus();
}

std::unique_ptr<EditStream> withFeatureChecks(std::unique_ptr<EditStream> stream,
                                              FetchFeatures fetch) {
  return std::make_unique<FeatureCheckedEdits>(std::move(stream), std::move(fetch));
}

}  // namespace voxelforge::client
