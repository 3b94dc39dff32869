// The demo world's real server, and one real client of it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "tests/bench/core/digging.h"
#include "tests/support/serve.h"
#include "voxelforge/client/client.h"

namespace voxelforge::bench {

/// What `test::Serve` takes to serve the demo world from a data directory.
test::Words demoServing(const std::string& directory);

inline constexpr std::uint64_t kEntriesPerAuthor = 1000;

/// Makes a data directory of the demo world, whose log has an entry for each brush. The authors
/// `player-0`, `player-1` and so on take turns.
void writeStore(const std::string& directory, std::span<const core::EditBrush> digs);

/// Sends each brush as an edit with `voxelforge edit`, and gives the seconds that this took.
double submitAll(test::Serve& server, std::span<const core::EditBrush> digs);

/// Starts to join when it is made.
class Player {
 public:
  Player(const std::string& address, client::Mode mode, client::View view);
  Player(const client::ClientOptions& options, client::View view);

  void submit(const core::EditBrush& brush);
  /// Waits until its whole view is shown, with the edits up to a sequence.
  void awaitView(std::uint64_t sequence);
  /// Waits for the next level-0 tiles with the edits up to a sequence, predicted or not.
  void awaitNearTiles(std::uint64_t sequence);
  /// Of every tile that it shows.
  std::uint64_t viewHash() const;

 private:
  void pollUntil(const std::function<bool(const client::Event&)>& isAwaited);
  void show(const client::TileGroup& group);

  std::unique_ptr<client::Client> client_;
  std::map<core::TileKey, std::uint64_t> hashes_;
};

}  // namespace voxelforge::bench
