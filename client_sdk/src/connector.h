// A client over any transport: gRPC in the product, and one that injects faults in the simulation.
#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>

#include "voxelforge/client/client.h"

namespace voxelforge::client {

/// Makes a fresh connection for each attempt, given one address and the newest token. It is called
/// on one of the client's threads.
using Connector = std::function<std::unique_ptr<Connection>(const ConnectionOptions&)>;

/// As `Client::create`.
absl::StatusOr<std::unique_ptr<Client>> createClient(const ClientOptions& options,
                                                     Connector connector);

}  // namespace voxelforge::client
