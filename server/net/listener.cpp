#include "server/net/listener.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "server/net/sockets.h"

namespace voxelforge::server {
namespace {

using std::chrono::milliseconds;

/// How often the unauthenticated connections are checked. At 1 GB/s, one sends 10 MB meanwhile.
constexpr milliseconds kTick{10};
/// How often the others are checked. The interval grows with their number, to keep the cost low.
constexpr milliseconds kSweepInterval{100};
constexpr std::chrono::microseconds kSweepIntervalForEach{50};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::bind(const char* protocol, Address address,
                                                         const ListenerLimits& limits,
                                                         prometheus::Counter& dropped) {
  absl::StatusOr<std::vector<Descriptor>> sockets = listenOn(address);
  if (!sockets.ok()) {
    return absl::UnavailableError(absl::StrCat("cannot listen for ", protocol, " on ",
                                               address.text(), ": ", sockets.status().message()));
  }
  return std::unique_ptr<Listener>(
      new Listener(std::move(address), *std::move(sockets), limits, dropped));
}

Listener::Listener(Address address, std::vector<Descriptor> sockets, const ListenerLimits& limits,
                   prometheus::Counter& dropped)
    : address_(std::move(address)),
      sockets_(std::move(sockets)),
      limits_(limits),
      dropped_(dropped) {}

void Listener::start(Handler handler) {
  thread_ = std::jthread(
      [this, handler = std::move(handler)](const std::stop_token& stop) { run(stop, handler); });
}

void Listener::stop() {
  thread_ = {};
  sockets_.clear();
}

void Listener::closeUnauthenticated() {
  const std::lock_guard lock(mutex_);
  for (const auto& [peer, connection] : std::exchange(unauthenticated_, {})) {
    ::shutdown(connection.socket.get(), SHUT_RD);
  }
}

std::shared_ptr<BytesTaken> Listener::noteAuthenticated(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  if (const auto node = unauthenticated_.extract(peer)) {
    authenticated_[peer] = {node.mapped().handlersDescriptor, cookieOf(node.mapped().socket.get())};
  }
  const auto found = authenticated_.find(peer);
  return found != authenticated_.end() ? found->second.taken : nullptr;
}

std::size_t Listener::connectionCount() {
  const std::lock_guard lock(mutex_);
  return authenticated_.size() + unauthenticated_.size();
}

absl::Status Listener::checkRoom() {
  if (isOutOfDescriptors_) {
    return absl::UnavailableError("the server has run out of file descriptors");
  }
  const std::lock_guard lock(mutex_);
  if (authenticated_.size() >= limits_.connections) {
    return absl::UnavailableError(
        absl::StrCat("the server is at its limit of ", limits_.connections, " connections"));
  }
  return absl::OkStatus();
}

void Listener::run(const std::stop_token& stop, const Handler& handler) {
  std::vector<pollfd> listening;
  listening.reserve(sockets_.size());
  for (const Descriptor& socket : sockets_) {
    listening.push_back({socket.get(), POLLIN});
  }
  const std::stop_callback wake(stop, [this] { ::shutdown(sockets_.front().get(), SHUT_RD); });
  for (Clock::time_point nextTick; !stop.stop_requested();) {
    std::unique_lock lock(mutex_);
    if (Clock::now() >= nextTick) {
      nextTick = Clock::now() + kTick;
      forgetClosedUnauthenticated();
      limitBytes();
      sweepAuthenticated();
    }
    const int timeout = !unauthenticated_.empty() ? static_cast<int>(kTick.count())
                        : !authenticated_.empty() ? static_cast<int>(kSweepInterval.count())
                                                  : -1;
    lock.unlock();
    ::poll(listening.data(), listening.size(), timeout);
    for (const pollfd& socket : listening) {
      if ((socket.revents & POLLIN) != 0 && !acceptOne(socket.fd, handler)) {
        std::this_thread::sleep_for(kTick);
      }
    }
  }
}

bool Listener::acceptOne(int listening, const Handler& handler) {
  std::unique_lock lock(mutex_);
  if (!makeRoom()) {
    return false;
  }
  Descriptor socket(::accept4(listening, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  Descriptor second(socket.isOpen() ? ::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0) : -1);
  isOutOfDescriptors_ = !second.isOpen() && (errno == EMFILE || errno == ENFILE);
  if (!second.isOpen()) {
    return false;
  }
  if (isFull()) {
    dropped_.Increment();
    return true;
  }
  // One client address and port can be connected to two of the server's addresses at once.
  // Connections are keyed by peer, so an earlier unauthenticated one is shut down.
  const std::string peer = peerOf(socket.get());
  if (const auto earlier = unauthenticated_.find(peer); earlier != unauthenticated_.end()) {
    ::shutdown(earlier->second.socket.get(), SHUT_RDWR);
  }
  unauthenticated_[peer] = {std::move(second), socket.get(), Clock::now()};
  lock.unlock();
  handler(std::move(socket));
  return true;
}

bool Listener::isFull() const {
  return unauthenticated_.size() >= limits_.unauthenticated ||
         unauthenticated_.size() + authenticated_.size() >= limits_.connections;
}

bool Listener::makeRoom() {
  if (isFull()) {
    forgetClosedUnauthenticated();
  }
  if (!isFull() || unauthenticated_.empty()) {
    return true;
  }
  const auto oldest = std::ranges::min_element(unauthenticated_, {},
                                               [](const auto& one) { return one.second.since; });
  if (Clock::now() < oldest->second.since + limits_.grace) {
    return false;
  }
  drop(oldest);
  return true;
}

void Listener::limitBytes() {
  if (limits_.unauthenticatedBytes == 0) {
    return;
  }
  std::uint64_t total = 0;
  std::multimap<std::uint64_t, Pending::iterator, std::greater<>> byBytes;
  for (auto next = unauthenticated_.begin(); next != unauthenticated_.end(); ++next) {
    total += byBytes.emplace(bytesReceivedOn(next->second.socket.get()), next)->first;
  }
  for (auto largest = byBytes.begin(); total > limits_.unauthenticatedBytes; ++largest) {
    total -= largest->first;
    drop(largest->second);
  }
}

void Listener::drop(Pending::iterator connection) {
  ::shutdown(connection->second.socket.get(), SHUT_RDWR);
  unauthenticated_.erase(connection);
  dropped_.Increment();
}

void Listener::forgetClosedUnauthenticated() {
  std::vector<pollfd> sockets;
  sockets.reserve(unauthenticated_.size());
  for (const auto& [peer, connection] : unauthenticated_) {
    sockets.push_back({connection.socket.get()});  // With no events, it reports only a hang-up.
  }
  ::poll(sockets.data(), sockets.size(), 0);
  auto next = unauthenticated_.begin();
  for (const pollfd& socket : sockets) {
    next = socket.revents != 0 ? unauthenticated_.erase(next) : std::next(next);
  }
}

void Listener::sweepAuthenticated() {
  if (Clock::now() < nextSweep_) {
    return;
  }
  nextSweep_ = Clock::now() + kSweepInterval + kSweepIntervalForEach * std::ssize(authenticated_);
  for (auto next = authenticated_.begin(); next != authenticated_.end();) {
    Authenticated& connection = next->second;
    const std::uint64_t received = bytesReceivedOn(connection.descriptor);
    const std::uint64_t sent =
        connection.unreadBytes + received - std::exchange(connection.receivedBytes, received);
    connection.unreadBytes = sent - std::min(sent, connection.taken->exchange(0));
    const bool isOpen = cookieOf(connection.descriptor) == connection.cookie;
    const bool isAhead = limits_.unreadBytes > 0 && connection.unreadBytes > limits_.unreadBytes;
    if (isOpen && isAhead) {
      ::shutdown(connection.descriptor, SHUT_RDWR);
      dropped_.Increment();
    }
    next = isOpen && !isAhead ? std::next(next) : authenticated_.erase(next);
  }
}

}  // namespace voxelforge::server
