// A real PostgreSQL for one test, on a free loopback port, with its files in a temporary directory.
#pragma once

#include <optional>
#include <string>

#include "tests/support/process.h"

namespace voxelforge::test {

/// A free loopback port. It is bound but not listening, which keeps it from other programs while a
/// server is down.
class ReservedPort {
 public:
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

  const std::string& number() const { return number_; }

 private:
  int socket_;
  std::string number_;
};

/// Runs as the user `postgres` if the test runs as root. The server ends with this object, and with
/// the test's process however that ends. Failures throw. For one thread at a time.
class PostgresServer {
 public:
  static constexpr const char* kPassword = "tunnel-7-moss";

  /// Starts an empty server. Given a primary that is still new, it becomes its synchronous standby.
  explicit PostgresServer(PostgresServer* primary = nullptr);
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer();

  /// Returns once it takes connections, at the same address each time.
  void start();
  /// Ends it with no checkpoint and no wait for a standby, as a crash would.
  void crash();
  /// Makes a standby the primary, with no standby of its own.
  void promote();

  /// Restarts it with TLS.
  void useCertificate(const std::string& certificateFile, const std::string& keyFile);

  /// Runs statements as the superuser, and gives the first value of the last one's rows, if any.
  std::string sql(const std::string& statements) const;
  /// Runs a file through `psql`, which must meet no error.
  void load(const std::string& file) const;
  /// Waits until a query gives this value.
  void await(const std::string& query, const std::string& value) const;

  /// HOST:PORT.
  std::string address() const { return "127.0.0.1:" + port(); }
  const std::string& port() const { return port_.number(); }
  /// For the superuser, with a second host to try if there is one.
  std::string url(const PostgresServer* other = nullptr) const;

 private:
  TempDir directory_;
  ReservedPort port_;
  std::optional<Process> process_;
};

/// PgBouncer in transaction mode, with one session that all its clients share.
class Pooler {
 public:
  explicit Pooler(const PostgresServer& server);
  ~Pooler() { process_->wait(); }

  std::string url() const;
  /// As `PostgresServer::sql`.
  std::string sql(const std::string& statements) const;

 private:
  TempDir directory_;
  ReservedPort port_;
  std::optional<Process> process_;
};

}  // namespace voxelforge::test
