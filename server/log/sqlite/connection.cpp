#include "server/log/sqlite/connection.h"

#include <absl/strings/str_cat.h>
#include <sqlite3.h>

#include <system_error>

#include "server/base/platform.h"

namespace voxelforge::server::sqlite {
namespace {

/// How long to wait for another program, such as the `sqlite3` shell, to release a lock.
constexpr int kBusyTimeoutMilliseconds = 2000;

absl::Status lastError(sqlite3* database) {
  const int code = sqlite3_errcode(database);
  const bool isDamage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
  std::string message = absl::StrCat("SQLite: ", sqlite3_errmsg(database));
  // SQLite's messages for these two codes give no cause, so the system's error is added.
  if (const int cause = sqlite3_system_errno(database);
      cause != 0 && (code == SQLITE_CANTOPEN || code == SQLITE_IOERR)) {
    absl::StrAppend(&message, ": ", std::system_category().message(cause));
  }
  if (isDamage) {
    return storeFailure(absl::StatusCode::kDataLoss, "the store is damaged", message);
  }
  return storeFailure(
      absl::StatusCode::kUnavailable,
      code == SQLITE_FULL ? "the store has no room left" : "the store is unavailable", message);
}

std::string_view textOf(sqlite3_value* value) {
  const auto* data = static_cast<const char*>(sqlite3_value_blob(value));
  return {data, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

void callTextHash(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  const auto function = reinterpret_cast<Connection::TextHash>(sqlite3_user_data(context));
  try {
    sqlite3_result_int64(context,
                         static_cast<std::int64_t>(function(textOf(values[0]), textOf(values[1]))));
  } catch (const std::exception& failure) {
    sqlite3_result_error(context, failure.what(), -1);
  }
}

}  // namespace

Query::Query(const absl::StatusOr<sqlite3_stmt*>& statement)
    : statement_(statement.value_or(nullptr), sqlite3_reset), status_(statement.status()) {}

bool Query::next() {
  if (!status_.ok()) {
    return false;
  }
  const int code = sqlite3_step(statement_.get());
  check(code);
  return code == SQLITE_ROW;
}

bool Query::isNull(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::uint64_t Query::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, data + sqlite3_column_bytes(statement_.get(), column)};
}

void Query::bind(std::uint64_t value) {
  if (status_.ok()) {
    check(sqlite3_bind_int64(statement_.get(), ++boundCount_, static_cast<std::int64_t>(value)));
  }
}

void Query::bind(const std::string& text) {
  if (status_.ok()) {
    check(sqlite3_bind_text64(statement_.get(), ++boundCount_, text.data(), text.size(),
                              SQLITE_STATIC, SQLITE_UTF8));
  }
}

void Query::bind(Blob blob) {
  if (status_.ok()) {
    check(sqlite3_bind_blob64(statement_.get(), ++boundCount_, blob.bytes.data(), blob.bytes.size(),
                              SQLITE_STATIC));
  }
}

void Query::check(int code) {
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
    status_ = lastError(sqlite3_db_handle(statement_.get()));
  }
}

Connection::Connection(sqlite3* database) : database_(database, sqlite3_close_v2) {}

absl::StatusOr<Connection> Connection::open(const std::filesystem::path& file, Access access) {
  // A kill during the switch to a write-ahead log leaves a journal, which only a connection that
  // may write can roll back.
  std::error_code error;
  const bool hasJournal = std::filesystem::exists(withSuffix(file, "-journal"), error);
  const int readingMode = hasJournal ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const int mode =
      access == Access::read ? readingMode : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* database = nullptr;
  // An absolute path is never taken for a `file:` URI.
  const std::string name = file.empty() ? "" : toUtf8(std::filesystem::absolute(file));
  const int code = sqlite3_open_v2(name.c_str(), &database, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection connection(database);
  if (code != SQLITE_OK) {
    return lastError(database);
  }
  sqlite3_busy_timeout(database, kBusyTimeoutMilliseconds);
  return connection;
}

absl::Status Connection::executeScript(const std::string& sql) {
  const int code = sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  return code == SQLITE_OK ? absl::OkStatus() : lastError(database_.get());
}

absl::Status Connection::executeTransaction(const std::string& sql) {
  absl::Status status = executeScript(absl::StrCat("BEGIN IMMEDIATE;", sql, "; COMMIT"));
  // After some errors SQLite has rolled back already.
  if (isInTransaction()) {
    execute("ROLLBACK").IgnoreError();
  }
  return status;
}

bool Connection::isInTransaction() const { return sqlite3_get_autocommit(database_.get()) == 0; }

std::uint64_t Connection::changedRowCount() const { return sqlite3_changes64(database_.get()); }

absl::Status Connection::defineFunction(const char* name, TextHash function) {
  const int code =
      sqlite3_create_function(database_.get(), name, 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                              reinterpret_cast<void*>(function), callTextHash, nullptr, nullptr);
  return code == SQLITE_OK ? absl::OkStatus() : lastError(database_.get());
}

absl::StatusOr<bool> Connection::truncateLog() {
  sqlite3_busy_timeout(database_.get(), 0);
  const int code = sqlite3_wal_checkpoint_v2(database_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE,
                                             nullptr, nullptr);
  sqlite3_busy_timeout(database_.get(), kBusyTimeoutMilliseconds);
  if (code != SQLITE_OK && code != SQLITE_BUSY) {
    return lastError(database_.get());
  }
  return code == SQLITE_OK;
}

absl::StatusOr<sqlite3_stmt*> Connection::prepared(const char* sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) {
    return found->second.get();
  }
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) {
    return lastError(database_.get());
  }
  statements_.try_emplace(sql, statement, sqlite3_finalize);
  return statement;
}

}  // namespace voxelforge::server::sqlite
