#include "server/log/postgres/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>

namespace voxelforge::server::postgres {
namespace {

using std::chrono::milliseconds;

constexpr int kBinaryFormat = 1;
constexpr int kKeepaliveCount = 3;
constexpr std::string_view kDataCorrupted = "XX001";
constexpr std::string_view kIndexCorrupted = "XX002";

/// As one line, since libpq writes several for each host that it tried.
absl::Status failure(const char* message) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(message, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
  return absl::UnavailableError("PostgreSQL: " + absl::StrJoin(words, " "));
}

std::string_view fieldOf(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

/// Leaves out the detail, which may quote users' names.
absl::Status failure(const PGresult* result) {
  const char* primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  const absl::Status status = failure(primary != nullptr ? primary : PQresultErrorMessage(result));
  const std::string_view state = fieldOf(result, PG_DIAG_SQLSTATE);
  const bool isDamage = state == kDataCorrupted || state == kIndexCorrupted;
  return {isDamage ? absl::StatusCode::kDataLoss : status.code(), status.message()};
}

/// A commit whose wait for a standby is cancelled still succeeds. Only a warning tells of it, in
/// the server's language and with no code of its own, so every warning counts as a failure.
void noteWarning(void* warning, const PGresult* notice) {
  const std::string_view severity = fieldOf(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
  if (severity != "DEBUG" && severity != "LOG" && severity != "INFO" && severity != "NOTICE") {
    static_cast<absl::Status*>(warning)->Update(failure(notice));
  }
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

/// libpq's errors quote a URL that it cannot parse, and the host, port and database of any other.
/// An unescaped @ or / in a password puts part of it among those.
absl::Status checkUrl(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  bool isSound = options != nullptr && !absl::StripAsciiWhitespace(url).empty();
  for (const PQconninfoOption* option = options.get(); isSound && option->keyword; ++option) {
    const std::string_view key = option->keyword;
    const std::string_view value = option->val != nullptr ? option->val : "";
    if (key == "port") {
      isSound = value.find_first_not_of("0123456789,") == std::string_view::npos;
    } else if (key == "host" || key == "dbname") {
      isSound = value.find('@') == std::string_view::npos;
    }
  }
  return isSound ? absl::OkStatus()
                 : absl::InvalidArgumentError(
                       "the URL is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
                       "with any @, / or % in the password as %40, %2F or %25");
}

PGconn* connect(const Database& database) {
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
      {"dbname", database.url},
      // Of messages, which go into logs and statuses. Users' texts travel as bytes.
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

/// Sets all that the store relies on, whatever the defaults of the server and the role.
std::vector<Statement> settings(const Database& database) {
  const std::string once = absl::StrCat(database.timeout.count(), "ms");
  const std::string twice = absl::StrCat(2 * database.timeout.count(), "ms");
  std::vector<Statement> statements;
  for (const auto& [name, value] : std::vector<std::pair<std::string, std::string>>{
           {"search_path", '"' + database.schema + '"'},
           {"synchronous_commit", "on"},
           {"default_transaction_isolation", "read committed"},
           {"client_min_messages", "warning"},
           {"jit", "off"},
           {"lock_timeout", once},
           {"statement_timeout", twice},
           {"idle_in_transaction_session_timeout", twice},
           {"idle_session_timeout", "0"},
           // These free the session of a node that has vanished.
           {"tcp_user_timeout", twice},
           {"tcp_keepalives_idle", "30"},
           {"tcp_keepalives_interval", "5"}}) {
    statements.push_back(
        {"SELECT set_config($1, $2, false)", {Value::text(name), Value::text(value)}});
  }
  return statements;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::open(const Database& database) {
  absl::Status status = checkSchemaName(database.schema);
  status.Update(checkUrl(database.url));
  if (!status.ok()) {
    return status;
  }
  // A statement that times out gets its own error in first.
  const milliseconds replyTimeout = 2 * database.timeout + database.timeout / 10;
  std::unique_ptr<Connection> self(new Connection(connect(database), replyTimeout));
  PGconn* connection = self->connection_.get();
  if (PQstatus(connection) != CONNECTION_OK || PQsetnonblocking(connection, 1) != 0 ||
      PQenterPipelineMode(connection) != 1) {
    return self->lastError();
  }
  PQsetNoticeReceiver(connection, noteWarning, &self->warning_);
  if (status = self->run(settings(database)).status(); !status.ok()) {
    return status;
  }
  return self;
}

Connection::Connection(PGconn* connection, milliseconds replyTimeout)
    : connection_(connection, PQfinish), replyTimeout_(replyTimeout) {}

absl::StatusOr<std::vector<Result>> Connection::run(const std::vector<Statement>& statements) {
  const absl::Status sent = isOpen() ? send(statements) : failure("the connection is closed");
  absl::StatusOr<std::vector<Result>> results = sent.ok() ? receive() : sent;
  if (!warning_.ok()) {
    results = warning_;
  }
  if (!results.ok()) {
    connection_.reset();
  }
  return results;
}

absl::StatusOr<std::vector<std::string>> Connection::notifications(milliseconds patience) {
  std::vector<std::string> payloads;
  const auto collect = [&] {
    while (PGnotify* notification = PQnotifies(connection_.get())) {
      payloads.emplace_back(notification->extra);
      PQfreemem(notification);
    }
  };
  collect();
  if (payloads.empty()) {
    if (absl::Status status = exchange(Clock::now() + patience); !status.ok()) {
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
    } else if (PGresult* next = PQgetResult(connection_.get())) {  // Null parts the statements.
      Result result(next);
      const ExecStatusType outcome = PQresultStatus(next);
      if (outcome == PGRES_PIPELINE_SYNC) {
        return results;
      }
      if (outcome != PGRES_COMMAND_OK && outcome != PGRES_TUPLES_OK) {
        return failure(next);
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
  ::poll(&socket, 1, static_cast<int>(std::max(left, milliseconds(0)).count()));
  return PQconsumeInput(connection_.get()) == 1 ? absl::OkStatus() : lastError();
}

absl::Status Connection::lastError() const { return failure(PQerrorMessage(connection_.get())); }

}  // namespace voxelforge::server::postgres
