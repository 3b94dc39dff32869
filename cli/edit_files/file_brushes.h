#pragma once

#include "VoxelForgeCore/internal/edit_resolution.h"
#include "cli/edit_files/edit_file.h"
#include "server/history/claims.h"

namespace voxelforge::cli {

/// Resolves the brushes of the line last read, or throws Failure. A file's edits are not limited by
/// scopes, but claimed rock does not collapse, just as on a server.
inline VoxelForgeCore::Resolution resolveInFile(const VoxelForgeCore::WorldView& view,
                                                const VoxelForgeCore::EditRequest& request,
                                                const server::Claims& claims, const EditFile& file,
                                                bool needsYields) {
  const auto isUnclaimed = [&](const VoxelForgeCore::EditBrush& collapse) {
    return !claims.isReachedBy(collapse);
  };
  VoxelForgeCore::Resolution resolution = VoxelForgeCore::resolveEdit(
      view, request.brushes, request.terms,
      {.mayRemove = isUnclaimed, .trustsAnchors = true, .needsYields = needsYields});
  if (resolution.fault != VoxelForgeCore::Resolution::Fault::none) {
    file.fail(resolution.error);
  }
  return resolution;
}

}  // namespace voxelforge::cli
