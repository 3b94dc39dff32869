// The little of SQLite's C API that the store needs, with ownership and statuses.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace voxelforge::server::sqlite {

/// Bytes to bind as a BLOB; a plain string is bound as TEXT.
struct Blob {
  std::string_view bytes;
};

/// One run of a statement. It must end before the same statement runs again.
class Query {
 public:
  /// Moves to the next row. False at the end, or on a failure that `status` then gives.
  bool next();
  const absl::Status& status() const { return status_; }

  /// The value's 64 bits. SQLite itself holds them signed.
  std::uint64_t integer(int column) const;
  std::string bytes(int column) const;

 private:
  friend class Connection;
  explicit Query(const absl::StatusOr<sqlite3_stmt*>& statement);

  void bind(std::uint64_t value);
  void bind(const std::string& text);
  void bind(Blob blob);
  void check(int code);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  absl::Status status_;
  int boundCount_ = 0;
};

/// For one thread at a time.
class Connection {
 public:
  /// Makes the file if it is missing.
  static absl::StatusOr<Connection> open(const std::filesystem::path& file);

  /// Runs one statement, which stays prepared for next time. `sql` is a literal, and the strings
  /// among `values` outlive the query.
  template <typename... Values>
  Query query(const char* sql, const Values&... values) {
    Query result(prepared(sql));
    (result.bind(values), ...);
    return result;
  }

  /// The same, for a statement whose rows do not matter.
  template <typename... Values>
  absl::Status execute(const char* sql, const Values&... values) {
    Query run = query(sql, values...);
    while (run.next()) {
    }
    return run.status();
  }

  /// Runs several statements, and stops at the first that fails.
  absl::Status executeScript(const std::string& sql);

  bool isInTransaction() const;

 private:
  explicit Connection(sqlite3* database);
  absl::StatusOr<sqlite3_stmt*> prepared(const char* sql);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace voxelforge::server::sqlite
