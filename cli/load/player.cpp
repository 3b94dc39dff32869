#include "cli/load/player.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <thread>

#include "cli/arguments/command.h"

namespace voxelforge::cli {
namespace {

using namespace VoxelForgeCore;
using Seconds = std::chrono::duration<double>;

/// A lap leaves the level-0 tiles of its start behind, and takes 50 s at the default speed.
constexpr double kCircuitRadiusVoxels = 128;
/// How far a player may stand from the middle of its group, along x and y.
constexpr double kSpreadVoxels = 16;
constexpr double kRayLengthVoxels = 64;
/// Past the end of any run, and within the clock's range.
constexpr double kNeverSeconds = 1e6;
constexpr std::chrono::milliseconds kStep{100};

}  // namespace

class Player::Rhythm {
 public:
  Rhythm(Clock::time_point start, double rate, std::mt19937_64& random)
      : start_(start), rate_(rate), random_(random) {
    advance();
  }

  Clock::time_point next() const { return next_; }

  bool isDue(Clock::time_point now) {
    const bool isDue = now >= next_;
    if (isDue) {
      advance();
    }
    return isDue;
  }

 private:
  void advance() {
    if (rate_ > 0) {
      const double periods = count_++ + std::uniform_real_distribution()(random_);
      next_ = start_ + std::chrono::floor<Clock::duration>(
                           Seconds(std::min(periods / rate_, kNeverSeconds)));
    }
  }

  const Clock::time_point start_;
  const double rate_;
  std::mt19937_64& random_;
  int count_ = 0;
  Clock::time_point next_ = Clock::time_point::max();
};

Player::Player(const Scenario& scenario, PlayerGroup& group, int index, std::string author,
               client::ConnectionOptions connection)
    : scenario_(scenario),
      group_(group),
      index_(index),
      author_(std::move(author)),
      connection_(std::move(connection)),
      random_(scenario.seed << 20 ^ static_cast<std::uint64_t>(index)),
      home_(group.start),
      sightings_(group.digs, index) {
  std::uniform_real_distribution spread(-kSpreadVoxels, kSpreadVoxels);
  home_.x += spread(random_);
  home_.y += spread(random_);
  view_ = {.viewpointsVoxels = {home_}, .lodCount = scenario.lodCount};
}

void Player::join() {
  const Clock::time_point start = Clock::now();
  client_ = valueOf(client::Client::create(
      {.connection = connection_,
       .mode = scenario_.mode,
       // The run times the server's tiles, so predicted tiles must not replace them.
       .predictEdits = scenario_.mode == client::Mode::local,
       .meshThreads = 1}));
  viewNumber_ = valueOf(client_->setView(view_));

  pollUntil("a connection", [&] { return world_.protocolVersion != 0; });
  StreamingSettings settings = world_.configuration.streaming;
  settings.lodCount = view_.lodCount.value_or(settings.lodCount);
  const auto nearCount = static_cast<std::size_t>(
      std::ranges::count(desiredTiles(view_.viewpointsVoxels, settings), 0, &TileKey::lod));
  pollUntil("its level-0 tiles", [&] { return terrain_.levelZeroCount() == nearCount; });
  tally_.nearJoin.add(Clock::now() - start);
  pollUntil("its whole view", [&] { return complete_.has_value(); });
  tally_.wholeJoin.add(Clock::now() - start);
  tally_.tiles = 0;
}

void Player::play(Play& play) {
  {
    // The other players wait for `activeCount` to reach 0, so lower it even on a failure.
    const absl::Cleanup leave = [&] { --play.activeCount; };
    const Clock::time_point end = play.start + scenario_.playTime;
    Rhythm digs(play.start, scenario_.editRate, random_);
    Rhythm rays(play.start, scenario_.rayRate, random_);
    for (Clock::time_point now = Clock::now(); now < end; now = Clock::now()) {
      walk(now - play.start);
      if (digs.isDue(now)) {
        dig();
      }
      if (rays.isDue(now)) {
        castRay();
      }
      poll(std::min({now + kStep, digs.next(), rays.next(), end}) - now);
    }
    pollUntil("its answers", [&] { return edits_.empty() && rays_.empty(); });
    for (std::uint64_t last = play.lastSequence;
         last < lastSequence_ && !play.lastSequence.compare_exchange_weak(last, lastSequence_);) {
    }
  }
  pollUntil("the last edit", [&] {
    return play.activeCount == 0 && complete_ && complete_->viewNumber == viewNumber_ &&
           complete_->sequence >= play.lastSequence && complete_->predictedEdits == 0;
  });
}

/// A stream that starts from the tiles held sends only what differs from them.
void Player::check() {
  client_.reset();
  std::stop_source stop;
  const std::jthread timer([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, scenario_.timeout, [] { return false; });
    stop.request_stop();
  });
  const std::unique_ptr<client::ViewStream> stream =
      client::connect(connection_)
          ->streamView({.palette = world_.configuration.palette,
                        .held = terrain_.held(),
                        .read = {.atSequence = complete_.value().sequence}},
                       stop.get_token());
  stream->write({.view = view_});
  stream->closeWrites();
  std::size_t wrongCount = 0;
  while (const std::optional<client::ViewBatch> batch = stream->read()) {
    for (const client::TileGroup& group : batch->groups) {
      wrongCount += group.tiles.size() + group.removed.size();
    }
  }
  if (const absl::Status status = stream->finish(); !status.ok()) {
    fail("its tiles could not be checked: " + std::string(status.message()));
  }
  if (wrongCount > 0) {
    ++tally_.diverged;
    tally_.noteProblem(fmt::format("{}: {} of its tiles are not the server's at sequence {}",
                                   author_, wrongCount, complete_.value().sequence));
  }
}

