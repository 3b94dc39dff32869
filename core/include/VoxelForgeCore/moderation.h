// Who may edit where. The core only records these; a server enforces them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "VoxelForgeCore/geometry.h"

namespace VoxelForgeCore {

inline constexpr std::size_t kMaxClaimAuthors = 256;

/// Keeps a box for some authors. With none, it freezes the box.
struct Claim {
  /// Printable ASCII. Unlike an author's name, it can never be erased.
  std::string id;
  /// Rounded to 1/256. `high` is above `low` on every axis.
  VoxelBox box;
  /// Sorted, and none is empty.
  std::vector<std::string> authors;

  friend bool operator==(const Claim&, const Claim&) = default;
};

/// Refuses every edit of one author.
struct Ban {
  /// Once the author has been forgotten, a pseudonym if the ban was in force, and otherwise empty.
  std::string author;
  /// Since the Unix epoch. Without it the ban lasts until it is removed.
  std::optional<std::int64_t> untilMicroseconds;
  std::string reason;

  friend bool operator==(const Ban&, const Ban&) = default;
};

/// Takes the place of any claim with the same id.
struct AddClaim {
  Claim claim;

  friend bool operator==(const AddClaim&, const AddClaim&) = default;
};

struct RemoveClaim {
  std::string id;

  friend bool operator==(const RemoveClaim&, const RemoveClaim&) = default;
};

/// Takes the place of any ban of the same author.
struct AddBan {
  Ban ban;

  friend bool operator==(const AddBan&, const AddBan&) = default;
};

struct RemoveBan {
  /// Empty once the author has been forgotten.
  std::string author;

  friend bool operator==(const RemoveBan&, const RemoveBan&) = default;
};

}  // namespace VoxelForgeCore
