// What only a store in PostgreSQL has to do.
#include "server/log/postgres_store.h"

#include "server/log/backup.h"
#include "server/log/postgres/connection.h"
#include "server/log/postgres/url.h"
#include "tests/server/support/postgres_server.h"
#include "tests/server/support/rig.h"
#include "tests/support/certificate.h"

namespace voxelforge::server {
namespace {

using test::PostgresServer;
using testing::HasSubstr;
using testing::Not;

absl::StatusOr<std::unique_ptr<LogStore>> tryOpen(const Database& database, int seed = 7) {
  return openPostgresStore(database, mazeWorld(seed), randomWorldId());
}

/// Commits one edit, and tells how that went.
absl::Status tryAppend(LogStore& store, const std::string& requestId) {
  const absl::StatusOr<std::unique_ptr<LogBatch>> batch = store.beginBatch();
  if (!batch.ok()) {
    return batch.status();
  }
  const core::LogEntry entry = core::nextEntry((*batch)->head(), dig(requestId), 1);
  const absl::Status status = (*batch)->append(std::make_shared<core::LogEntry>(entry));
  return status.ok() ? (*batch)->commit() : status;
}

class PostgresStore : public testing::Test {
 protected:
  std::unique_ptr<LogStore> open() { return tryOpen(database).value(); }

  /// For a node that is meant to give up.
  std::unique_ptr<LogStore> openImpatient() {
    Database impatient = database;
    impatient.timeout = std::chrono::milliseconds(500);
    absl::StatusOr<std::unique_ptr<LogStore>> store;
    waitUntil([&] { return (store = tryOpen(impatient)).ok() && (*store)->state().ok(); });
    return *std::move(store);
  }

  PostgresServer server;
  Database database{.url = server.url(), .timeout = std::chrono::minutes(1)};
};

TEST_F(PostgresStore, NodesThatStartAtOnceMakeOneWorldForEachSchema) {
  std::array<std::future<core::WorldIdentity>, 6> identities;
  for (std::size_t node = 0; node < identities.size(); ++node) {
    Database own = database;
    own.schema = node % 2 == 0 ? "user" : "deep-hollow";
    identities[node] =
        std::async(std::launch::async, [own] { return tryOpen(own).value()->identity(); });
  }
  const std::array first = {identities[0].get(), identities[1].get()};
  EXPECT_NE(first[0], first[1]);
  for (std::size_t node = 2; node < identities.size(); ++node) {
    EXPECT_EQ(identities[node].get(), first[node % 2]);
  }
  database.schema = "user";
  append(*open(), {dig("a")});
  database.schema = "deep-hollow";
  EXPECT_EQ(open()->lastSequence().value(), 0U);
}

TEST_F(PostgresStore, ARoleNeedsOnlyItsOwnSchemaWhateverItsDefaults) {
  server.sql(
      "CREATE ROLE game LOGIN PASSWORD 'p@ss'; CREATE SCHEMA voxelforge AUTHORIZATION game;"
      "ALTER ROLE game SET default_transaction_isolation = serializable;"
      "ALTER ROLE game SET log_statement = 'all'; ALTER ROLE game SET client_min_messages = log;"
      "ALTER ROLE game SET search_path = public");
  database.url = "postgresql://game:p%40ss@" + server.address() + "/postgres";
  append(*open(), {dig("a")});
  EXPECT_EQ(open()->forget({"miner"}).value(), 1U);
  database.schema = "other";
  EXPECT_TRUE(
      failed(tryOpen(database), Code::kUnavailable, "schema other: PostgreSQL: permission"));
}

TEST_F(PostgresStore, RefusesWhatIsNotThisWorldInThisRelease) {
  const std::unique_ptr<LogStore> running = open();
  EXPECT_TRUE(failed(tryOpen(database, 8), Code::kFailedPrecondition, "other terrain"));
  const auto renamed = mazeWorld(7, R"("name": "Renamed",)");
  ASSERT_TRUE(openPostgresStore(database, renamed, 1).ok());
  EXPECT_EQ(readPostgresStore(database).value().world.snapshotJson, renamed.toJson());

  server.sql("UPDATE voxelforge.world SET schema_version = 3");
  EXPECT_TRUE(failed(tryOpen(database), Code::kFailedPrecondition, "version 3"));
  EXPECT_TRUE(failed(running->beginBatch(), Code::kDataLoss, "version 3"));

  server.sql("CREATE TABLE public.world (name text)");
  database.schema = "public";
  EXPECT_TRUE(failed(tryOpen(database), Code::kFailedPrecondition, "another program's"));
  for (const char* name : {"", "Deep", "a\"; DROP", "pg_temp"}) {
    database.schema = name;
    EXPECT_TRUE(failed(tryOpen(database), Code::kInvalidArgument, "schema's name")) << name;
  }
}

TEST_F(PostgresStore, NoErrorRepeatsAPassword) {
  const std::string host = "@" + server.address();
  const std::string port = server.address().substr(server.address().find(':') + 1);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"postgresql://admin:secret" + host + "/postgres", "authentication failed"},
      {"postgresql://admin:secret%zz" + host + "/postgres", "malformed"},
      {"postgresql://admin:a@secret" + host + "/postgres", "malformed"},
      {"postgresql://admin:secret/a" + host + "/postgres", "malformed"},
      {"postgresql://admin:secret" + host + "/postgres?colour=red", "malformed"},
      {"postgres:/admin:secret" + host, "malformed"},
      {"host=127.0.0.1 port=" + port + " password=very secret", "malformed"}};
  for (const auto& [url, cause] : cases) {
    const std::string message(tryOpen({url}).status().message());
    EXPECT_THAT(message, testing::AllOf(HasSubstr(cause), Not(HasSubstr("secret")))) << url;
  }
}

