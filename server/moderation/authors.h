// Questions about the names in the log. They are thread-safe, and wait for the store.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "server/history/timeline.h"

namespace voxelforge::server {

struct AuthorPage {
  std::vector<std::string> authors;
  /// The `after` of the next page, if there is one.
  std::optional<std::string> next;
};

/// The authors that sort after `after` and whose names contain some text, ignoring ASCII case. It
/// examines a limited number of names, so a page may be empty without being the last.
absl::StatusOr<AuthorPage> listAuthors(const Timeline& timeline, const std::string& containing,
                                       const std::string& after);

/// The name alone if it is an entry's author, and otherwise the few that are most like it.
absl::StatusOr<std::vector<std::string>> authorsLike(const Timeline& timeline,
                                                     const std::string& name);

/// Whether any entry has the name, as its author or in a claim or ban.
absl::StatusOr<bool> holdsName(const Timeline& timeline, const std::string& name);

}  // namespace voxelforge::server
