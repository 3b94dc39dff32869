#include "server/log/sqlite/connection.h"

#include <absl/strings/str_cat.h>
#include <sqlite3.h>

#include <system_error>

namespace voxelforge::server::sqlite {
namespace {

/// How long to wait for another program, such as the `sqlite3` shell, to release a lock.
constexpr int kBusyTimeoutMilliseconds = 2000;

absl::Status lastError(sqlite3* database) {
  const int code = sqlite3_errcode(database);
  const bool isDamage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
  std::string message = absl::StrCat("SQLite: ", sqlite3_errmsg(database));
  // SQLite's own words for these two name no cause.
  if (const int cause = sqlite3_system_errno(database);
      cause != 0 && (code == SQLITE_CANTOPEN || code == SQLITE_IOERR)) {
    absl::StrAppend(&message, ": ", std::generic_category().message(cause));
  }
  if (isDamage) {
    return storeFailure(absl::StatusCode::kDataLoss, "the store is damaged", message);
  }
  return storeFailure(
      absl::StatusCode::kUnavailable,
      code == SQLITE_FULL ? "the store has no room left" : "the store is unavailable", message);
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
  const int mode =
      access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* database = nullptr;
  // An absolute path is never taken for a `file:` URI.
  const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &database,
                                   mode | SQLITE_OPEN_NOMUTEX, nullptr);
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

bool Connection::isInTransaction() const { return sqlite3_get_autocommit(database_.get()) == 0; }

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