TEST_F(PostgresStore, NamesTheSequenceOfDamage) {
  const std::unique_ptr<LogStore> store = open();
  append(*store, {dig("a"), dig("b"), dig("c")});
  server.sql("UPDATE voxelforge.entries SET author = 'minor' WHERE sequence = 2");
  EXPECT_TRUE(failed(store->read(0, 3), Code::kDataLoss, "at sequence 2"));
  server.sql("DELETE FROM voxelforge.entries WHERE sequence = 2");
  EXPECT_TRUE(failed(store->read(0, 3), Code::kDataLoss, "at sequence 2"));
  EXPECT_TRUE(failed(store->read(2, 3), Code::kDataLoss, "at sequence 2"));
}

TEST_F(PostgresStore, TellsDamageFromOtherErrorsAndGivesBothInUtf8) {
  server.sql("CREATE DATABASE western ENCODING 'LATIN1' TEMPLATE template0");
  database.url += "?dbname=western";
  const auto errorOf = [&](const std::string& condition) {
    const std::string sql =
        "DO $$ BEGIN RAISE " + condition + " USING MESSAGE = 'caf' || chr(233); END $$";
    return postgres::Connection::open(database).value()->run({{sql}}).status();
  };
  EXPECT_TRUE(failed(errorOf("data_corrupted"), Code::kDataLoss, "caf\xC3\xA9"));
  EXPECT_TRUE(failed(errorOf("index_corrupted"), Code::kDataLoss));
  EXPECT_TRUE(failed(errorOf("disk_full"), Code::kUnavailable));
}

TEST_F(PostgresStore, ABackupCanComeFromAStandbyAndTellsHowFarItIs) {
  const PostgresServer standby(&server);
  append(*open(), {dig("a"), dig("b")});
  standby.await("SELECT count(*) FROM pg_tables WHERE schemaname = 'voxelforge'", "7");
  standby.await("SELECT sequence FROM voxelforge.head", "2");
  const test::TempDir files;
  std::string told;
  const absl::StatusOr<StoreCopy> copy =
      backUp(Database{standby.url() + "?target_session_attrs=any"}, files.file("backup"),
             [&](std::uint64_t copied, std::uint64_t total) {
               told = std::to_string(copied) + "/" + std::to_string(total);
             });
  EXPECT_EQ(copy.value().head.sequence, 2U);
  EXPECT_EQ(told, "2/2");
}

TEST_F(PostgresStore, ANodeThatStallsWithTheLockLosesIt) {
  const std::unique_ptr<LogStore> stalled = openImpatient();
  const std::unique_ptr<LogStore> other = open();
  absl::StatusOr<std::unique_ptr<LogBatch>> batch;
  waitUntil([&] { return (batch = stalled->beginBatch()).ok(); });
  const core::LogEntry late = core::nextEntry((*batch)->head(), dig("late"), 1);
  ASSERT_TRUE((*batch)->append(std::make_shared<core::LogEntry>(late)).ok());

  const auto entries = append(*other, {dig("a")});
  EXPECT_TRUE(failed((*batch)->commit(), Code::kUnavailable));
  EXPECT_EQ(other->state().value().head, cursorAfter(entries[0]));
}

TEST_F(PostgresStore, ANodeGivesUpWaitingForTheLock) {
  const std::unique_ptr<LogStore> holder = open();
  const std::unique_ptr<LogStore> waiter = openImpatient();
  {
    const std::unique_ptr<LogBatch> batch = holder->beginBatch().value();
    waitUntil([&] { return failed(waiter->beginBatch(), Code::kUnavailable, "lock timeout"); });
  }
  waitUntil([&] { return waiter->beginBatch().ok(); });
}

