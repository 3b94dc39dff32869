#include "server/net/sockets.h"

#include <absl/strings/strip.h>
#include <linux/tcp.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

namespace voxelforge::server {
namespace {

/// `name` is `getsockname` or `getpeername`.
Address addressOf(int socket, int (*name)(int, sockaddr*, socklen_t*)) {
  sockaddr_storage storage{};
  socklen_t size = sizeof(storage);
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (name(socket, address, &size) != 0 ||
      ::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return {};
  }
  return {std::string(absl::StripPrefix(host.data(), "::ffff:")), std::stoi(port.data())};
}

/// Closed on a failure, whose cause is in `errno`.
Descriptor listenAt(const addrinfo& place, int port) {
  Descriptor socket(::socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int yes = 1;
  const int no = 0;
  // The port has the same place in the addresses of both families.
  reinterpret_cast<sockaddr_in*>(place.ai_addr)->sin_port = htons(static_cast<std::uint16_t>(port));
  const bool listens =
      socket.isOpen() &&
      ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) == 0 &&
      ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes)) == 0 &&
      (place.ai_family != AF_INET6 ||
       ::setsockopt(socket.get(), IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof(no)) == 0) &&
      ::bind(socket.get(), place.ai_addr, place.ai_addrlen) == 0 &&
      ::listen(socket.get(), SOMAXCONN) == 0;
  return listens ? std::move(socket) : Descriptor();
}

absl::StatusOr<std::vector<Descriptor>> listenOnHost(const std::string& host, int& port) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), nullptr, &wanted, &found); error != 0) {
    return absl::UnavailableError(::gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> places(found, ::freeaddrinfo);
  std::vector<Descriptor> sockets;
  for (const addrinfo* place = found; place != nullptr; place = place->ai_next) {
    if (Descriptor socket = listenAt(*place, port); socket.isOpen()) {
      port = addressOf(socket.get(), ::getsockname).port;
      sockets.push_back(std::move(socket));
    } else if (errno == EADDRINUSE && sockets.empty()) {
      return absl::AlreadyExistsError("the port is taken");
    }
  }
  if (sockets.empty()) {
    return absl::UnavailableError(std::generic_category().message(errno));
  }
  return sockets;
}

}  // namespace

absl::StatusOr<std::vector<Descriptor>> listenOn(Address& address) {
  if (address.host == "0.0.0.0") {
    auto both = listenOnHost("::", address.port);
    if (!absl::IsUnavailable(both.status())) {
      return both;
    }
  }
  return listenOnHost(address.host, address.port);
}

std::string peerOf(int socket) { return addressOf(socket, ::getpeername).text(); }

std::uint64_t cookieOf(int socket) {
  std::uint64_t cookie = 0;
  socklen_t size = sizeof(cookie);
  ::getsockopt(socket, SOL_SOCKET, SO_COOKIE, &cookie, &size);
  return cookie;
}

std::uint64_t bytesReceivedOn(int socket) {
  tcp_info info{};
  socklen_t size = sizeof(info);
  ::getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return info.tcpi_bytes_received;
}

}  // namespace voxelforge::server
