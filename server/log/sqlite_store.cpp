// Batches use one connection and reads another, so that in WAL mode neither waits for the other.
#include "server/log/sqlite_store.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "server/base/platform.h"
#include "server/log/sqlite/batch.h"
#include "server/log/sqlite/high_water_mark.h"
#include "server/log/sqlite/pages.h"
#include "server/log/sqlite/rebuild.h"
#include "server/log/sqlite/schema.h"

namespace voxelforge::server {
namespace {

/// How long `forget` waits for another program's read to end.
constexpr int kTruncationTries = 20;
constexpr std::chrono::milliseconds kTruncationInterval{100};

absl::StatusOr<LogPage> readPage(sqlite::Connection& connection, const RowDecoder& decoder,
                                 std::uint64_t after, std::uint64_t last) {
  sqlite::Query rows =
      connection.query("SELECT * FROM linked_entries WHERE sequence > ? ORDER BY sequence", after);
  return decoder.decodePage(rows, after, last);
}

sqlite::HighWaterMark markOf(const core::WorldIdentity& identity, const StoreState& state) {
  return {identity.worldId, state.head.sequence, state.erasures};
}

class SqliteStore final : public LogStore {
 public:
  SqliteStore(std::filesystem::path file, const core::WorldIdentity& identity,
              sqlite::Connection writer, sqlite::Connection reader)
      : file_(std::move(file)),
        identity_(identity),
        decoder_(identity),
        pages_(sqlite::openPages(withSuffix(file_, sqlite::kPagesSuffix))),
        writer_(std::move(writer)),
        reader_(std::move(reader)) {}

  core::WorldIdentity identity() const override { return identity_; }

  absl::StatusOr<StoreState> state() override {
    const std::lock_guard lock(readerMutex_);
    return readState(reader_, decoder_);
  }

  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) override {
    const std::lock_guard lock(readerMutex_);
    return readPage(reader_, decoder_, after, last);
  }

  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override {
    const std::lock_guard lock(readerMutex_);
    return sqlite::readEach(reader_, decoder_, sequences);
  }

  absl::StatusOr<std::vector<std::uint64_t>> search(const EntrySearch& wanted) override {
    const std::lock_guard lock(readerMutex_);
    const auto queryWith = [&](const auto&... author) {
      return reader_.query(selectMatches(wanted), wanted.range.first, wanted.range.last,
                           wanted.period.firstMicroseconds, wanted.period.lastMicroseconds,
                           author...);
    };
    sqlite::Query rows = wanted.author ? queryWith(*wanted.author) : queryWith();
    return integersOf(rows);
  }

  absl::StatusOr<std::vector<std::string>> authorsAfter(const std::string& name) override {
    const std::lock_guard lock(readerMutex_);
    sqlite::Query rows = reader_.query(kSelectAuthors, name);
    return textsOf(rows);
  }

  PageStore& pages() override { return *pages_; }
  absl::StatusOr<std::uint64_t> sizeBytes() override { return sqlite::fileBytes(file_); }

  absl::StatusOr<LogPage> readErased(std::uint64_t after, std::uint64_t last) override {
    const std::lock_guard lock(readerMutex_);
    sqlite::Query rows = reader_.query(kSelectErased, after, last);
    return decoder_.decodeErased(rows, after, last);
  }

  absl::StatusOr<std::uint64_t> forget(const NameErasure& erasure) override {
    const std::lock_guard lock(forgetMutex_);
    absl::StatusOr<std::uint64_t> count = erase(erasure);
    // Old bytes are dropped even if no entry changed, since an earlier attempt may have failed at
    // this step.
    const absl::Status status =
        count.ok() && erasure.last == NameErasure::kEndOfLog ? dropOldBytes() : absl::OkStatus();
    return status.ok() ? count : status;
  }

 private:
  /// Its commit also raises the high-water mark.
  class MarkedBatch final : public sqlite::Batch {
   public:
    explicit MarkedBatch(SqliteStore& store)
        : Batch(store.writer_, store.decoder_, store.takeWriter()), store_(store) {}

    absl::Status commit() override {
      const absl::Status status = Batch::commit();
      return status.ok() ? store_.raiseMark() : status;
    }

   private:
    SqliteStore& store_;
  };

  /// Locks the writer. A mutex is not fair, so the thread that is next in line holds `turnstile_`.
  /// That keeps a thread which has just released the writer from taking it straight back.
  std::unique_lock<std::mutex> takeWriter() {
    const std::lock_guard nextInLine(turnstile_);
    return std::unique_lock(writerMutex_);
  }

  absl::StatusOr<std::uint64_t> erase(const NameErasure& erasure) {
    MarkedBatch batch(*this);
    absl::Status status = batch.begin();
    absl::StatusOr<std::uint64_t> count = status.ok() ? batch.erase(erasure) : status;
    status = count.ok() ? batch.commit() : count.status();
    return status.ok() ? count : status;
  }

  /// Leaves no erased name in the file or in its write-ahead log.
  absl::Status dropOldBytes() {
    absl::Status status = sqlite::rebuildEntries(writer_, [this] { return takeWriter(); });
    for (int count = 0; status.ok() && count < kTruncationTries; ++count) {
      const absl::StatusOr<bool> isTruncated = truncateLog();
      if (isTruncated.value_or(true)) {
        return isTruncated.status();
      }
      std::this_thread::sleep_for(kTruncationInterval);
    }
    status.Update(absl::UnavailableError(
        "the name is erased, but its old bytes stay while another program reads the store"));
    return status;
  }

