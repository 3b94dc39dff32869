// Accepts connections within limits, for gRPC and HTTP alike.
//
// A connection is unauthenticated until a call on it has shown a valid token. Such connections are
// the ones to go when there are too many or they send too much, so callers without a token can
// neither keep others out nor fill the memory. OpenSSH's `MaxStartups` has the same purpose.
#pragma once

#include <absl/status/statusor.h>
#include <prometheus/counter.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/net/address.h"
#include "server/net/descriptor.h"

namespace voxelforge::server {

struct ListenerLimits {
  /// Each connection takes one descriptor, and an unauthenticated connection takes two.
  std::size_t descriptorCount() const { return connections + unauthenticated; }

  std::size_t connections{};
  /// How many of those connections may be unauthenticated.
  std::size_t unauthenticated{};
  /// The time that a new connection has before it can be closed to make room. Meanwhile further
  /// ones wait in the kernel's backlog.
  std::chrono::milliseconds grace{};
  /// The most bytes that the unauthenticated connections may have sent in all. Past it, the one
  /// that has sent most is closed. 0 leaves the limit to the connections' reader.
  std::uint64_t unauthenticatedBytes{};
  /// How many bytes an authenticated connection may send ahead of what its reader has taken. 0
  /// leaves this limit to the reader too.
  std::uint64_t unreadBytes{};
};

/// The reader of a connection adds to this what it takes, with some to spare for framing.
using BytesTaken = std::atomic<std::uint64_t>;

/// Has a thread of its own. Thread-safe.
class Listener {
 public:
  /// Is given each non-blocking socket, on the listener's thread. It must not block, and must shut
  /// the socket down before closing it.
  using Handler = std::function<void(Descriptor socket)>;

  /// `dropped` counts the connections that a limit closes, and must outlive the listener.
  static absl::StatusOr<std::unique_ptr<Listener>> bind(const char* protocol, Address address,
                                                        const ListenerLimits& limits,
                                                        prometheus::Counter& dropped);

  /// Accepts until `stop`, or until the listener is destroyed.
  void start(Handler handler);
  /// Closes the address. Connections stay open.
  void stop();
  void closeUnauthenticated();

  /// Exempts a connection from the limits on unauthenticated ones. `peer` is as `peerOf` gives it.
  /// Null if there is no such connection.
  std::shared_ptr<BytesTaken> noteAuthenticated(const std::string& peer);

  /// The address that it listens on, with the port that was bound.
  const Address& address() const { return address_; }
  std::size_t connectionCount();
  /// UNAVAILABLE while a new caller could not connect.
  absl::Status checkRoom();

 private:
  using Clock = std::chrono::steady_clock;

  struct Unauthenticated {
    /// A second descriptor, since the handler may close its own at any time.
    Descriptor socket;
    int handlersDescriptor{};
    Clock::time_point since;
  };
  /// Holds no second descriptor, since that would halve the number of connections that fit.
  struct Authenticated {
    /// Once the descriptor has another cookie, the handler has closed it.
    int descriptor{};
    std::uint64_t cookie{};
    std::shared_ptr<BytesTaken> taken = std::make_shared<BytesTaken>();
    // What had arrived by the last sweep.
    std::uint64_t receivedBytes{};
    std::uint64_t unreadBytes{};
  };
  /// By peer.
  using Pending = std::map<std::string, Unauthenticated>;

  Listener(Address address, std::vector<Descriptor> sockets, const ListenerLimits& limits,
           prometheus::Counter& dropped);

  void run(const std::stop_token& stop, const Handler& handler);
  /// Returns false if it could take none, because none waits or there is no room yet.
  bool acceptOne(int listening, const Handler& handler);

  // These need the lock.
  bool isFull() const;
  /// Closes the oldest unauthenticated connection if need be. False if it is too soon for that.
  bool makeRoom();
  void limitBytes();
  void drop(Pending::iterator connection);
  void forgetClosedUnauthenticated();
  /// Forgets the ones that are closed, and closes those that have sent too far ahead.
  void sweepAuthenticated();

  const Address address_;
  std::vector<Descriptor> sockets_;
  const ListenerLimits limits_;
  prometheus::Counter& dropped_;
  std::atomic<bool> isOutOfDescriptors_ = false;

  std::mutex mutex_;
  Pending unauthenticated_;
  std::map<std::string, Authenticated> authenticated_;
  Clock::time_point nextSweep_;

  std::jthread thread_;
};

}  // namespace voxelforge::server
