// Adds entries to a history, for one thread at a time. Sequences must rise. Each call reads all
// that it needs first, so one that throws has changed nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "history/edit_history.h"

namespace VoxelForgeCore::detail {

/// A revision is added as a transaction with no brushes.
void addTransaction(const EditHistory& history, std::uint64_t sequence, std::uint64_t digest,
                    std::span<const Brush> brushes);
RollbackEffect addRollback(const EditHistory& history, std::uint64_t sequence,
                           const SequenceSet& named);

/// About how much memory a stretch takes.
std::size_t bytesOf(const RecentHistory& stretch);

}  // namespace VoxelForgeCore::detail
