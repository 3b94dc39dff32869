#pragma once

#include <stop_token>

#include "client_state.h"
#include "connector.h"

namespace voxelforge::client {

/// Carries a client's edits, queries and tiles over one connection after another, until stopped.
void keepLinked(ClientState& state, const Connector& connector, const std::stop_token& stop);

}  // namespace voxelforge::client
