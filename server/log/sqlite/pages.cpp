#include "server/log/sqlite/pages.h"

#include <absl/cleanup/cleanup.h>

#include <mutex>

#include "server/base/platform.h"
#include "server/log/sqlite/connection.h"

namespace voxelforge::server::sqlite {
namespace {

namespace fs = std::filesystem;

/// A power cut may lose the last writes, but leaves the file whole.
constexpr const char* kSetUp = R"(
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16777216;
  CREATE TABLE IF NOT EXISTS pages (key TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS pages_head (id INTEGER PRIMARY KEY, sequence INTEGER NOT NULL) STRICT;
)";

/// Runs `work` in a transaction, which it commits only if that succeeds.
template <typename Work>
auto inTransaction(Connection& connection, const char* begin, Work work) -> decltype(work()) {
  const absl::Cleanup rollBack = [&] {
    if (connection.isInTransaction()) {
      connection.execute("ROLLBACK").IgnoreError();
    }
  };
  absl::Status status = connection.execute(begin);
  decltype(work()) result = status.ok() ? work() : status;
  status = result.ok() ? connection.execute("COMMIT") : result.status();
  return status.ok() ? std::move(result) : status;
}

/// Pages that lack either table count as none.
absl::StatusOr<StoredPages> readFrom(Connection& connection, std::span<const std::string> keys) {
  StoredPages stored{.pages = std::vector<std::optional<std::string>>(keys.size())};
  Query tables = connection.query(
      "SELECT count(*) FROM sqlite_schema WHERE name = 'pages' OR name = 'pages_head'");
  if (!tables.next() || tables.integer(0) != 2) {
    return tables.status().ok() ? absl::StatusOr<StoredPages>(stored) : tables.status();
  }
  Query head = connection.query("SELECT sequence FROM pages_head");
  stored.sequence = head.next() ? head.integer(0) : 0;
  absl::Status status = head.status();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    Query page = connection.query("SELECT bytes FROM pages WHERE key = ?", keys[index]);
    if (page.next()) {
      stored.pages[index] = page.bytes(0);
    }
    status.Update(page.status());
  }
  return status.ok() ? absl::StatusOr<StoredPages>(std::move(stored)) : status;
}

absl::StatusOr<bool> writeTo(Connection& connection, std::uint64_t from, std::uint64_t to,
                             std::span<const core::HistoryPageBytes> pages) {
  const absl::StatusOr<StoredPages> before = readFrom(connection, {});
  if (!before.ok() || before->sequence != from) {
    return before.ok() ? absl::StatusOr<bool>(false) : before.status();
  }
  absl::Status status = connection.execute("REPLACE INTO pages_head VALUES (1, ?)", to);
  for (std::size_t index = 0; index < pages.size() && status.ok(); ++index) {
    status = connection.execute(
        "INSERT INTO pages VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET bytes = excluded.bytes",
        pages[index].key, Blob{pages[index].bytes});
  }
  return status.ok() ? absl::StatusOr<bool>(true) : status;
}

class SqlitePages final : public PageStore {
 public:
  /// With no file, it has one connection to a temporary database.
  explicit SqlitePages(fs::path file) : file_(std::move(file)) {}

  absl::StatusOr<StoredPages> read(std::span<const std::string> keys) override {
    const std::lock_guard lock(reader_.mutex);
    if (std::error_code error;
        !reader_.connection && !file_.empty() && !fs::exists(file_, error) && !error) {
      return StoredPages{.pages = std::vector<std::optional<std::string>>(keys.size())};
    }
    const absl::Status status = open(reader_);
    return status.ok() ? inTransaction(*reader_.connection, "BEGIN",
                                       [&] { return readFrom(*reader_.connection, keys); })
                       : status;
  }

  absl::StatusOr<bool> write(std::uint64_t from, std::uint64_t to,
                             std::span<const core::HistoryPageBytes> pages) override {
    const std::lock_guard lock(writer_.mutex);
    if (!writer_.connection && !file_.empty()) {
      // SQLite would make the file readable by all.
      createFile(file_).IgnoreError();
    }
    absl::Status status = open(writer_);
    status = status.ok() ? writer_.connection->executeScript(kSetUp) : status;
    return status.ok()
               ? inTransaction(*writer_.connection, "BEGIN IMMEDIATE",
                               [&] { return writeTo(*writer_.connection, from, to, pages); })
               : status;
  }

  /// SQLite may be unable to empty a damaged file, so this removes it.
  absl::Status clear() override {
    const std::scoped_lock lock(reader_.mutex, ownWriter_.mutex);
    reader_.connection.reset();
    ownWriter_.connection.reset();
    std::error_code error;
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
      if (!file_.empty() && !error) {
        fs::remove(withSuffix(file_, suffix), error);
      }
    }
    return error ? absl::UnavailableError(toUtf8(file_.filename()) + ": " + error.message())
                 : absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> keysAfter(const std::string& key) override {
    const std::lock_guard lock(reader_.mutex);
    if (absl::Status status = open(reader_); !status.ok()) {
      return status;
    }
    Query rows = reader_.connection->query(
        "SELECT key FROM pages WHERE key > ? ORDER BY key LIMIT 256", key);
    return textsOf(rows);
  }

  absl::StatusOr<std::uint64_t> sizeBytes() override {
    return file_.empty() ? 0 : fileBytes(file_);
  }

 private:
  struct Session {
    std::mutex mutex;
    std::optional<Connection> connection;
  };

  absl::Status open(Session& session) {
    if (!session.connection) {
      absl::StatusOr<Connection> opened =
          Connection::open(file_, &session == &writer_ ? Access::write : Access::read);
      if (!opened.ok()) {
        return opened.status();
      }
      session.connection = *std::move(opened);
    }
    return absl::OkStatus();
  }

  const fs::path file_;
  // The writer closes last, as only it can fold the write-ahead log into the file.
  Session ownWriter_;
  Session reader_;
  Session& writer_ = file_.empty() ? reader_ : ownWriter_;
};

}  // namespace

std::unique_ptr<PageStore> openPages(const fs::path& file) {
  return std::make_unique<SqlitePages>(file);
}

std::unique_ptr<PageStore> makeScratchPages() { return std::make_unique<SqlitePages>(fs::path()); }

std::uint64_t fileBytes(const fs::path& file) {
  std::uint64_t total = 0;
  for (const char* suffix : {"", "-wal"}) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(withSuffix(file, suffix), error);
    total += error ? 0 : size;
  }
  return total;
}

}  // namespace voxelforge::server::sqlite
