// The calls that the game makes. They only touch the shared state; link.cpp does the waiting.
#include "voxelforge/client/client.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "checks.h"
#include "client_state.h"
#include "connector.h"
#include "link.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using std::chrono::milliseconds;

bool needSameTiles(const View& a, const View& b) {
  const auto tileOf = [](const Vec3d& viewpoint) { return tileAt(viewpoint, 0); };
  return a.lodCount == b.lodCount && a.radius == b.radius &&
         std::ranges::equal(a.viewpointsVoxels, b.viewpointsVoxels, {}, tileOf, tileOf);
}

template <typename Kind>
std::size_t countOf(const std::vector<Event>& events) {
  return std::ranges::count_if(
      events, [](const Event& event) { return std::holds_alternative<Kind>(event); });
}

class ThreadedClient final : public Client {
 public:
  ThreadedClient(const ClientOptions& options, Connector connector)
      : state_(options),
        link_([this, connector = std::move(connector)](const std::stop_token& stop) {
          keepLinked(state_, connector, stop);
        }) {}

  absl::Status setToken(std::string token) override {
    const ClientOptions& options = state_.options;
    absl::Status status =
        options.offline ? absl::OkStatus() : checkedToken(token, options.connection).status();
    if (status.ok()) {
      state_.token.set(std::move(token));
    }
    return status;
  }

  absl::StatusOr<std::uint64_t> setView(View view) override {
    if (const absl::Status status = checkView(view); !status.ok()) {
      return status;
    }
    // A game sets its view every frame, and each update wakes a thread.
    if (const NumberedView wanted = state_.view.get(); needSameTiles(wanted.view, view)) {
      return wanted.number;
    }
    const auto replace = [&](NumberedView& wanted) {
      wanted = {wanted.number + 1, std::move(view)};
    };
    return state_.view.update(replace).number;
  }

  absl::StatusOr<std::uint64_t> awaitTiles(const VoxelBox& boxVoxels,
                                           std::uint64_t minSequence) override {
    return state_.display.awaitTiles(boxVoxels, minSequence);
  }

  void cancelWait(std::uint64_t waitNumber) override { state_.display.cancelWait(waitNumber); }

  absl::StatusOr<std::string> submit(EditRequest edit) override {
    const absl::StatusOr<EditRequest> checked =
        checkedEdit(std::move(edit), state_.brushLimits.get());
    if (const absl::Status status = checked.ok() ? state_.outbox.add(*checked) : checked.status();
        !status.ok()) {
      return status;
    }
    return checked->requestId;
  }

  absl::StatusOr<std::string> predict(EditRequest edit) override {
    const absl::StatusOr<EditRequest> checked =
        checkedEdit(std::move(edit), state_.brushLimits.get());
    if (!checked.ok()) {
      return checked.status();
    }
    if (checked->action) {
      return absl::InvalidArgumentError("action: only brushes can be predicted");
    }
    state_.predictions.addForeign(*checked);
    return checked->requestId;
  }

  void withdraw(const std::string& requestId) override { state_.predictions.withdraw(requestId); }

  absl::StatusOr<std::uint64_t> castRay(const RayQuery& ray) override {
    return state_.queries.add(ray);
  }

  absl::StatusOr<std::uint64_t> findSpawns(const SpawnQuery& query) override {
    return state_.queries.add(query);
  }

  absl::StatusOr<std::uint64_t> samplePoints(PointQuery query) override {
    if (const absl::Status status = checkPoints(query.pointsVoxels); !status.ok()) {
      return status;
    }
    return state_.queries.add(std::move(query));
  }

  absl::StatusOr<std::uint64_t> previewEdit(PreviewQuery query) override {
    absl::StatusOr<EditRequest> checked =
        checkedEdit(std::move(query.edit), state_.brushLimits.get());
    if (!checked.ok()) {
      return checked.status();
    }
    return state_.queries.add(PreviewQuery{*std::move(checked), query.withTiles});
  }

  absl::StatusOr<std::uint64_t> copyTerrain(const VoxelBox& boxVoxels) override {
    return state_.queries.add(boxVoxels);
  }

  absl::StatusOr<std::uint64_t> findPath(PathQuery query) override {
    if (const absl::Status status = checkPathQuery(query); !status.ok()) {
      return status;
    }
    return state_.queries.add(std::move(query));
  }

  absl::StatusOr<std::uint64_t> watchPath(PathQuery query) override {
    if (state_.options.atSequence) {
      return absl::InvalidArgumentError("a past state has no changes to watch; use findPath");
    }
    if (const absl::Status status = checkPathQuery(query); !status.ok()) {
      return status;
    }
    return state_.pathWatches.add(std::move(query));
  }

  void cancelPathWatch(std::uint64_t watchNumber) override {
    state_.pathWatches.cancel(watchNumber);
  }

  std::vector<Event> poll(milliseconds timeout, std::size_t maxEvents) override {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + std::min(timeout, kLongestWait);
    std::vector<Event> events;
    // Deadlines need no timer thread, because this loop wakes at each one that falls in its wait.
    do {
      const Clock::time_point wakeTime = std::min(
          {end, state_.outbox.expire(), state_.queries.expire(), state_.predictions.expire()});
      events = state_.events.take(wakeTime, maxEvents);
    } while (events.empty() && maxEvents > 0 && Clock::now() < end);
    state_.outbox.release(countOf<EditFinished>(events));
    state_.queries.release(countOf<QueryFinished>(events));
    return events;
  }

 private:
  ClientState state_;
  std::jthread link_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> createClient(const ClientOptions& options,
                                                     Connector connector) {
  if (const absl::Status status = checkOptions(options); !status.ok()) {
    return status;
  }
  return std::make_unique<ThreadedClient>(options, std::move(connector));
}

absl::StatusOr<std::string> Client::undo(std::uint64_t sequence, std::string requestId) {
  return submit(
      {.requestId = std::move(requestId), .action = Rollback{.entries = {{sequence, sequence}}}});
}

absl::StatusOr<std::string> Client::upload(Stamp stamp, std::string requestId) {
  return submit({.requestId = std::move(requestId), .action = AddAsset{std::move(stamp)}});
}

}  // namespace voxelforge::client
