// The store that `--data` or `--database` names.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>

#include "cli/arguments/command.h"
#include "server/log/backup.h"

namespace voxelforge::cli {

/// `--database`, with this help, and the options that go with it.
Options databaseOptions(const std::string& help);
std::optional<server::Database> databaseOf(const Arguments& arguments);

/// Throws UsageError unless exactly one of `--data` and `--database` was given.
server::StoreLocation storeLocation(const Arguments& arguments);

/// Throws Failure with the message of an error.
void check(const absl::Status& status);

/// Prints the JSON line that says what a new store or backup holds.
void printStore(std::uint64_t worldId, std::uint64_t sequence);

/// Runs a backup or a restore, shows its progress, prints what it made, and gives the exit code.
int runCopy(
    const std::function<absl::StatusOr<server::StoreCopy>(const server::CopyProgress&)>& copy);

}  // namespace voxelforge::cli
