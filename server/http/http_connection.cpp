#include "server/http/http_connection.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace voxelforge::server {
namespace {

constexpr std::chrono::seconds kWriteTimeout{5};

}  // namespace

HttpConnection::HttpConnection(Descriptor socket, const TlsIdentity* tls,
                               Clock::time_point requestDeadline)
    : socket_(std::move(socket)),
      tls_(tls != nullptr ? SSL_new(tls->context().get()) : nullptr, SSL_free),
      requestDeadline_(requestDeadline) {
  if (tls_) {
    SSL_set_fd(tls_.get(), socket_.get());
    SSL_set_mode(tls_.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);
    SSL_set_accept_state(tls_.get());  // The first read shakes hands.
  } else if (tls != nullptr) {
    bytesAllowed_ = 0;
  }
}

HttpConnection::~HttpConnection() {
  if (tls_) {
    SSL_shutdown(tls_.get());
  }
  ::shutdown(socket_.get(), SHUT_RDWR);
}

template <typename Attempt>
ssize_t HttpConnection::transfer(short event, Clock::time_point deadline, Attempt attempt) {
  while (Clock::now() < deadline) {
    ERR_clear_error();
    const ssize_t count = attempt();
    const int error = tls_ ? SSL_get_error(tls_.get(), static_cast<int>(count)) : SSL_ERROR_NONE;
    pollfd wait{socket_.get(), event};
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) {
      wait.events = error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    } else if (tls_ || count >= 0 || errno != EAGAIN) {
      return count;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    ::poll(&wait, 1, std::max(0, static_cast<int>(left.count())));
  }
  return -1;
}

ssize_t HttpConnection::read(char* data, std::size_t size) {
  if (unread_.empty()) {
    const std::size_t most = std::min(buffer_.size(), bytesAllowed_);
    const ssize_t count = most == 0 ? -1 : transfer(POLLIN, requestDeadline_, [&] {
      return tls_ ? SSL_read(tls_.get(), buffer_.data(), static_cast<int>(most))
                  : ::recv(socket_.get(), buffer_.data(), most, 0);
    });
    if (count <= 0) {
      return -1;
    }
    unread_ = std::span(buffer_).first(static_cast<std::size_t>(count));
    bytesAllowed_ -= unread_.size();
  }
  size = std::min(size, unread_.size());
  std::copy_n(unread_.begin(), size, data);
  unread_ = unread_.subspan(size);
  return static_cast<ssize_t>(size);
}

ssize_t HttpConnection::write(const char* data, std::size_t size) {
  for (std::span rest(data, size); !rest.empty();) {
    const ssize_t count = transfer(POLLOUT, Clock::now() + kWriteTimeout, [&] {
      return tls_ ? SSL_write(tls_.get(), rest.data(), static_cast<int>(rest.size()))
                  : ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    });
    if (count <= 0) {
      return -1;
    }
    rest = rest.subspan(static_cast<std::size_t>(count));
  }
  return static_cast<ssize_t>(size);
}

}  // namespace voxelforge::server