TEST_F(PostgresStore, RefusesADatabaseThatHasLostWhatItKnew) {
  const std::unique_ptr<LogStore> store = open();
  append(*store, {dig("a")});
  server.sql("CREATE TABLE saved AS SELECT * FROM voxelforge.head");
  append(*store, {dig("b")});
  server.sql(
      "DELETE FROM voxelforge.entries WHERE sequence = 2; DELETE FROM voxelforge.head;"
      "INSERT INTO voxelforge.head SELECT * FROM saved");
  EXPECT_TRUE(failed(store->state(), Code::kDataLoss, "up to sequence 2"));

  // Nor does it go on once another history has grown past its own.
  append(*open(), {dig("c", {1, 2, 3}), dig("d")});
  server.crash();
  server.start();
  waitUntil([&] { return absl::IsDataLoss(store->read(0, 1).status()); });
  EXPECT_TRUE(failed(store->beginBatch(), Code::kDataLoss, "up to sequence 2"));
}

TEST_F(PostgresStore, WorldsShareAPoolerInTransactionModeAndLeaveNothingInItsSession) {
  const test::Pooler pooler(server);
  const auto sessionState = [&] {
    return pooler.sql(
        "SELECT concat(string_agg(name || setting, ',' ORDER BY name), (SELECT count(*) FROM "
        "pg_listening_channels()), (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')) "
        "FROM pg_settings");
  };
  const std::string untouched = sessionState();
  const auto north = tryOpen({pooler.url(), "north"}).value();
  const auto south = tryOpen({pooler.url(), "south"}, 8).value();
  const auto alsoNorth = tryOpen({pooler.url(), "north"}).value();
  const Rig follower(*alsoNorth);
  for (int count = 0; count < 10; ++count) {
    ASSERT_EQ(tryAppend(*north, std::to_string(count)), absl::OkStatus());
    ASSERT_EQ(tryAppend(*south, std::to_string(count)), absl::OkStatus());
  }
  waitUntil([&] { return follower.timeline.head().sequence == 10; });
  EXPECT_EQ(south->forget({"miner"}).value(), 10U);
  EXPECT_EQ(north->read(0, 10).value().entries().at(9)->request.author, "miner");
  EXPECT_TRUE(sessionState() == untouched);
}

TEST_F(PostgresStore, AWarningThatIsNotAboutAStandbyStopsNoEdit) {
  const std::unique_ptr<LogStore> store = open();
  server.sql(R"(
    CREATE FUNCTION warn() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN RAISE WARNING 'must be vacuumed'; RETURN NEW; END $$;
    CREATE TRIGGER at_once BEFORE INSERT ON voxelforge.entries FOR EACH ROW EXECUTE FUNCTION warn();
    CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE ON voxelforge.head INITIALLY DEFERRED
      FOR EACH ROW EXECUTE FUNCTION warn())");
  EXPECT_EQ(tryAppend(*store, "a"), absl::OkStatus());
  EXPECT_EQ(store->lastSequence().value(), 1U);
}

TEST_F(PostgresStore, SeveralHostsNeedASynchronousStandbyUnlessTheOperatorSaysSo) {
  database.url = server.url(&server);
  EXPECT_TRUE(failed(tryOpen(database), Code::kFailedPrecondition, "--allow-loss-at-failover"));
  EXPECT_TRUE(failed(readPostgresStore(database), Code::kNotFound));
  database.allowsLossAtFailover = true;
  EXPECT_TRUE(tryOpen(database).ok());
}

TEST_F(PostgresStore, ADatabaseOnAnotherMachineMustProveItsName) {
  // `hostaddr` keeps the connection on loopback, whatever the name.
  const auto at = [&](const std::string& host, const std::string& more) {
    return tryOpen({"hostaddr=127.0.0.1 dbname=postgres user=admin port=" + server.port() +
                    " password=" + PostgresServer::kPassword + " host=" + host + " " + more});
  };
  const test::Certificate own;
  const test::Certificate strangers;
  EXPECT_TRUE(failed(at("db.test", "sslrootcert=" + own.path), Code::kUnavailable, "SSL"));
  EXPECT_TRUE(at("db.test", "sslmode=disable").ok());

  server.useCertificate(own.path, own.keyPath);
  EXPECT_TRUE(failed(at("db.test", ""), Code::kUnavailable, "sslrootcert=FILE"));
  EXPECT_TRUE(failed(at("db.test", "sslrootcert=" + strangers.path), Code::kUnavailable, "verify"));
  EXPECT_TRUE(failed(at("other.test", "sslrootcert=" + own.path), Code::kUnavailable, "not match"));
  const std::unique_ptr<LogStore> store = at("db.test", "sslrootcert=" + own.path).value();
  EXPECT_EQ(tryAppend(*store, "a"), absl::OkStatus());
  EXPECT_EQ(server.sql("SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) "
                       "WHERE application_name = 'voxelforge'"),
            "t");
}