  absl::StatusOr<bool> truncateLog() {
    const std::unique_lock noWrites = takeWriter();
    const std::lock_guard noReads(readerMutex_);
    return writer_.truncateLog();
  }

  /// Needs the writer's lock.
  absl::Status raiseMark() {
    const absl::StatusOr<StoreState> state = readState(writer_, decoder_);
    if (!state.ok() || *state == marked_) {
      return state.status();
    }
    absl::Status status = markOf(identity_, *state).write(file_);
    marked_ = status.ok() ? *state : marked_;
    return status;
  }

  absl::StatusOr<std::unique_ptr<LogBatch>> begin(std::span<const RequestKey>) override {
    auto batch = std::make_unique<MarkedBatch>(*this);
    if (absl::Status status = batch->begin(); !status.ok()) {
      return status;
    }
    return batch;
  }

  const std::filesystem::path file_;
  const core::WorldIdentity identity_;
  const RowDecoder decoder_;
  const std::unique_ptr<PageStore> pages_;
  /// No entry may change while the table is rebuilt.
  std::mutex forgetMutex_;
  std::mutex turnstile_;
  // The writer closes last, as only it can fold the write-ahead log into the file.
  std::mutex writerMutex_;
  sqlite::Connection writer_;
  StoreState marked_;
  std::mutex readerMutex_;
  sqlite::Connection reader_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LogStore>> openSqliteStore(
    const std::filesystem::path& file, const core::ResolvedWorldSnapshot& snapshot) {
  // The store is checked with a read-only connection first, since a writer would fold a damaged
  // write-ahead log into the file.
  const absl::StatusOr<StoreSource> source = readSqliteStore(file);
  absl::Status status =
      source.ok() ? checkTerrain(source->world.identity, snapshot.fingerprint()) : source.status();
  if (!status.ok()) {
    return status;
  }
  for (const char* suffix : {"", "-wal", "-shm"}) {
    hideFromOtherUsers(withSuffix(file, suffix));
  }
  absl::StatusOr<sqlite::Connection> writer = sqlite::Connection::open(file);
  status = writer.ok() ? prepareForServing(*writer, snapshot.toJson()) : writer.status();
  absl::StatusOr<sqlite::Connection> reader =
      status.ok() ? sqlite::Connection::open(file, sqlite::Access::read) : status;
  if (!reader.ok()) {
    return reader.status();
  }
  return std::make_unique<SqliteStore>(file, source->world.identity, *std::move(writer),
                                       *std::move(reader));
}

absl::StatusOr<StoreSource> readSqliteStore(const std::filesystem::path& file) {
  // SQLite would delete the write-ahead log of an empty file.
  if (std::error_code error; std::filesystem::file_size(file, error) == 0) {
    return absl::DataLossError(toUtf8(file.filename()) +
                               " is empty, which a store never is. Restore a backup into a new "
                               "directory, or start a new world in one");
  }
  const std::optional<sqlite::HighWaterMark> mark = sqlite::HighWaterMark::read(file);
  absl::StatusOr<sqlite::Connection> opened = sqlite::Connection::open(file, sqlite::Access::read);
  const absl::StatusOr<StoredWorld> world = opened.ok() ? readWorld(*opened) : opened.status();
  if (!world.ok()) {
    return world.status();
  }
  const RowDecoder decoder(world->identity);
  const absl::StatusOr<StoreState> state = readState(*opened, decoder);
  if (absl::Status status = state.ok() && mark
                                ? mark->checkReachedBy(markOf(world->identity, *state), file)
                                : state.status();
      !status.ok()) {
    return status;
  }
  const auto connection = std::make_shared<sqlite::Connection>(*std::move(opened));
  StoreSource source{*world, state->head,
                     [connection, decoder](std::uint64_t after, std::uint64_t last) {
                       return readPage(*connection, decoder, after, last);
                     }};
  source.readEach = [connection, decoder](std::span<const std::uint64_t> sequences) {
    return sqlite::readEach(*connection, decoder, sequences);
  };
  source.pages = sqlite::openPages(withSuffix(file, sqlite::kPagesSuffix));
  if (absl::Status status = readAssetsAndRevisions(*connection, source); !status.ok()) {
    return status;
  }
  return source;
}

absl::StatusOr<StoreSource> readSqliteBackup(const std::filesystem::path& file) {
  absl::StatusOr<StoreSource> source = readSqliteStore(file);
  absl::StatusOr<sqlite::Connection> opened =
      source.ok() ? sqlite::Connection::open(file, sqlite::Access::read) : source.status();
  const absl::Status status = opened.ok() ? checkPages(*opened) : opened.status();
  return status.ok() ? source : status;
}

absl::Status writeSqliteStore(const std::filesystem::path& file, const StoredWorld& world,
                              const FillStore& fill) {
  absl::StatusOr<sqlite::Connection> connection = sqlite::Connection::open(file);
  absl::Status status = connection.ok() ? createWorld(*connection, world) : connection.status();
  if (status.ok()) {
    // Request ids come in no order, so their index is much quicker to build if it stays in memory.
    status = connection->execute("PRAGMA cache_size = -131072");  // In KiB.
  }
  if (!status.ok()) {
    return status;
  }
  sqlite::Batch batch(*connection, RowDecoder(world.identity));
  status = batch.begin();
  if (status.ok()) {
    status = fill(batch);
  }
  return status.ok() ? batch.commit() : status;
}

}  // namespace voxelforge::server
