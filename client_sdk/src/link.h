#pragma once

#include <stop_token>

#include "client_state.h"

namespace voxelforge::client {

/// Carries a client's edits and tiles over one connection after another. Returns when stopped, or
/// after a failure that trying again cannot mend.
void keepLinked(ClientState& state, const Client::Connector& connector,
                const std::stop_token& stop);

}  // namespace voxelforge::client
