// Changing the world file under a log's edits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/asset.h"

namespace VoxelForgeCore {

class ResolvedWorldSnapshot;

/// The terrain at a sequence is that of the newest active revision, or else that of the world file
/// which the log starts from. All active edits apply to it, whether they came before or after.
struct Revise {
  /// The hash of the resolved world file as packed data. An earlier entry adds it, and likewise
  /// each asset that it names, unless the log's first world file names that too.
  std::uint64_t worldFile{};
  /// The snapshot's, so that a build which would make other terrain of the file refuses it.
  std::uint64_t fingerprint{};
  std::string reason;

  friend bool operator==(const Revise&, const Revise&) = default;
};

/// The actions that lead from one world file to another, in the order in which to submit them.
struct RevisionPlan {
  std::vector<AddAsset> assets;
  Revise revision;
};

/// Leaves out the assets that `current` names. Refuses a world file that is too large to pack.
std::optional<RevisionPlan> planRevision(const ResolvedWorldSnapshot& current,
                                         const ResolvedWorldSnapshot& next, std::string reason,
                                         std::string& error);

}  // namespace VoxelForgeCore
