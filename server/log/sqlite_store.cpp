// Batches use one connection and reads another, so that in WAL mode neither waits for the other.
#include "server/log/sqlite_store.h"

#include <mutex>

#include "server/log/row.h"
#include "server/log/sqlite_schema.h"

namespace voxelforge::server {
namespace {

/// The first page of (after, last]. Each entry is checked against the chain of the row before it.
absl::StatusOr<LogPage> readPage(sqlite::Connection& connection, const core::LogCursor& start,
                                 std::uint64_t after, std::uint64_t last) {
  sqlite::Query rows = connection.query(
      "SELECT sequence, time, chain, author, request_id, metadata, text_check, content "
      "FROM entries WHERE sequence >= ? ORDER BY sequence",
      after);
  const auto failure = [&](std::uint64_t sequence) {
    if (absl::IsUnavailable(rows.status())) {
      return rows.status();
    }
    return damagedEntry(
        sequence, rows.status().ok() ? "it is missing" : std::string(rows.status().message()));
  };

  core::LogCursor previous = start;
  if (after > 0) {
    if (!rows.next() || rows.integer(0) != after) {
      return failure(after);
    }
    previous = {after, rows.integer(2)};
  }
  LogPage page;
  while (previous.sequence < last) {
    if (!rows.next()) {
      return failure(previous.sequence + 1);
    }
    absl::StatusOr<SharedEntry> entry =
        decodeRow({.sequence = rows.integer(0),
                   .timeMicroseconds = static_cast<std::int64_t>(rows.integer(1)),
                   .chain = rows.integer(2),
                   .author = rows.bytes(3),
                   .requestId = rows.bytes(4),
                   .metadata = rows.bytes(5),
                   .textCheck = static_cast<std::uint32_t>(rows.integer(6)),
                   .content = rows.bytes(7)},
                  previous);
    if (!entry.ok()) {
      return entry.status();
    }
    previous = cursorAfter(**entry);
    if (!page.add(*std::move(entry))) {
      break;
    }
  }
  return page;
}

absl::StatusOr<core::LogCursor> readHead(sqlite::Connection& connection,
                                         const core::LogCursor& start) {
  sqlite::Query last =
      connection.query("SELECT sequence, chain FROM entries ORDER BY sequence DESC LIMIT 1");
  if (last.next()) {
    return core::LogCursor{last.integer(0), last.integer(1)};
  }
  if (!last.status().ok()) {
    return last.status();
  }
  return start;
}

class SqliteBatch final : public LogBatch {
 public:
  SqliteBatch(std::mutex& mutex, sqlite::Connection& connection, const core::LogCursor& start)
      : lock_(mutex), connection_(connection), start_(start) {}

  ~SqliteBatch() override {
    // After some errors SQLite has rolled back already.
    if (connection_.isInTransaction()) {
      connection_.execute("ROLLBACK").IgnoreError();
    }
  }

  absl::Status begin() {
    if (absl::Status status = connection_.execute("BEGIN IMMEDIATE"); !status.ok()) {
      return status;
    }
    const absl::StatusOr<core::LogCursor> head = readHead(connection_, start_);
    head_ = head.value_or(start_);
    return head.status();
  }

  core::LogCursor head() const override { return head_; }

  absl::StatusOr<SharedEntry> find(const std::string& author,
                                   const std::string& requestId) override {
    // The last condition lets SQLite use the partial index.
    sqlite::Query match = connection_.query(
        "SELECT sequence FROM entries WHERE author = ? AND request_id = ? AND request_id != ''",
        author, requestId);
    if (!match.next()) {
      return match.status().ok() ? absl::StatusOr<SharedEntry>(nullptr) : match.status();
    }
    const std::uint64_t sequence = match.integer(0);
    const absl::StatusOr<LogPage> page = readPage(connection_, start_, sequence - 1, sequence);
    if (!page.ok()) {
      return page.status();
    }
    return page->entries().front();
  }

  absl::Status append(const SharedEntry& entry) override {
    const Row row = encodeRow(*entry);
    return connection_.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row.sequence,
                               row.timeMicroseconds, row.chain, row.author, row.requestId,
                               row.metadata, row.textCheck, sqlite::Blob{row.content});
  }

  /// Takes the room of the largest entry. It is random, since SQLite skips unchanged pages.
  absl::Status probe() override {
    return connection_.execute("REPLACE INTO probe (rowid, filler) VALUES (1, randomblob(65536))");
  }

  absl::Status commit() override { return connection_.execute("COMMIT"); }

 private:
  const std::lock_guard<std::mutex> lock_;
  sqlite::Connection& connection_;
  const core::LogCursor start_;
  core::LogCursor head_;
};

class SqliteStore final : public LogStore {
 public:
  SqliteStore(const core::WorldIdentity& identity, sqlite::Connection writer,
              sqlite::Connection reader)
      : identity_(identity), writer_(std::move(writer)), reader_(std::move(reader)) {}

  core::WorldIdentity identity() const override { return identity_; }

  absl::StatusOr<std::uint64_t> lastSequence() override {
    const std::lock_guard lock(readerMutex_);
    const absl::StatusOr<core::LogCursor> head = readHead(reader_, core::logStart(identity_));
    if (!head.ok()) {
      return head.status();
    }
    return head->sequence;
  }

  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) override {
    const std::lock_guard lock(readerMutex_);
    return readPage(reader_, core::logStart(identity_), after, last);
  }

  absl::StatusOr<std::unique_ptr<LogBatch>> beginBatch() override {
    auto batch = std::make_unique<SqliteBatch>(writerMutex_, writer_, core::logStart(identity_));
    if (absl::Status status = batch->begin(); !status.ok()) {
      return status;
    }
    return batch;
  }

 private:
  const core::WorldIdentity identity_;
  std::mutex writerMutex_;
  sqlite::Connection writer_;
  std::mutex readerMutex_;
  sqlite::Connection reader_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LogStore>> openSqliteStore(
    const std::filesystem::path& file, const core::ResolvedWorldSnapshot& snapshot,
    std::uint64_t newWorldId) {
  absl::StatusOr<sqlite::Connection> writer = sqlite::Connection::open(file);
  if (!writer.ok()) {
    return writer.status();
  }
  const absl::StatusOr<core::WorldIdentity> identity = prepareSchema(*writer, snapshot, newWorldId);
  if (!identity.ok()) {
    return identity.status();
  }
  absl::StatusOr<sqlite::Connection> reader = sqlite::Connection::open(file);
  if (!reader.ok()) {
    return reader.status();
  }
  return std::make_unique<SqliteStore>(*identity, *std::move(writer), *std::move(reader));
}

}  // namespace voxelforge::server
