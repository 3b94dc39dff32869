#include "server/tiles/view_outbox.h"

#include <algorithm>

namespace voxelforge::server {
namespace {

/// An upper bound on the wire size of a key with its hash and mask, or of a part's heading.
constexpr std::size_t kItemBytes = 48;

}  // namespace

void ViewOutbox::add(const core::ViewUpdate& update, std::span<const SharedTile> tiles,
                     const core::LogCursor& cursor, std::span<const SentProducts> products,
                     std::span<const SharedPiece> pieces) {
  cursor_ = cursor;
  hasPart_ = false;
  for (std::size_t index = 0; index < update.tiles.size(); ++index) {
    const core::ViewUpdate::Tile& tile = update.tiles[index];
    const SharedTile& encoded = tiles[tile.index];
    const SentProducts sent = products.empty() ? SentProducts{} : products[index];
    // A patch counts as its whole tile, since the client pays as much to decode it and hold it.
    GroupPart& part =
        partWithRoom(kItemBytes + encoded->replacedBytes.value_or(encoded->payload.size()) +
                     (sent.water || sent.instances ? kItemBytes + bytesOf(sent) : 0));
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
  for (const SharedPiece& piece : pieces) {
    partWithRoom(bytesOf(*piece)).pieces.push_back(piece);
  }
}

void ViewOutbox::addRevised(const core::WorldView& view, const core::LogCursor& cursor) {
  cursor_ = cursor;
  hasPart_ = false;
  // The size of the world file bounds that of the configuration to be sent, unless there are
  // scatter layers, whose meshes may be larger.
  const core::ResolvedWorldSnapshot& snapshot = view.snapshot();
  const std::size_t bytes =
      snapshot.configuration().scatter.empty() ? snapshot.toJson().size() : SIZE_MAX;
  partWithRoom(std::min(bytes, kMaxMessageBytes / 2)).revised = view;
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
