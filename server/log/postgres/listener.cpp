#include "server/log/postgres/listener.h"

#include <algorithm>

namespace voxelforge::server::postgres {
namespace {

constexpr std::chrono::seconds kPollInterval{1};
/// The pause between two attempts to connect.
constexpr std::chrono::milliseconds kPause{250};
/// How often the thread checks for a stop, and polls a store that cannot notify it.
constexpr std::chrono::milliseconds kStep{100};

}  // namespace

Listener::Listener(Database database)
    : database_(std::move(database)), name_(std::to_string(randomWorldId())) {
  connect();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

absl::StatusOr<std::uint64_t> Listener::epoch() const {
  const std::lock_guard lock(mutex_);
  if (!status_.ok()) {
    return status_;
  }
  return epoch_;
}

void Listener::onChange(const std::function<void()>& wake) {
  const std::lock_guard lock(wakeMutex_);
  wake_ = wake;
}

Statement Listener::announcement() const {
  return {"SELECT pg_notify($1, $2)", {Value::text(database_.schema), Value::text(name_)}};
}

void Listener::connect() {
  absl::StatusOr<std::unique_ptr<Connection>> opened = Connection::open(database_);
  const absl::Status status =
      opened.ok() && (*opened)->ownsSession()
          ? (*opened)->run({{"LISTEN \"" + database_.schema + '"'}}).status()
          : opened.status();
  connection_ = status.ok() ? *std::move(opened) : nullptr;
  const std::lock_guard lock(mutex_);
  status_ = status;
  ++epoch_;
}

void Listener::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (connection_ == nullptr) {
      std::this_thread::sleep_for(kPause);
      connect();
    } else if (const absl::Status status = listen(stop); !status.ok()) {
      connection_.reset();
      const std::lock_guard lock(mutex_);
      status_ = status;
    }
    wake();
  }
}

absl::Status Listener::listen(const std::stop_token& stop) {
  const auto end = std::chrono::steady_clock::now() + kPollInterval;
  while (std::chrono::steady_clock::now() < end) {
    const absl::StatusOr<std::vector<std::string>> senders = connection_->notifications(kStep);
    if (!senders.ok() || stop.stop_requested()) {
      return senders.status();
    }
    if (!connection_->ownsSession() ||
        std::ranges::any_of(*senders, [&](const std::string& sender) { return sender != name_; })) {
      wake();
    }
  }
  // A database that hangs does not close its socket, so an empty query tests that it still answers.
  return connection_->run({{"SELECT"}}).status();
}

void Listener::wake() {
  const std::lock_guard lock(wakeMutex_);
  if (wake_) {
    wake_();
  }
}

}  // namespace voxelforge::server::postgres
