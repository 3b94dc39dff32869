// When each stretch of the log was written.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "server/log/period.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

/// A zone map: the period of each block of entries, so that a search can pass over whole blocks.
/// Times need not rise with sequences, since a clock may have been wrong. When there are too many
/// blocks, their size doubles. Thread-safe.
class Periods {
 public:
  /// Takes the log's next entry.
  void add(std::uint64_t sequence, std::int64_t timeMicroseconds);

  /// The first stretch of the range, in the given order, that may hold entries from the period.
  std::optional<core::SequenceRange> nextStretch(const Period& period,
                                                 const core::SequenceRange& range,
                                                 Order order) const;

  std::string encode() const;
  /// Takes what `encode` gave for a log that ended at `lastSequence`. For any other bytes it
  /// returns false, and changes nothing.
  bool decode(std::string_view bytes, std::uint64_t lastSequence);

 private:
  mutable std::mutex mutex_;
  /// A block holds 2^bits entries.
  int blockBits_ = 8;
  std::vector<Period> blocks_;
};

}  // namespace voxelforge::server
