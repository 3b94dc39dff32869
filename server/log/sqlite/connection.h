// The little of SQLite's C API that the store needs, with ownership and statuses.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "server/log/sql_rows.h"

struct sqlite3;
struct sqlite3_stmt;

namespace voxelforge::server::sqlite {

/// Bytes to bind as a BLOB; a plain string is bound as TEXT.
struct Blob {
  std::string_view bytes;
};

/// One run of a statement. It must end before the same statement runs again.
class Query final : public SqlRows {
 public:
  bool next() override;
  absl::Status status() const override { return status_; }

  bool isNull(int column) const override;
  std::uint64_t integer(int column) const override;
  std::string bytes(int column) const override;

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

/// Opening with `write` creates the file if it is missing.
enum class Access { read, write };

/// For one thread at a time.
class Connection {
 public:
  /// An empty path opens a private, temporary database.
  static absl::StatusOr<Connection> open(const std::filesystem::path& file,
                                         Access access = Access::write);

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
  /// The same, all or none. Not within another transaction.
  absl::Status executeTransaction(const std::string& sql);

  bool isInTransaction() const;
  /// How many rows the last INSERT, UPDATE or DELETE changed.
  std::uint64_t changedRowCount() const;

  /// Lets statements call a pure function of two texts.
  using TextHash = std::uint64_t (*)(std::string_view, std::string_view);
  absl::Status defineFunction(const char* name, TextHash function);

  /// Moves the write-ahead log into the file and empties it. Gives false at once if a reader still
  /// needs it.
  absl::StatusOr<bool> truncateLog();

 private:
  explicit Connection(sqlite3* database);
  absl::StatusOr<sqlite3_stmt*> prepared(const char* sql);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace voxelforge::server::sqlite