void Player::walk(Clock::duration sinceStart) {
  const double angle = Seconds(sinceStart).count() * scenario_.speedVoxels / kCircuitRadiusVoxels;
  Vec3d& position = view_.viewpointsVoxels.front();
  position.x = home_.x + kCircuitRadiusVoxels * std::sin(angle);
  position.y = home_.y + kCircuitRadiusVoxels * (1 - std::cos(angle));
  position.z = home_.z;
  viewNumber_ = valueOf(client_->setView(view_));
}

void Player::dig() {
  const Vec3d& position = view_.viewpointsVoxels.front();
  const Vec3d centre = terrain_.surfaceNear(position).value_or(position);
  home_.z = centre.z + scenario_.brushRadiusVoxels / 2;
  const Clock::time_point now = Clock::now();
  // The metadata holds the time of submission, from which a LogWatcher measures the delay.
  const absl::StatusOr<std::string> queued =
      client_->submit({.author = author_,
                       .metadata = std::to_string(now.time_since_epoch().count()),
                       .brushes = {{.a = centre, .radius = scenario_.brushRadiusVoxels}}});
  if (queued.ok()) {
    edits_.push_back({centre, now});
  } else {
    ++tally_.refused;
    tally_.noteProblem(author_ + ": " + std::string(queued.status().message()));
  }
}

void Player::castRay() {
  std::normal_distribution normal;
  const Vec3d direction{normal(random_), normal(random_), normal(random_)};
  const Clock::time_point now = Clock::now();
  rays_[valueOf(client_->castRay({view_.viewpointsVoxels.front(), direction, kRayLengthVoxels}))] =
      now;
}

void Player::pollUntil(const char* awaited, const std::function<bool()>& isDone) {
  const Clock::time_point deadline = Clock::now() + scenario_.timeout;
  while (!isDone()) {
    if (Clock::now() > deadline) {
      fail(fmt::format("waited {:.0f} s for {}", Seconds(scenario_.timeout).count(), awaited));
    }
    poll(kStep);
  }
}

void Player::poll(Clock::duration timeout) {
  const std::vector<client::Event> events =
      client_->poll(std::chrono::ceil<std::chrono::milliseconds>(timeout));
  const Clock::time_point now = Clock::now();
  for (const client::Event& event : events) {
    handle(event, now);
  }
  sightings_.match(tally_.neighbourMesh);
}

void Player::handle(const client::Event& event, Clock::time_point now) {
  if (const auto* group = std::get_if<client::TileGroup>(&event)) {
    complete_.reset();
    terrain_.show(*group);
    sightings_.note(*group, now);
    tally_.tiles += std::ranges::count_if(
        group->tiles, [](const client::ShownTile& tile) { return tile.mesh.hash != 0; });
  } else if (const auto* complete = std::get_if<client::ViewComplete>(&event)) {
    complete_ = *complete;
  } else if (const auto* edit = std::get_if<client::EditFinished>(&event)) {
    finishEdit(*edit, now);
  } else if (const auto* query = std::get_if<client::QueryFinished>(&event)) {
    tally_.ray.add(now - rays_.extract(query->queryNumber).mapped());
    if (!query->status.ok()) {
      tally_.noteProblem(author_ + ": " + std::string(query->status.message()));
    }
  } else if (const auto* joined = std::get_if<client::Joined>(&event)) {
    world_ = joined->world;
  } else if (const auto* change = std::get_if<client::ConnectionChanged>(&event)) {
    if (change->state == client::ConnectionState::reconnecting) {
      ++tally_.reconnections;
      tally_.noteProblem(author_ + " had to reconnect: " + std::string(change->reason.message()));
    } else if (change->state != client::ConnectionState::connected) {
      fail(std::string(change->reason.message()));
    }
  } else if (const auto* refused = std::get_if<client::ViewRefused>(&event)) {
    fail(std::string(refused->reason.message()));
  } else if (const auto* reset = std::get_if<client::Reset>(&event)) {
    fail(std::string(reset->reason.message()));
  } else if (const auto* fallback = std::get_if<client::FellBackToStreaming>(&event)) {
    fail(std::string(fallback->reason.message()));
  }
}

void Player::finishEdit(const client::EditFinished& finished, Clock::time_point now) {
  const Unanswered edit = edits_.front();
  edits_.pop_front();
  if (finished.outcome != client::EditOutcome::accepted) {
    ++(finished.outcome == client::EditOutcome::refused ? tally_.refused : tally_.unknown);
    tally_.noteProblem(author_ + ": " + std::string(finished.reason.message()));
    return;
  }
  ++tally_.accepted;
  tally_.answer.add(now - edit.submitted);
  lastSequence_ = finished.sequence;
  if (!finished.yields.empty()) {
    group_.digs.post({index_, finished.sequence, tileAt(edit.centre, 0), edit.submitted});
  }
}

void Player::fail(const std::string& what) const {
  throw Failure(author_ + ": " + what +
                (tally_.firstProblem.empty() ? "" : "; before that, " + tally_.firstProblem));
}

template <typename T>
T Player::valueOf(absl::StatusOr<T> result) const {
  if (!result.ok()) {
    fail(std::string(result.status().message()));
  }
  return *std::move(result);
}

}  // namespace voxelforge::cli
