#include "math/arena.h"

namespace VoxelForgeCore::detail {

void Arena::openChunkFor(std::size_t bytes) {
  while (nextChunk_ < chunks_.size() && chunks_[nextChunk_].size < bytes) {
    ++nextChunk_;
  }
  if (nextChunk_ == chunks_.size()) {
    const std::size_t usualBytes = kChunkBytes[std::min(nextChunk_, kChunkBytes.size() - 1)];
    chunks_.emplace_back(std::max(bytes, usualBytes));
  }
  const Chunk& chunk = chunks_[nextChunk_++];
  free_ = {chunk.start, chunk.size};
}

}  // namespace VoxelForgeCore::detail
