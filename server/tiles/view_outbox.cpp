#include "server/tiles/view_outbox.h"

#include <algorithm>

namespace voxelforge::server {
namespace {

/// More than a key, with a hash and a mask, or the heading of a part takes on the wire.
constexpr std::size_t kItemBytes = 48;

}  // namespace

void ViewOutbox::add(const core::ViewUpdate& update, std::span<const SharedTile> tiles,
                     const core::LogCursor& cursor, std::span<const SentProducts> products) {
  cursor_ = cursor;
  hasPart_ = false;
  for (std::size_t index = 0; index < update.tiles.size(); ++index) {
    const core::ViewUpdate::Tile& tile = update.tiles[index];
    const SharedTile& encoded = tiles[tile.index];
    const SentProducts sent = products.empty() ? SentProducts{} : products[index];
    // A patch counts as its whole tile, since the client pays as much to decode it and hold it.
    GroupPart& part =
        partWithRoom(kItemBytes + encoded->replacedBytes.value_or(encoded->payload.size()) +
                     (sent.water ? kItemBytes + bytesOf(sent.water.get()) : 0));
    part.tiles.push_back({tile.key, tile.seams, encoded, sent});
  }
  for (const core::TileKey& key : update.removed) {
    partWithRoom(kItemBytes).removed.push_back(key);
  }
  for (const core::TileSeams& seams : update.seams) {
    partWithRoom(kItemBytes).seams.push_back(seams);
  }
  for (const std::vector<core::TileKey>& keys : update.affectedByLod) {
    for (const core::TileKey& key : keys) {
      partWithRoom(kItemBytes).affected.push_back(key);
    }
  }
}

void ViewOutbox::addRevised(const core::WorldView& view, const core::LogCursor& cursor) {
  cursor_ = cursor;
  hasPart_ = false;
  // The world file is longer than the configuration that it gives.
  partWithRoom(std::min(view.snapshot().toJson().size(), kMaxMessageBytes / 2)).revised = view;
}

ViewMessage ViewOutbox::take() {
  ViewMessage message;
  if (!messages_.empty()) {
    message = std::move(messages_.front());
    messages_.pop_front();
  }
  return message;
}

GroupPart& ViewOutbox::partWithRoom(std::size_t bytes) {
  if (messages_.empty() || lastMessageBytes_ + bytes > kMaxMessageBytes) {
    if (std::exchange(hasPart_, false)) {
      messages_.back().parts.back().continued = true;
    }
    messages_.emplace_back();
    lastMessageBytes_ = 0;
  }
  if (!std::exchange(hasPart_, true)) {
    messages_.back().parts.push_back({.cursor = cursor_});
    lastMessageBytes_ += kItemBytes;
  }
  lastMessageBytes_ += bytes;
  return messages_.back().parts.back();
}

}  // namespace voxelforge::server
