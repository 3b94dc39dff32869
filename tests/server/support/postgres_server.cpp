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

/// Runs its arguments until its stdin closes, which it does however the test's process ends. Then
/// it sends them the signal that is its own name.
constexpr const char* kUntilInputEnds = R"("$@" & read -r line; kill -$0 $!; wait)";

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

std::string firstValueOf(const std::string& url, const std::string& statements) {
  const std::unique_ptr<PGconn, void (*)(PGconn*)> connection(PQconnectdb(url.c_str()), PQfinish);
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
      PQexec(connection.get(), statements.c_str()), PQclear);
  const ExecStatusType outcome = PQresultStatus(result.get());
  if (outcome != PGRES_COMMAND_OK && outcome != PGRES_TUPLES_OK) {
    throw std::runtime_error(statements + ": " + PQerrorMessage(connection.get()));
  }
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

}  // namespace

ReservedPort::ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int yes = 1;
  sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(bound);
  if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) != 0 ||
      bind(socket_, reinterpret_cast<sockaddr*>(&bound), size) != 0 ||
      getsockname(socket_, reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "a free port");
  }
  number_ = std::to_string(ntohs(bound.sin_port));
}

ReservedPort::~ReservedPort() { close(socket_); }

PostgresServer::PostgresServer(PostgresServer* primary) {
  fs::copy(emptyCluster(), directory_.path(), fs::copy_options::recursive);
  std::string settings = kSettings + ("port = " + port() + "\n");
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
}

void PostgresServer::start() {
  process_.emplace(
      asOwner({"sh", "-c", kUntilInputEnds, "QUIT", program("postgres"), "-D", directory_.path()}));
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

void PostgresServer::useCertificate(const std::string& certificateFile,
                                    const std::string& keyFile) {
  directory_.write("server.crt", readFile(certificateFile));
  fs::permissions(directory_.write("server.key", readFile(keyFile)), fs::perms::owner_read);
  giveToOwner(directory_.path());
  sql("ALTER SYSTEM SET ssl = on");
  crash();
  start();
}

std::string PostgresServer::sql(const std::string& statements) const {
  return firstValueOf(url() + "?options=-cclient_min_messages%3Derror", statements);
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

Pooler::Pooler(const PostgresServer& server) {
  const std::string users =
      directory_.write("users", std::string(R"("admin" ")") + PostgresServer::kPassword + "\"\n");
  const std::string settings = directory_.write(
      "pgbouncer.ini", "[databases]\npostgres = host=127.0.0.1 port=" + server.port() +
                           "\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = " +
                           port_.number() + "\nunix_socket_dir =\nauth_file = " + users +
                           "\npool_mode = transaction\ndefault_pool_size = 1\n");
  giveToOwner(directory_.path());
  process_.emplace(asOwner({"sh", "-c", kUntilInputEnds, "TERM", "/usr/sbin/pgbouncer", settings}));
  waitFor("PgBouncer to start", [this] { return PQping(url().c_str()) == PQPING_OK; });
}

std::string Pooler::url() const {
  return std::string("postgresql://admin:") + PostgresServer::kPassword +
         "@127.0.0.1:" + port_.number() + "/postgres";
}

std::string Pooler::sql(const std::string& statements) const {
  return firstValueOf(url() + "?application_name=other", statements);
}

}  // namespace voxelforge::test
