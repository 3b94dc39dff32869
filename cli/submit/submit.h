// Sends edits to `--server`, in order and without waiting for answers, and prints a JSON line for
// each. If the server fails in a way that may pass, it reconnects and sends again what has no
// answer. The functions give kExitSuccess only if every edit was accepted.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "VoxelForgeCore/edit_log.h"
#include "cli/arguments/command.h"
#include "cli/remote/server_connection.h"

namespace voxelforge::cli {

/// The connection's options, and `--retry`.
Options submitOptions(bool required = true);
/// Those and `--actor`, for the commands that make their own entries.
Options actionOptions();

/// Submits the entries of an edit file, or of stdin for `-`, as they arrive, and goes on after one
/// that is malformed or refused. A rollback that has a sequence comes from another log, and is
/// renumbered to name what the file's earlier entries became.
///
/// `beforeEach` may change or delay an entry, leave it out by returning false, or refuse it by
/// throwing Failure. It runs on another thread, which outlives the call if the server goes away, so
/// it must own what it captures.
int submitFile(const Arguments& arguments, const std::string& path,
               std::function<bool(VoxelForgeCore::LogLine&)> beforeEach = {});

/// A new request for an action, by `--actor`. Throws Failure if it is malformed.
VoxelForgeCore::EditRequest makeRequest(const Arguments& arguments, VoxelForgeCore::Action action);

int submitRequests(const Arguments& arguments, ServerConnection& server,
                   std::vector<VoxelForgeCore::EditRequest> requests);
/// Connects, and submits one action.
int submitAction(const Arguments& arguments, VoxelForgeCore::Action action);

}  // namespace voxelforge::cli
