#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <string>
#include <system_error>

#include "server/net/descriptor.h"

namespace voxelforge::test {

/// A TCP connection to a test's own server, which sends only what it is told to.
class RawSocket {
 public:
  /// `address` is `127.0.0.1:PORT`.
  explicit RawSocket(const std::string& address)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in target{.sin_family = AF_INET,
                             .sin_port = htons(std::stoi(address.substr(address.find(':') + 1))),
                             .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&target), sizeof(target)) != 0) {
      throw std::system_error(errno, std::generic_category(), address);
    }
  }

  /// False once the server has closed the connection.
  bool send(std::string_view bytes) const {
    return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }

  bool isClosedByServer() const {
    pollfd state{socket_.get(), POLLRDHUP};
    return poll(&state, 1, 0) == 1;
  }

 private:
  server::Descriptor socket_;
};

}  // namespace voxelforge::test
