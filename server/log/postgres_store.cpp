// The head row is the lock that orders all nodes' batches, and says how far the log has come.
//
// That a row is visible does not mean that a standby has it: its commit may have had its wait
// cancelled, or the primary may have restarted during the wait. But the write-ahead log is
// replicated in order, so a later commit that does finish its wait proves every row before it. A
// node that sees a head which it did not commit itself therefore commits a small write, a barrier,
// before it tells anyone of that head.
#include "server/log/postgres_store.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <mutex>
#include <utility>

#include "server/log/postgres/batch.h"
#include "server/log/postgres/listener.h"
#include "server/log/postgres/pages.h"
#include "server/log/postgres/schema.h"

namespace voxelforge::server {
namespace {

using postgres::Connection;
using postgres::Result;
using postgres::Statement;
using postgres::Value;

/// Each node writes its barriers to one slot, and nodes that share a slot take turns. A slot's lock
/// also keeps a node from piling up sessions that wait for a standby which is down.
constexpr std::uint64_t kBarrierSlots = 256;

/// A connection that is made when it is needed, for one user at a time.
struct Session {
  std::mutex mutex;
  std::unique_ptr<Connection> connection;
  std::uint64_t epoch{};
};

struct Head {
  StoreState state;
  bool hasSynchronousStandbys{};
};

/// The query for `PostgresStore::checkHead`.
Statement selectHead(const StoreState& known) {
  return {R"(SELECT sequence, chain, erasures, current_setting('synchronous_standby_names') <> '',
                    schema_version, world_id, (SELECT chain FROM entries WHERE sequence = $1)
             FROM head, world)",
          {Value::bigint(known.head.sequence)}};
}

/// Stops at the row that fills a page, or soon after.
Statement selectPage(std::uint64_t after, std::uint64_t last) {
  return {R"(SELECT * FROM (
               SELECT *, sum(length(content)) OVER (ORDER BY sequence) - length(content) AS before
               FROM linked_entries WHERE sequence > $1 AND sequence <= $2) AS page
             WHERE before < $3 ORDER BY sequence)",
          {Value::bigint(after), Value::bigint(std::min(last, after + kMaxPageEntries)),
           Value::bigint(kMaxPageBytes)}};
}

class PostgresStore final : public LogStore {
 public:
  PostgresStore(const Database& database, const core::WorldIdentity& identity)
      : database_(database),
        identity_(identity),
        decoder_(identity),
        confirmed_{decoder_.start()},
        pages_(postgres::openPages(lender(pageReader_), lender(pageWriter_))),
        listener_(database) {}

  core::WorldIdentity identity() const override { return identity_; }

