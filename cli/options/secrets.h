#pragma once

#include <string>
#include <vector>

#include "cli/arguments/command.h"

namespace voxelforge::cli {

/// `--secret-file FILE` and `--secret TEXT`.
Options secretOptions();

/// The secrets that those options give, if any. Throws for a weak one, and for a file with none.
std::vector<std::string> readSecrets(const Arguments& arguments);

}  // namespace voxelforge::cli
