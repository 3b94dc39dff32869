// One HTTP connection, as httplib reads and writes it.
#pragma once

#include <httplib.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>

#include "server/net/descriptor.h"
#include "server/net/tls.h"

namespace voxelforge::server {

/// httplib limits only each single read, so a slow or endless request would keep its thread for
/// ever. Here the whole request has a deadline and a size. For one thread.
class HttpConnection final : public httplib::Stream {
 public:
  using Clock = std::chrono::steady_clock;

  /// The most that a request may hold, unless `allowMore` is called.
  static constexpr std::size_t kSmallRequestBytes = 64 << 10;

  /// The socket is non-blocking. `tls` is null for plain HTTP.
  HttpConnection(Descriptor socket, const TlsIdentity* tls, Clock::time_point requestDeadline);
  ~HttpConnection() override;

  void allowMore(std::size_t bytes) { bytesAllowed_ += bytes; }

  ssize_t read(char* data, std::size_t size) override;
  /// Writes all of it, or fails if the client takes none for five seconds.
  ssize_t write(const char* data, std::size_t size) override;
  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_.get(); }

 private:
  /// Calls `attempt`, a read or write, until it has moved some bytes. Not positive if it cannot.
  template <typename Attempt>
  ssize_t transfer(short event, Clock::time_point deadline, Attempt attempt);

  const Descriptor socket_;
  const std::unique_ptr<SSL, void (*)(SSL*)> tls_;
  const Clock::time_point requestDeadline_;
  std::size_t bytesAllowed_ = kSmallRequestBytes;
  /// httplib reads a request's head one byte at a time.
  std::array<char, 4096> buffer_{};
  std::span<const char> unread_;
};

}  // namespace voxelforge::server