  absl::StatusOr<StoreState> state() override {
    const std::lock_guard lock(follower_.mutex);
    const StoreState known = confirmed();
    const Statement barrier{
        R"(INSERT INTO barriers SELECT $1 FROM head
           WHERE (sequence, erasures) <> ($2, $3)
             AND current_setting('synchronous_standby_names') <> ''
           ON CONFLICT (slot) DO UPDATE SET slot = excluded.slot)",
        {Value::bigint(barrierSlot_), Value::bigint(known.head.sequence),
         Value::bigint(known.erasures)}};
    absl::StatusOr<std::vector<Result>> results = run(follower_, {selectHead(known), barrier});
    const absl::StatusOr<Head> head =
        results.ok() ? checkHead(results->front(), known) : results.status();
    if (!head.ok()) {
      return head.status();
    }
    if (std::exchange(hadStandbys_, head->hasSynchronousStandbys) && !hadStandbys_) {
      spdlog::warn("the primary has no synchronous standby now, so a failover would lose edits");
    }
    confirm(head->state);
    return head->state;
  }

  absl::StatusOr<LogPage> read(std::uint64_t after, std::uint64_t last) override {
    absl::StatusOr<std::vector<Result>> results = query(selectPage(after, last));
    return results.ok() ? decoder_.decodePage(results->front(), after, last) : results.status();
  }

  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override {
    const std::lock_guard lock(reader_.mutex);
    const absl::Status status = open(reader_);
    return status.ok() ? postgres::readEach(*reader_.connection, decoder_, sequences) : status;
  }

  absl::StatusOr<std::vector<std::uint64_t>> search(const EntrySearch& wanted) override {
    Statement statement{selectMatches(wanted),
                        {Value::bigint(wanted.range.first), Value::bigint(wanted.range.last),
                         Value::bigint(wanted.period.firstMicroseconds),
                         Value::bigint(wanted.period.lastMicroseconds)}};
    if (wanted.author) {
      statement.values.push_back(Value::bytea(*wanted.author));
    }
    absl::StatusOr<std::vector<Result>> results = query(std::move(statement));
    return results.ok() ? integersOf(results->front()) : results.status();
  }

  absl::StatusOr<std::vector<std::string>> authorsAfter(const std::string& name) override {
    absl::StatusOr<std::vector<Result>> results = query({kSelectAuthors, {Value::bytea(name)}});
    return results.ok() ? textsOf(results->front()) : results.status();
  }

  PageStore& pages() override { return *pages_; }

  absl::StatusOr<std::uint64_t> sizeBytes() override {
    return postgres::tableBytes(lender(pageReader_), {"entries", "erasures", "assets"});
  }

  absl::StatusOr<LogPage> readErased(std::uint64_t after, std::uint64_t last) override {
    absl::StatusOr<std::vector<Result>> results =
        query({kSelectErased,
               {Value::bigint(after), Value::bigint(std::min(last, after + kMaxPageEntries))}});
    return results.ok() ? decoder_.decodeErased(results->front(), after, last) : results.status();
  }

  absl::StatusOr<std::uint64_t> forget(const NameErasure& erasure) override {
    absl::StatusOr<std::unique_ptr<SharedBatch>> batch = lockHead({});
    absl::StatusOr<std::uint64_t> count = batch.ok() ? (*batch)->erase(erasure) : batch.status();
    absl::Status status = count.ok() ? (*batch)->commit() : count.status();
    // The query planner's statistics hold samples of each column, which `pg_stats` shows. They may
    // include the erased name, so they are gathered again.
    if (status.ok() && erasure.last == NameErasure::kEndOfLog) {
      batch->reset();
      status = query({"ANALYZE entries"}).status();
    }
    return status.ok() ? count : status;
  }

  void onChange(const std::function<void()>& wake) override { listener_.onChange(wake); }

 private:
  /// This is a base class of the batch, so that the lock is released after the rollback.
  struct Turn {
    std::unique_lock<std::mutex> lock;
  };

  /// A batch whose commit updates this node's confirmed state, and notifies the other nodes.
  class SharedBatch final : private Turn, public postgres::Batch {
   public:
    SharedBatch(PostgresStore& store, Turn turn, const StoreState& state)
        : Turn(std::move(turn)),
          Batch(*store.writer_.connection, store.decoder_, state),
          store_(store) {}

    absl::Status commit() override {
      // A transaction that notifies holds a lock on the whole server while it commits, so the
      // announcement goes in one of its own, which has nothing to wait for.
      absl::Status status =
          reached() == state() ? commitThen({}) : commitThen({store_.listener_.announcement()});
      if (status.ok()) {
        store_.confirm(reached());
      }
      return status;
    }

   private:
    PostgresStore& store_;
  };

  absl::StatusOr<std::unique_ptr<LogBatch>> begin(std::span<const RequestKey> expected) override {
    return lockHead(expected);
  }

  absl::StatusOr<std::unique_ptr<SharedBatch>> lockHead(std::span<const RequestKey> expected) {
    Turn turn{std::unique_lock(writer_.mutex)};
    const StoreState known = confirmed();
    // Each statement after the lock sees all that the last holder committed.
    const absl::Status opened = open(writer_);
    absl::StatusOr<std::vector<Result>> results =
        opened.ok() ? writer_.connection->begin({{"SELECT FROM head FOR UPDATE"},
                                                 selectHead(known),
                                                 postgres::Batch::lookUp(expected)})
                    : opened;
    const absl::StatusOr<Head> head =
        results.ok() ? checkHead((*results)[1], known) : results.status();
    if (!head.ok()) {
      writer_.connection.reset();
      return head.status();
    }
    auto batch = std::make_unique<SharedBatch>(*this, std::move(turn), head->state);
    absl::Status status = batch->learn(expected, (*results)[2]);
    status.Update(awaitReplication(*head));
    if (!status.ok()) {
      return status;
    }
    return batch;
  }

  /// Waits until the standbys have a head. The caller has locked that head, so it cannot move.
  absl::Status awaitReplication(const Head& head) {
    if (!head.hasSynchronousStandbys || head.state == confirmed()) {
      confirm(head.state);
      return absl::OkStatus();
    }
    const absl::StatusOr<StoreState> replicated = state();
    if (replicated.ok() && *replicated != head.state) {
      return absl::UnavailableError("PostgreSQL: the lock on the log was lost");
    }
    return replicated.status();
  }

  absl::StatusOr<std::vector<Result>> query(Statement statement) {
    const std::lock_guard lock(reader_.mutex);
    return run(reader_, {std::move(statement)});
  }

  postgres::Lend lender(Session& session) {
    return [this, &session](const std::function<absl::Status(Connection&)>& work) {
      const std::lock_guard lock(session.mutex);
      const absl::Status status = open(session);
      return status.ok() ? work(*session.connection) : status;
    };
  }

  /// The caller holds the session's mutex, here and in `open`.
  absl::StatusOr<std::vector<Result>> run(Session& session, std::vector<Statement> statements) {
    const absl::Status status = open(session);
    return status.ok() ? session.connection->run(std::move(statements)) : status;
  }

  absl::Status open(Session& session) {
    // While the database is unreachable, only the listener tries to reconnect, and callers fail at
    // once.
    const absl::StatusOr<std::uint64_t> epoch = listener_.epoch();
    if (!epoch.ok()) {
      return epoch.status();
    }
    if (!session.connection || !session.connection->isOpen() || session.epoch != *epoch) {
      session.connection.reset();
      absl::StatusOr<std::unique_ptr<Connection>> connection = reconnect();
      if (!connection.ok()) {
        return connection.status();
      }
      session.connection = *std::move(connection);
      session.epoch = *epoch;
    }
    return absl::OkStatus();
  }

  /// The server that answers may be a promoted standby or a restored copy.
  absl::StatusOr<std::unique_ptr<Connection>> reconnect() {
    absl::StatusOr<std::unique_ptr<Connection>> connection = Connection::open(database_);
    const StoreState known = confirmed();
    absl::StatusOr<std::vector<Result>> results =
        connection.ok() ? (*connection)->run({selectHead(known)}) : connection.status();
    const absl::Status status =
        results.ok() ? checkHead(results->front(), known).status() : results.status();
    if (!status.ok()) {
      return status;
    }
    return connection;
  }

  /// DATA_LOSS unless the database still holds this world, with all that was `known` of it.
  absl::StatusOr<Head> checkHead(SqlRows& row, const StoreState& known) const {
    if (!row.next()) {
      return absl::DataLossError("the database's head or world table is empty");
    }
    if (const absl::Status version = checkSchemaVersion(row.integer(4)); !version.ok()) {
      return absl::DataLossError(absl::StrCat("the database has changed: ", version.message()));
    }
    const StoreState state{{row.integer(0), row.integer(1)}, row.integer(2)};
    const bool holdsKnownHead = known.head.sequence == 0 || row.integer(6) == known.head.chain;
    if (row.integer(5) != identity_.worldId || !holdsKnownHead || state.erasures < known.erasures) {
      return absl::DataLossError(
          absl::StrCat("the database no longer holds the log that this server knew up to sequence ",
                       known.head.sequence, "; if it was restored on purpose, restart the server"));
    }
    return Head{state, row.integer(3) != 0};
  }

  StoreState confirmed() const {
    const std::lock_guard lock(confirmedMutex_);
    return confirmed_;
  }

  void confirm(const StoreState& state) {
    const std::lock_guard lock(confirmedMutex_);
    if (state.head.sequence >= confirmed_.head.sequence && state.erasures >= confirmed_.erasures) {
      confirmed_ = state;
    }
  }

  const Database database_;
  const core::WorldIdentity identity_;
  const RowDecoder decoder_;
  const std::uint64_t barrierSlot_ = randomWorldId() % kBarrierSlots;

  mutable std::mutex confirmedMutex_;
  /// The newest state that is known to be replicated.
  StoreState confirmed_;

  // The sessions are separate because a batch waits for a lock, and a barrier waits for a standby,
  // while reads must wait for neither.
  Session writer_;
  Session follower_;
  /// Guarded by the follower's mutex.
  bool hadStandbys_ = false;
  Session reader_;
  Session pageReader_;
  Session pageWriter_;
  const std::unique_ptr<PageStore> pages_;
  postgres::Listener listener_;
};

