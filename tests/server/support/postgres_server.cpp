#include "tests/server/support/postgres_server.h"

#include <libpq-fe.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <thread>

namespace voxelforge::test {
namespace {

namespace fs = std::filesystem;

/// A crash of the server leaves the page cache as it is, so the tests need no syncs.
constexpr const char* kSettings = R"(
  listen_addresses = '127.0.0.1'
  unix_socket_directories = ''
  fsync = off
  shared_buffers = 8MB
  autovacuum = off
  wal_keep_size = 64MB
  wal_retrieve_retry_interval = 50ms
)";

/// Runs its arguments until its stdin closes, which it does however the test's process ends.
constexpr const char* kUntilInputEnds = R"("$@" & read -r line; kill -QUIT $!; wait)";

std::string program(const std::string& name) { return fs::path(POSTGRES_PROGRAMS) / name; }

std::string outputOf(const Words& command) {
  const Outcome outcome = run(command);
  if (outcome.exitCode != 0) {
    throw std::runtime_error(command.front() + " failed: " + outcome.err);
  }
  return outcome.out;
}

/// PostgreSQL refuses to run as root.
Words asOwner(const Words& command) {
  const Words elsewhere = Words{"env", "--chdir=/"} + command;
  return geteuid() == 0 ? Words{"runuser", "-u", "postgres", "--"} + elsewhere : elsewhere;
}

void giveToOwner(const std::string& path) {
  if (geteuid() == 0) {
    outputOf({"chown", "-R", "postgres:", path});
  }
}

/// An empty cluster in the build directory, since copying one is much quicker than making one.
std::string emptyCluster() {
  const std::string path = POSTGRES_TEMPLATE;
  if (!fs::exists(path)) {
    const TempDir scratch;
    const std::string passwordFile = scratch.write("password", PostgresServer::kPassword);
    giveToOwner(scratch.path());
    outputOf(asOwner({program("initdb"), "--no-sync", "--locale=C", "--encoding=UTF8",
                      "--wal-segsize=1", "--username=admin", "--auth=password",
                      "--pwfile=" + passwordFile, scratch.file("data")}));
    // Tests may race to make it. The first rename wins, and the others fail.
    const std::string own = path + "." + std::to_string(getpid());
    fs::copy(scratch.file("data"), own, fs::copy_options::recursive);
    std::error_code ignored;
    fs::rename(own, path, ignored);
    fs::remove_all(own);
  }
  return path;
}

void waitFor(const std::string& what, const std::function<bool()>& isDone) {
  const auto deadline = std::chrono::steady_clock::now() + Process::kDeadline;
  while (!isDone()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("gave up waiting for " + what);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace

PostgresServer::PostgresServer(PostgresServer* primary)
    : reservation_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int yes = 1;
  sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(bound);
  if (setsockopt(reservation_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) != 0 ||
      bind(reservation_, reinterpret_cast<sockaddr*>(&bound), size) != 0 ||
      getsockname(reservation_, reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "a port for PostgreSQL");
  }
  port_ = ntohs(bound.sin_port);

  fs::copy(emptyCluster(), directory_.path(), fs::copy_options::recursive);
  std::string settings = kSettings + ("port = " + std::to_string(port_) + "\n");
  if (primary != nullptr) {
    settings += "primary_conninfo = '" + primary->url() + "?application_name=standby'\n";
    directory_.write("standby.signal", "");
  }
  directory_.write("postgresql.conf", settings);
  giveToOwner(directory_.path());
  start();
  if (primary != nullptr) {
    primary->sql("ALTER SYSTEM SET synchronous_standby_names = standby");
    // Unlike a reload, a restart leaves no doubt that every process has the setting.
    primary->crash();
    primary->start();
    primary->await("SELECT sync_state FROM pg_stat_replication", "sync");
  }
}

PostgresServer::~PostgresServer() {
  if (process_) {
    crash();
  }
  close(reservation_);
}

void PostgresServer::start() {
  process_.emplace(
      asOwner({"sh", "-c", kUntilInputEnds, "sh", program("postgres"), "-D", directory_.path()}));
  try {
    waitFor("PostgreSQL to start", [this] { return PQping(url().c_str()) == PQPING_OK; });
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error(failure.what() + (": " + process_->errorOutput()));
  }
}

void PostgresServer::crash() {
  process_->wait();
  process_.reset();
}

void PostgresServer::promote() {
  sql("SELECT pg_promote(wait => false)");
  await("SELECT pg_is_in_recovery()", "f");
}

std::string PostgresServer::sql(const std::string& statements) const {
  const std::unique_ptr<PGconn, void (*)(PGconn*)> connection(
      PQconnectdb((url() + "?options=-cclient_min_messages%3Derror").c_str()), PQfinish);
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
      PQexec(connection.get(), statements.c_str()), PQclear);
  const ExecStatusType outcome = PQresultStatus(result.get());
  if (outcome != PGRES_COMMAND_OK && outcome != PGRES_TUPLES_OK) {
    throw std::runtime_error(statements + ": " + PQerrorMessage(connection.get()));
  }
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

void PostgresServer::load(const std::string& file) const {
  outputOf({program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file=" + file, url()});
}

void PostgresServer::await(const std::string& query, const std::string& value) const {
  waitFor(query + " to give " + value, [&] { return sql(query) == value; });
}

std::string PostgresServer::url(const PostgresServer* other) const {
  return std::string("postgresql://admin:") + kPassword + "@" + address() +
         (other != nullptr ? "," + other->address() : "") + "/postgres";
}

}  // namespace voxelforge::test
