// A choice among the entries of a log.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/geometry.h"
#include "VoxelForgeCore/rollback.h"

namespace VoxelForgeCore {

/// An entry must match every part that is given.
struct EditFilter {
  /// Any of these. An empty name stands for the entries that have no author.
  std::vector<std::string> authors;
  /// At or after this time, since the Unix epoch.
  std::optional<std::int64_t> sinceMicroseconds;
  /// Before this time.
  std::optional<std::int64_t> untilMicroseconds;
  /// Has a brush whose shape, with its falloff, meets this closed box.
  std::optional<VoxelBox> box;
  SequenceSet sequences;

  friend bool operator==(const EditFilter&, const EditFilter&) = default;
};

}  // namespace VoxelForgeCore
