// The calls on TCP sockets that a listener needs.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <vector>

#include "server/net/address.h"
#include "server/net/descriptor.h"

namespace voxelforge::server {

/// Non-blocking sockets that listen on every address of a host, all on one port. `0.0.0.0` takes
/// IPv6 too. It replaces a port of 0 with the one that was bound.
absl::StatusOr<std::vector<Descriptor>> listenOn(Address& address);

/// The other end of a connection, as `Address::text` gives it. An IPv4 address stays one even on an
/// IPv6 socket.
std::string peerOf(int socket);

/// A number that no other socket will ever have, or 0 if the descriptor is no socket.
std::uint64_t cookieOf(int socket);

/// All that has arrived on a connection, whether or not it has been read.
std::uint64_t bytesReceivedOn(int socket);

}  // namespace voxelforge::server
