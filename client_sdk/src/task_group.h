// Helpers for the SDK's threads, each of which runs one blocking loop until its stop token fires.
#pragma once

#include <absl/status/status.h>

#include <chrono>
#include <functional>
#include <stop_token>
#include <vector>

namespace voxelforge::client {

using Task = std::function<absl::Status(const std::stop_token&)>;

/// Runs the tasks side by side until one returns or `stop` fires, then stops the others and waits
/// for them. Gives the status of the first to return.
absl::Status runUntilFirstEnds(const std::vector<Task>& tasks, const std::stop_token& stop);

/// False if stopped first.
bool sleepFor(std::chrono::milliseconds duration, const std::stop_token& stop);

/// The status of a call that should have gone on for ever, for which even OK is a reason to retry.
absl::Status endOfEndlessCall(absl::Status status);

}  // namespace voxelforge::client
