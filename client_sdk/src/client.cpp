// The calls that the game makes. They only touch the shared state; link.cpp does the waiting.
#include "voxelforge/client/client.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "client_state.h"
#include "link.h"

namespace voxelforge::client {
namespace {

using namespace VoxelForgeCore;
using std::chrono::milliseconds;

constexpr std::int64_t kMaxMeshThreads = 256;
/// Keeps sums of times from overflowing.
constexpr milliseconds kLongestWait = std::chrono::hours(24 * 365);

absl::Status checkRange(const char* name, std::int64_t value, std::int64_t lowest,
                        std::int64_t highest) {
  if (value >= lowest && value <= highest) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(name, ": must be from ", lowest, " to ", highest, ", not ", value));
}

absl::Status checkOptions(const ClientOptions& options) {
  absl::Status status = checkRange("meshThreads", options.meshThreads, 1, kMaxMeshThreads);
  for (const auto& [name, duration] : {std::pair{"callTimeout", options.connection.callTimeout},
                                       {"editTimeout", options.editTimeout},
                                       {"maxReconnectDelay", options.maxReconnectDelay},
                                       {"hashCheckInterval", options.hashCheckInterval}}) {
    status.Update(checkRange(name, duration.count(), 1, kLongestWait.count()));
  }
  return status;
}

absl::Status checkView(const View& view) {
  absl::Status status =
      checkRange("the number of viewpoints", std::ssize(view.viewpointsVoxels), 1, kMaxViewpoints);
  status.Update(checkRange("lodCount", view.lodCount.value_or(1), 1, kMaxLod + 1));
  status.Update(
      checkRange("radius", view.radius.value_or(kMinViewRadius), kMinViewRadius, kMaxViewRadius));
  const auto outside = std::ranges::find_if_not(view.viewpointsVoxels, isInWorld);
  if (outside != view.viewpointsVoxels.end()) {
    status.Update(absl::InvalidArgumentError(
        absl::StrCat("viewpointsVoxels[", outside - view.viewpointsVoxels.begin(),
                     "]: each coordinate must be within ", kCoordinateLimitVoxels, " of zero")));
  }
  return status;
}

bool needSameTiles(const View& a, const View& b) {
  const auto tileOf = [](const Vec3d& viewpoint) { return tileAt(viewpoint, 0); };
  return a.lodCount == b.lodCount && a.radius == b.radius &&
         std::ranges::equal(a.viewpointsVoxels, b.viewpointsVoxels, {}, tileOf, tileOf);
}

class ThreadedClient final : public Client {
 public:
  ThreadedClient(const ClientOptions& options, Connector connector)
      : state_(options),
        link_([this, connector = std::move(connector)](const std::stop_token& stop) {
          keepLinked(state_, connector, stop);
        }) {}

  absl::StatusOr<std::uint64_t> setView(View view) override {
    if (const absl::Status status = checkView(view); !status.ok()) {
      return status;
    }
    const auto replace = [&](NumberedView& wanted) {
      if (!needSameTiles(wanted.view, view)) {
        wanted = {wanted.number + 1, std::move(view)};
      }
    };
    return state_.view.update(replace).number;
  }

  absl::StatusOr<std::string> submit(EditRequest edit) override {
    return state_.outbox.add(std::move(edit));
  }

  std::vector<Event> poll(milliseconds timeout, std::size_t maxEvents) override {
    using Clock = Outbox::Clock;
    const Clock::time_point end = Clock::now() + std::min(timeout, kLongestWait);
    std::vector<Event> events;
    // Edits need no timer thread: a wait that outlasts a deadline wakes for it.
    do {
      events = state_.events.take(std::min(end, state_.outbox.expire()), maxEvents);
    } while (events.empty() && maxEvents > 0 && Clock::now() < end);
    state_.outbox.release(std::ranges::count_if(
        events, [](const Event& event) { return std::holds_alternative<EditFinished>(event); }));
    return events;
  }

 private:
  ClientState state_;
  std::jthread link_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::create(const ClientOptions& options) {
  if (options.connection.address.empty()) {
    return absl::InvalidArgumentError("connection.address: give the server's HOST:PORT");
  }
  return create(options, [connection = options.connection] { return connect(connection); });
}

absl::StatusOr<std::unique_ptr<Client>> Client::create(const ClientOptions& options,
                                                       Connector connector) {
  if (const absl::Status status = checkOptions(options); !status.ok()) {
    return status;
  }
  return std::make_unique<ThreadedClient>(options, std::move(connector));
}

}  // namespace voxelforge::client