TEST(PostgresUrl, OnlyThisMachineGoesWithoutTls) {
  for (const char* local : {"dbname=a", "host=/run/postgresql", "postgresql://localhost,[::1]/a",
                            "postgresql://db/a?sslmode=require"}) {
    EXPECT_FALSE(postgres::Url::parse(local).value().needsVerifiedTls) << local;
  }
  for (const char* remote : {"postgresql://db/a", "postgresql://localhost,db/a", "service=a",
                             "host=localhost hostaddr=192.0.2.1"}) {
    EXPECT_TRUE(postgres::Url::parse(remote).value().needsVerifiedTls) << remote;
  }
}

TEST_F(PostgresStore, ForgettingAlsoClearsThePlannersSamples) {
  const std::unique_ptr<LogStore> store = open();
  append(*store, {dig("a"), dig("b")});
  const std::string samples =
      "SELECT count(*) FROM pg_stats WHERE most_common_vals::text LIKE '%' || encode('miner', "
      "'hex') || '%'";
  server.sql("ANALYZE");
  ASSERT_EQ(server.sql(samples), "1");
  ASSERT_TRUE(store->forget({"miner"}).ok());
  EXPECT_EQ(server.sql(samples), "0");
}

/// One entry is safe. A second is committing while the synchronous standby is down.
class StandbyDown : public PostgresStore {
 protected:
  StandbyDown() {
    append(*writer, {dig("safe")});
    waitUntil([&] { return follower->state().ok(); });
    standby.crash();
    commit = std::async(std::launch::async, [&] { return tryAppend(*writer, "doubtful"); });
    server.await("SELECT count(*)" + waiting, "1");
  }

  /// A node may neither publish the entry nor begin a batch, which would answer its resend.
  void expectItToStayUnconfirmed() {
    EXPECT_TRUE(failed(commit.get(), Code::kUnavailable));
    ASSERT_EQ(server.sql("SELECT sequence FROM voxelforge.head"), "2");
    absl::Status status;
    waitUntil([&] {
      status = follower->state().status();
      return status.ok() || failed(status, Code::kUnavailable, "synchronous standby");
    });
    EXPECT_FALSE(status.ok());
    EXPECT_TRUE(failed(follower->beginBatch(), Code::kUnavailable));
    EXPECT_EQ(server.sql("SELECT count(*)" + waiting), "1") << "waiting sessions pile up";
  }

  const std::string waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
  PostgresServer standby{&server};
  const std::string url = database.url = server.url(&standby);
  const std::unique_ptr<LogStore> writer = open();
  const std::unique_ptr<LogStore> follower = openImpatient();
  std::future<absl::Status> commit;
};

TEST_F(StandbyDown, ABackupWaitsForNothingAndNeedsOnlyToRead) {
  server.sql(
      "SET synchronous_commit = local; CREATE ROLE keeper LOGIN PASSWORD 'x' IN ROLE "
      "pg_read_all_data");
  const test::TempDir files;
  const Database asKeeper{"postgresql://keeper:x@" + server.address() + "/postgres"};
  const absl::StatusOr<StoreCopy> copy = backUp(asKeeper, files.file("backup"), [](auto...) {});
  server.crash();
  EXPECT_EQ(copy.value().head.sequence, 1U);
}

TEST_F(StandbyDown, ACancelledWaitCountsOnlyOnceTheStandbyIsBack) {
  server.sql("SELECT pg_cancel_backend(pid)" + waiting);
  expectItToStayUnconfirmed();
  standby.start();
  waitUntil([&] { return follower->lastSequence().value_or(0) == 2; });
  EXPECT_EQ(writer->beginBatch().value()->find("miner", "doubtful").value()->sequence, 2U);
}

TEST_F(StandbyDown, WhatARestartedPrimaryShowsMayYetBeLost) {
  server.crash();
  server.start();
  expectItToStayUnconfirmed();
  server.crash();
  standby.start();
  standby.promote();
  for (LogStore* node : {writer.get(), follower.get()}) {
    waitUntil([&] { return node->lastSequence().value_or(0) == 1; });
  }
  EXPECT_EQ(append(*writer, {dig("doubtful")}).at(0).sequence, 2U);
}

}  // namespace
}  // namespace voxelforge::server