absl::Status fillSchema(const Database& database, const StoredWorld& world, const FillStore& fill) {
  const absl::StatusOr<std::unique_ptr<Connection>> opened = postgres::connectForSetUp(database);
  if (!opened.ok()) {
    return opened.status();
  }
  Connection& connection = **opened;
  absl::Status status = readWorld(connection, database).status();
  if (!absl::IsNotFound(status)) {
    return status.ok() ? holdsWorldError() : status;
  }
  // The entries may come slowly, down a pipe.
  status = connection.run({{"SET LOCAL idle_in_transaction_session_timeout = 0"}}).status();
  if (status.ok()) {
    status = createWorld(connection, database, world);
  }
  postgres::Batch batch(connection, RowDecoder(world.identity), {core::logStart(world.identity)});
  if (status.ok()) {
    status = fill(batch);
  }
  return status.ok() ? batch.commit() : status;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LogStore>> openPostgresStore(
    const Database& database, const core::ResolvedWorldSnapshot& snapshot,
    std::uint64_t newWorldId) {
  const absl::StatusOr<core::WorldIdentity> identity =
      postgres::prepareWorld(database, StoredWorld::from(snapshot, newWorldId));
  if (!identity.ok()) {
    return locatedAt(database.describe(), identity.status());
  }
  return std::make_unique<PostgresStore>(database, *identity);
}

absl::StatusOr<StoreSource> readPostgresStore(const Database& database) {
  absl::StatusOr<std::unique_ptr<Connection>> connection = Connection::open(database);
  const absl::StatusOr<StoredWorld> world =
      connection.ok() ? readWorld(**connection, database) : connection.status();
  const absl::StatusOr<core::LogCursor> head = world.ok() ? readHead(**connection) : world.status();
  if (!head.ok()) {
    return locatedAt(database.describe(), head.status());
  }
  StoreSource source{*world, *head};
  if (const absl::Status status = readAssetsAndRevisions(**connection, source); !status.ok()) {
    return locatedAt(database.describe(), status);
  }
  // One connection that only reads, so that a standby can be the source.
  const std::shared_ptr<Connection> shared = *std::move(connection);
  const RowDecoder decoder(world->identity);
  const postgres::Lend lend = [shared](const auto& work) { return work(*shared); };
  source.pages = postgres::openPages(lend, lend);
  source.readEach = [shared, decoder](std::span<const std::uint64_t> sequences) {
    return postgres::readEach(*shared, decoder, sequences);
  };
  source.read = [shared, decoder](std::uint64_t after,
                                  std::uint64_t last) -> absl::StatusOr<LogPage> {
    absl::StatusOr<std::vector<Result>> results = shared->run({selectPage(after, last)});
    return results.ok() ? decoder.decodePage(results->front(), after, last) : results.status();
  };
  return source;
}

absl::Status createPostgresStore(const Database& database, const StoredWorld& world,
                                 const FillStore& fill) {
  return locatedAt(database.describe(), fillSchema(database, world, fill));
}

}  // namespace voxelforge::server
