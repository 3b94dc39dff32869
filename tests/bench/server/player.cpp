#include "tests/bench/server/player.h"

#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include "server/base/stopwatch.h"
#include "server/log/store_location.h"

namespace voxelforge::bench {

test::Words demoServing(const std::string& directory) {
  return {"--world", kDemoWorldFile, "--data", directory};
}

/// The entries have 1,000 authors and random request ids. Nothing here depends on the values of
/// their yields, so each is given those of a dig in plain rock, which saves most of the time.
void writeStore(const std::string& directory, std::span<const core::EditBrush> digs) {
  const auto fill = [&](server::LogBatch& batch) {
    std::mt19937_64 random(digs.size());
    const std::uint64_t authorCount = std::max<std::uint64_t>(digs.size() / kEntriesPerAuthor, 1);
    core::LogCursor head = batch.head();
    absl::Status status;
    for (const core::EditBrush& brush : digs) {
      core::EditRequest request{.requestId = fmt::format("{:016x}{:016x}", random(), random()),
                                .author = fmt::format("player-{}", head.sequence % authorCount),
                                .brushes = {brush}};
      const auto entry = std::make_shared<const core::LogEntry>(
          core::nextEntry(head, std::move(request), server::nowMicroseconds(), {{.dug = 912}}));
      head = server::cursorAfter(*entry);
      status.Update(batch.append(entry));
    }
    return status;
  };
  const absl::Status status = server::createStore(
      std::filesystem::path(directory), server::StoredWorld::from(loadDemoWorld(), 1), fill);
  if (!status.ok()) {
    throw std::runtime_error(status.ToString());
  }
}

double submitAll(test::Serve& server, std::span<const core::EditBrush> digs) {
  std::string lines;
  for (const core::EditBrush& brush : digs) {
    lines += core::formatRequestLine({.brushes = {brush}}) + "\n";
  }
  const test::TempDir files;
  const test::Words command{"edit", files.write("digs.jsonl", lines), "--server", server.address()};
  const server::Stopwatch stopwatch;
  test::Process edit(test::voxelforgeCommand(command));
  std::size_t answerCount = 0;
  while (edit.readLine()) {  // Each line has a deadline of its own, so any size may be run.
    ++answerCount;
  }
  const test::Outcome outcome = edit.wait();
  const double seconds = stopwatch.seconds();
  if (outcome.exitCode != 0 || answerCount != digs.size()) {
    throw std::runtime_error("not every edit was accepted: " + outcome.err);
  }
  return seconds;
}

Player::Player(const std::string& address, client::Mode mode, client::View view)
    : Player({.connection = {.address = address}, .mode = mode}, std::move(view)) {}

Player::Player(const client::ClientOptions& options, client::View view)
    : client_(client::Client::create(options).value()) {
  client_->setView(std::move(view)).value();
}

void Player::submit(const core::EditBrush& brush) { client_->submit({.brushes = {brush}}).value(); }

void Player::awaitView(std::uint64_t sequence) {
  pollUntil([&](const client::Event& event) {
    const auto* complete = std::get_if<client::ViewComplete>(&event);
    return complete != nullptr && complete->sequence >= sequence;
  });
}

void Player::awaitNearTiles(std::uint64_t sequence) {
  pollUntil([&](const client::Event& event) {
    const auto* group = std::get_if<client::TileGroup>(&event);
    return group != nullptr && group->sequence >= sequence &&
           std::ranges::any_of(
               group->tiles, [](const client::ShownTile& tile) { return tile.mesh.key.lod == 0; });
  });
}

void Player::pollUntil(const std::function<bool(const client::Event&)>& isAwaited) {
  for (bool isShown = false; !isShown;) {
    const std::vector<client::Event> events = client_->poll(test::Process::kDeadline);
    if (events.empty()) {
      throw std::runtime_error("the tiles never came");
    }
    for (const client::Event& event : events) {
      isShown = isShown || isAwaited(event);
      if (const auto* group = std::get_if<client::TileGroup>(&event)) {
        show(*group);
      } else if (std::holds_alternative<client::FellBackToStreaming>(event)) {
        throw std::runtime_error("the client fell back to streaming");
      }
    }
  }
}

void Player::show(const client::TileGroup& group) {
  for (const core::TileKey& key : group.removed) {
    hashes_.erase(key);
  }
  for (const auto& tile : group.tiles) {
    hashes_[tile.mesh.key] = tile.mesh.hash;
  }
}

std::uint64_t Player::viewHash() const {
  std::uint64_t sum = 0;
  for (const auto& [key, hash] : hashes_) {
    sum += hash;
  }
  return sum;
}

}  // namespace voxelforge::bench
