#include "server/log/postgres/connection.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <libpq-fe.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "server/log/postgres/url.h"

namespace voxelforge::server::postgres {
namespace {

using std::chrono::milliseconds;

constexpr int kBinaryFormat = 1;
constexpr int kKeepaliveCount = 3;
constexpr std::string_view kDataCorrupted = "XX001";
constexpr std::string_view kIndexCorrupted = "XX002";

/// Joins a message into one line, since libpq writes several for each host that it tried.
std::string describe(absl::string_view message) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(message, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
  return "PostgreSQL: " + absl::StrJoin(words, " ");
}

absl::Status failure(absl::string_view message) {
  return storeFailure(absl::StatusCode::kUnavailable, "the database is unavailable",
                      describe(message));
}

std::string_view fieldOf(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

/// Leaves out the detail, which may quote users' names.
const char* messageOf(const PGresult* result) {
  const char* primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  return primary != nullptr ? primary : PQresultErrorMessage(result);
}

absl::Status failureOf(const PGresult* result) {
  const std::string_view state = fieldOf(result, PG_DIAG_SQLSTATE);
  if (state == kDataCorrupted || state == kIndexCorrupted) {
    return storeFailure(absl::StatusCode::kDataLoss, "the database is damaged",
                        describe(messageOf(result)));
  }
  return failure(messageOf(result));
}

absl::Status checkSchemaName(const std::string& name) {
  constexpr std::size_t kMaxBytes = 63;
  if (name.empty() || name.size() > kMaxBytes || name.starts_with("pg_") ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    return absl::InvalidArgumentError(
        "a schema's name is 1 to 63 of a-z, 0-9, _ and -, and does not start with pg_");
  }
  return absl::OkStatus();
}

PGconn* connect(const Database& database, const Url& url) {
  const auto seconds = [](milliseconds time) {
    return std::to_string(std::chrono::ceil<std::chrono::seconds>(time).count());
  };
  // The URL overrides what comes before it, and is overridden by what follows.
  const std::vector<std::pair<const char*, std::string>> parameters = {
      {"fallback_application_name", "voxelforge"},
      {"target_session_attrs", "read-write"},
      {"connect_timeout", seconds(database.timeout / 2)},
      {"tcp_user_timeout", std::to_string(database.timeout.count())},
      {"keepalives_idle", seconds(database.timeout / 2)},
      {"keepalives_interval", "1"},
      {"keepalives_count", std::to_string(kKeepaliveCount)},
      // libpq ignores an empty value.
      {"sslmode", url.needsVerifiedTls ? "verify-full" : ""},
      {"dbname", database.url},
      // This is for error messages. Users' texts travel as bytes.
      {"client_encoding", "UTF8"}};
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : parameters) {
    keys.push_back(key);
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  return PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1);
}

/// libpq may take only a part of a TLS record. The rest then waits inside OpenSSL, where polling
/// the socket cannot see it. Poolers and proxies send records that are large enough for this.
bool hasDecryptedInput(PGconn* connection) {
  const auto* tls = static_cast<const SSL*>(PQsslStruct(connection, "OpenSSL"));
  return tls != nullptr && SSL_pending(tls) > 0;
}

enum class Until { transactionEnds, sessionEnds };

Statement setting(Until until, const std::vector<std::pair<std::string, std::string>>& settings) {
  Statement statement{"SELECT "};
  for (const auto& [name, value] : settings) {
    statement.values.push_back(Value::text(value));
    absl::StrAppend(&statement.sql, statement.values.size() > 1 ? ", " : "", "set_config('", name,
                    "', $", statement.values.size(), ", ",
                    until == Until::transactionEnds ? "true)" : "false)");
  }
  return statement;
}

std::string timeouts(const Database& database, int count) {
  return absl::StrCat(count * database.timeout.count(), "ms");
}

/// Sets all that the store relies on, whatever the defaults of the server and the role.
std::vector<Statement> transactionStart(const Database& database) {
  return {{"BEGIN ISOLATION LEVEL READ COMMITTED"},
          setting(Until::transactionEnds,
                  {{"search_path", '"' + database.schema + '"'},
                   {"synchronous_commit", "on"},
                   {"client_min_messages", "warning"},
                   {"jit", "off"},
                   {"lock_timeout", timeouts(database, 1)},
                   {"statement_timeout", timeouts(database, 2)},
                   {"idle_in_transaction_session_timeout", timeouts(database, 2)}})};
}

/// The settings that keep a session open while its node is alive, and end it once the node is gone.
Statement sessionLifetime(const Database& database) {
  return setting(Until::sessionEnds, {{"idle_session_timeout", "0"},
                                      {"tcp_user_timeout", timeouts(database, 2)},
                                      {"tcp_keepalives_idle", "30"},
                                      {"tcp_keepalives_interval", "5"}});
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::open(const Database& database) {
  const absl::Status name = checkSchemaName(database.schema);
  const absl::StatusOr<Url> url = name.ok() ? Url::parse(database.url) : name;
  if (!url.ok()) {
    return url.status();
  }
  std::unique_ptr<Connection> self(new Connection(connect(database, *url), database));
  PGconn* connection = self->connection_.get();
  if (PQstatus(connection) != CONNECTION_OK || PQsetnonblocking(connection, 1) != 0 ||
      PQenterPipelineMode(connection) != 1) {
    return failure(absl::StrCat(
        PQerrorMessage(connection),
        url->needsVerifiedTls ? " (A database on another machine must prove itself with TLS. Name "
                                "its authority with sslrootcert=FILE in the URL, or choose another "
                                "sslmode there.)"
                              : ""));
  }
  PQsetNoticeReceiver(connection, noteWarning, self.get());
  // Detect a pooler by the process id that it gives a client on connecting, which it makes up.
  absl::StatusOr<std::vector<Result>> results = self->run({{"SELECT pg_backend_pid()"}});
  self->ownsSession_ = results.ok() && results->front().next() &&
                       std::cmp_equal(results->front().integer(0), PQbackendPID(connection));
  if (self->ownsSession_) {
    results = self->run({sessionLifetime(database)});
  }
  if (!results.ok()) {
    return results.status();
  }
  return self;
}

Connection::Connection(PGconn* connection, const Database& database)
    : connection_(connection, PQfinish),
      // This is a little longer than the statement timeout, so that the database's own error comes
      // first.
      replyTimeout_(2 * database.timeout + database.timeout / 10),
      transactionStart_(transactionStart(database)) {}

/// A commit whose wait for a standby is cancelled still succeeds, with only a warning. That warning
/// is in the server's language and has no code of its own, so it is recognised by its source file.
void Connection::noteWarning(void* self, const PGresult* notice) {
  Connection& connection = *static_cast<Connection*>(self);
  const std::string_view source = fieldOf(notice, PG_DIAG_SOURCE_FILE);
  if (fieldOf(notice, PG_DIAG_SEVERITY_NONLOCALIZED) != "WARNING") {
    return;
  }
  if (source.empty() || source == "syncrep.c") {
    connection.unreplicated_.Update(failureOf(notice));
  } else if (!std::exchange(connection.hasLoggedWarning_, true)) {
    spdlog::warn("{}", describe(messageOf(notice)));
  }
}

absl::StatusOr<std::vector<Result>> Connection::run(std::vector<Statement> statements) {
  if (isInTransaction()) {
    return roundTrip(statements);
  }
  statements.push_back({"COMMIT"});
  return begin(std::move(statements));
}

absl::StatusOr<std::vector<Result>> Connection::begin(std::vector<Statement> statements) {
  statements.insert(statements.begin(), transactionStart_.begin(), transactionStart_.end());
  absl::StatusOr<std::vector<Result>> results = roundTrip(statements);
  if (results.ok()) {
    results->erase(results->begin(), results->begin() + std::ssize(transactionStart_));
  }
  return results;
}

absl::StatusOr<std::vector<Result>> Connection::roundTrip(
    const std::vector<Statement>& statements) {
  const absl::Status sent = isOpen() ? send(statements) : failure("the connection is closed");
  absl::StatusOr<std::vector<Result>> results = sent.ok() ? receive() : sent;
  if (!unreplicated_.ok()) {
    results = unreplicated_;
  }
  if (!results.ok()) {
    connection_.reset();
  }
  return results;
}

absl::StatusOr<std::vector<std::string>> Connection::notifications(milliseconds timeout) {
  std::vector<std::string> payloads;
  const auto collect = [&] {
    while (PGnotify* notification = PQnotifies(connection_.get())) {
      payloads.emplace_back(notification->extra);
      PQfreemem(notification);
    }
  };
  collect();
  if (payloads.empty()) {
    if (absl::Status status = exchange(Clock::now() + timeout); !status.ok()) {
      connection_.reset();
      return status;
    }
    collect();
  }
  return payloads;
}

bool Connection::isInTransaction() const {
  return isOpen() && PQtransactionStatus(connection_.get()) != PQTRANS_IDLE;
}

absl::Status Connection::send(const std::vector<Statement>& statements) {
  for (const auto& [sql, values] : statements) {
    std::vector<Oid> types;
    std::vector<const char*> data;
    std::vector<int> lengths;
    for (const Value& value : values) {
      types.push_back(value.type);
      data.push_back(value.bytes.data());
      lengths.push_back(static_cast<int>(value.bytes.size()));
    }
    const std::vector formats(values.size(), kBinaryFormat);
    if (PQsendQueryParams(connection_.get(), sql.c_str(), static_cast<int>(values.size()),
                          types.data(), data.data(), lengths.data(), formats.data(),
                          kBinaryFormat) != 1) {
      return lastError();
    }
  }
  return PQpipelineSync(connection_.get()) == 1 ? absl::OkStatus() : lastError();
}

absl::StatusOr<std::vector<Result>> Connection::receive() {
  // No setting of the server limits a commit's wait for a standby, so the deadline is kept here.
  const Clock::time_point deadline = Clock::now() + replyTimeout_;
  std::vector<Result> results;
  while (PQstatus(connection_.get()) == CONNECTION_OK) {
    if (PQisBusy(connection_.get()) == 1) {
      if (Clock::now() >= deadline) {
        return failure("no answer in time; the server may be waiting for a synchronous standby");
      }
      if (absl::Status status = exchange(deadline); !status.ok()) {
        return status;
      }
    } else if (PGresult* next = PQgetResult(connection_.get())) {  // Null ends a statement.
      Result result(next);
      const ExecStatusType outcome = PQresultStatus(next);
      if (outcome == PGRES_PIPELINE_SYNC) {
        return results;
      }
      if (outcome != PGRES_COMMAND_OK && outcome != PGRES_TUPLES_OK) {
        return failureOf(next);
      }
      results.push_back(std::move(result));
    }
  }
  return lastError();
}

absl::Status Connection::exchange(Clock::time_point until) {
  const int hasUnsent = PQflush(connection_.get());
  if (hasUnsent < 0) {
    return lastError();
  }
  pollfd socket{PQsocket(connection_.get()),
                static_cast<short>(POLLIN | (hasUnsent ? POLLOUT : 0))};
  const milliseconds left = std::chrono::ceil<milliseconds>(until - Clock::now());
  if (!hasDecryptedInput(connection_.get())) {
    ::poll(&socket, 1, static_cast<int>(std::max(left, milliseconds(0)).count()));
  }
  return PQconsumeInput(connection_.get()) == 1 ? absl::OkStatus() : lastError();
}

absl::Status Connection::lastError() const { return failure(PQerrorMessage(connection_.get())); }

}  // namespace voxelforge::server::postgres
