#pragma once

#include "VoxelForgeCore/internal/route_set.h"
#include "VoxelForgeCore/world.h"
#include "cli/edit_files/edit_file.h"

namespace voxelforge::cli {

/// Applies the action of the line last read, or throws Failure where a server would refuse it. A
/// line of a log may remove a route that is not there, as the log may be filtered or rebased.
/// If the line changed the snapshot, the routes and the file follow it.
inline void applyAction(const VoxelForgeCore::LogLine& line, const VoxelForgeCore::WorldView& after,
                        EditFile& file, VoxelForgeCore::RouteSet& routes) {
  if (const std::optional<VoxelForgeCore::Action>& action = line.request.action) {
    const bool isExempt =
        line.sequence && std::holds_alternative<VoxelForgeCore::RemoveRoute>(*action);
    if (std::string error; !isExempt && !routes.allows(*action, error)) {
      file.fail(error);
    }
    routes.apply(*action);
    if (routes.followRevisions(after)) {
      file.usePalette(after.snapshot().configuration().palette);
    }
  }
}

}  // namespace voxelforge::cli
