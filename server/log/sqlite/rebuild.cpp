// `secure_delete` zeroes a row that is deleted, but not the copies that it left behind when it
// moved between pages. Those go only with their page. `VACUUM` would replace every page too, but it
// holds the write lock until it is done.
#include "server/log/sqlite/rebuild.h"

#include <absl/strings/str_cat.h>

#include "server/log/sqlite/schema.h"

namespace voxelforge::server::sqlite {
namespace {

/// Copying this many takes about as long as a small batch of edits. It is more than any batch
/// appends, so the copy catches up.
constexpr std::uint64_t kRowsPerTurn = 1024;

constexpr const char* kCopyRows =
    "INSERT INTO spare_entries SELECT * FROM entries "
    "WHERE sequence > (SELECT coalesce(max(sequence), 0) FROM spare_entries) ORDER BY sequence";
constexpr const char* kDeleteRows =
    "DELETE FROM spare_entries WHERE sequence IN (SELECT sequence FROM spare_entries LIMIT ";
constexpr const char* kSwapTables = R"(
  DROP VIEW linked_entries;
  ALTER TABLE entries RENAME TO old_entries;
  ALTER TABLE spare_entries RENAME TO entries;
  ALTER TABLE old_entries RENAME TO spare_entries;
)";

class Rebuild {
 public:
  Rebuild(Connection& connection, const TakeTurn& takeTurn)
      : connection_(connection), takeTurn_(takeTurn) {}

  absl::Status copyAndSwap() {
    absl::Status status = createSpare();
    if (status.ok()) {
      status = inOneTurn(createAuthorIndex("spare_entries"));
    }
    if (status.ok()) {
      status = untilNoRowsAreLeft(absl::StrCat(kCopyRows, " LIMIT ", kRowsPerTurn));
    }
    return status.ok() ? inOneTurn(absl::StrCat(kCopyRows, ";", kSwapTables, kLinkedEntries))
                       : status;
  }

  absl::Status dropSpare() {
    absl::Status status = createSpare();
    if (status.ok()) {
      status = untilNoRowsAreLeft(absl::StrCat(kDeleteRows, kRowsPerTurn, ")"));
    }
    return status.ok() ? inOneTurn("DROP TABLE spare_entries") : status;
  }

 private:
  absl::Status createSpare() {
    return inOneTurn(absl::StrCat("CREATE TABLE IF NOT EXISTS spare_entries ", kEntryColumns));
  }

  absl::Status inOneTurn(const std::string& sql) {
    const std::unique_lock turn = takeTurn_();
    return connection_.executeTransaction(sql);
  }

  absl::Status untilNoRowsAreLeft(const std::string& sql) {
    while (true) {
      const std::unique_lock turn = takeTurn_();
      const absl::Status status = connection_.executeTransaction(sql);
      if (!status.ok() || connection_.changedRowCount() < kRowsPerTurn) {
        return status;
      }
    }
  }

  Connection& connection_;
  const TakeTurn& takeTurn_;
};

}  // namespace

absl::Status rebuildEntries(Connection& connection, const TakeTurn& takeTurn) {
  Rebuild rebuild(connection, takeTurn);
  // A spare table from an earlier attempt may hold names that have been erased since.
  absl::Status status = rebuild.dropSpare();
  if (status.ok()) {
    status = rebuild.copyAndSwap();
  }
  // The spare table is dropped after a failure too, to free its space for edits.
  status.Update(rebuild.dropSpare());
  return status;
}

}  // namespace voxelforge::server::sqlite
