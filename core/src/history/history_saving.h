// Turns what a history holds in memory into pages.
#pragma once

#include <cstdint>
#include <vector>

#include "history/edit_history.h"

namespace VoxelForgeCore::detail {

/// Extends an archive with the entries up to `sequence`, and gives the pages that change. The
/// stretches in memory must hold all that it lacks, and no longer grow.
std::vector<HistoryPageBytes> extendArchive(Archive& archive, const EditHistory& history,
                                            std::uint64_t sequence);

}  // namespace VoxelForgeCore::detail
