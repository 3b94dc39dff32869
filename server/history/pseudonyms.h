// The names that bans hold once their authors are forgotten.
//
// A pseudonym is `forgotten-SALT-HASH`, where HASH is a keyed hash of the name. It cannot be turned
// back into the name, but a caller who presents the name again is recognised. It carries its own
// salt, so it goes on working in a clone of its world.
#pragma once

#include <optional>
#include <string>

namespace voxelforge::server {

/// The salt has no dash.
std::string pseudonymOf(const std::string& name, const std::string& salt);

/// Empty unless the name is a pseudonym.
std::optional<std::string> saltOf(const std::string& name);

}  // namespace voxelforge::server
