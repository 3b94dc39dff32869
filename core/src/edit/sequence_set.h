// The rule that every range of sequences from outside the core must meet.
#pragma once

#include "VoxelForgeCore/rollback.h"

namespace VoxelForgeCore::detail {

/// `mergeRanges` for the entries that a caller's rollback names. Throws InputError for a range that
/// runs backward.
SequenceSet checkedEntries(const SequenceSet& ranges);

}  // namespace VoxelForgeCore::detail
