// The edits that a client shows before the server has them, and in local mode the area under them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/world.h"
#include "area.h"
#include "voxelforge/client/world_info.h"

namespace voxelforge::client {

/// One state of the log and the predictions together. It never changes.
struct Forecast {
  using Brushes = std::vector<VoxelForgeCore::EditBrush>;

  /// The world to mesh.
  VoxelForgeCore::WorldView compose() const;

  /// Rises with each change.
  std::uint64_t version{};
  std::shared_ptr<const Area> confirmed;
  /// Since the forecast that was taken before it.
  AreaNews news;
  /// By the prediction's number, which is also their order.
  std::map<std::uint64_t, std::shared_ptr<const Brushes>> predicted;
};

/// A prediction is removed in the same step that adds its log entry. So no forecast has an edit
/// twice, or lacks it between its acknowledgement and its entry. Requests must be normalised.
/// Thread-safe.
class Predictions {
 public:
  using Clock = std::chrono::steady_clock;

  /// One prediction, for a client that has no area.
  struct Pending {
    std::uint64_t number{};
    std::shared_ptr<const Forecast::Brushes> brushes;
    /// Of its entry, once that is known.
    std::optional<std::uint64_t> sequence;
  };

  /// If not enabled, this only passes the area on. It holds at most `capacity` brushes.
  Predictions(bool isEnabled, std::size_t capacity, Clock::duration timeout)
      : isEnabled_(isEnabled), timeout_(timeout), capacity_(capacity) {}

  /// Predicts an edit that this client submits, and gives a number for `settle`.
  std::uint64_t addOwn(const VoxelForgeCore::EditRequest& request);
  /// Records the sequence that the edit got, or 0 if it got none. The prediction is then kept only
  /// until the log reaches that sequence.
  void settle(std::uint64_t number, std::uint64_t sequence);

  /// Predicts an edit that somebody else submits.
  void addForeign(const VoxelForgeCore::EditRequest& request);
  void withdraw(const std::string& requestId);
  /// Withdraws the predictions that are past their deadline, and gives the soonest time at which
  /// another can expire.
  Clock::time_point expire();

  /// Sets the author of requests that name none, and the mining rules for later predictions.
  void setAccess(const WorldInfo& world);
  /// Moves on to a later area, and ends the predictions whose entries it holds. `requestTags`
  /// identifies the requests of the entries that it has gained.
  void advance(std::shared_ptr<const Area> confirmed, const AreaNews& news,
               std::span<const std::uint64_t> requestTags);
  /// Forgets the area and every prediction.
  void restart(std::size_t capacity);

  // For streamed mode.

  /// In their order.
  std::vector<Pending> pending() const;
  /// Ends a prediction that the server's tiles have taken over.
  void confirm(std::uint64_t number);
  /// Waits for a change after `version`, and gives the new one. Empty if stopped first.
  std::optional<std::uint64_t> changeAfter(std::uint64_t version,
                                           const std::stop_token& stop) const;

  // For local mode.

  /// Waits for a forecast later than `version`. Empty if stopped first. Only one caller may take
  /// forecasts, since each holds only the news since the one before.
  std::optional<Forecast> takeAfter(std::uint64_t version, const std::stop_token& stop);
  /// The stamps that predicted pastes name and the area lacks.
  std::set<std::uint64_t> missingAssets() const;

 private:
  struct Prediction {
    std::uint64_t number{};
    std::string requestId;
    std::string author;
    std::shared_ptr<const Forecast::Brushes> brushes;
    /// For a foreign edit.
    std::optional<Clock::time_point> deadline;
    /// For an edit of this client, once it is settled.
    std::optional<std::uint64_t> sequence;
  };

  // These need the lock.
  std::uint64_t add(const VoxelForgeCore::EditRequest& request,
                    std::optional<Clock::time_point> deadline);
  bool isSameRequest(const Prediction& prediction,
                     const VoxelForgeCore::EditRequest& request) const;
  bool isOvertaken(const Prediction& prediction) const;
  template <typename Predicate>
  void removeIf(const Predicate& isOver);
  void publish();

  const bool isEnabled_;
  const Clock::duration timeout_;

  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::size_t capacity_;
  std::string author_;
  VoxelForgeCore::MiningRights rights_;
  VoxelForgeCore::Palette palette_;
  std::shared_ptr<const Area> confirmed_;
  AreaNews news_;
  std::vector<Prediction> predictions_;
  std::size_t brushCount_{};
  std::uint64_t lastNumber_{};
  std::uint64_t version_{};
};

}  // namespace voxelforge::client
