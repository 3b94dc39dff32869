#include "server/log/data_directory.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <random>

#include "server/log/backup.h"
#include "server/log/sqlite/rebuild.h"
#include "tests/server/support/rig.h"
#include "tests/support/rounds.h"
#include "tests/support/temp_dir.h"

namespace voxelforge::server {
namespace {

class DataDirectoryTest : public testing::Test {
 protected:
  std::unique_ptr<LogStore> open() { return directory->openStore(mazeWorld()).value(); }

  void runSql(const std::string& sql) {
    ASSERT_EQ(sqlite::Connection::open(file)->executeScript(sql), absl::OkStatus());
  }

  /// Loads the log as a starting server does.
  absl::Status load() {
    const std::unique_ptr<LogStore> store = open();
    Monitor monitor;
    return Timeline(*store, mazeWorld(), monitor).load();
  }

  test::TempDir scratch;
  const std::string path = scratch.file("new/data");
  const std::string file = path + "/world.sqlite";
  std::unique_ptr<DataDirectory> directory = DataDirectory::lock(path).value();
};

TEST_F(DataDirectoryTest, KeepsItsWorldAndItsAnswersAcrossARestart) {
  std::unique_ptr<LogStore> store = open();
  const core::WorldIdentity identity = store->identity();
  const Receipt first = Rig(*store).edit(dig("a")).value();
  store.reset();

  store = open();
  EXPECT_EQ(store->identity(), identity);
  const Receipt again = Rig(*store).edit(dig("a")).value();
  EXPECT_TRUE(again.duplicate);
  EXPECT_EQ(*again.entry, *first.entry);
}

TEST_F(DataDirectoryTest, HasOneUserAtATime) {
  open();
  EXPECT_TRUE(
      failed(DataDirectory::lock(path), Code::kFailedPrecondition, path + ": it is in use"));
  directory.reset();
  EXPECT_TRUE(DataDirectory::lock(path).ok());
}

TEST_F(DataDirectoryTest, RefusesAPathThatIsAFile) {
  EXPECT_TRUE(failed(DataDirectory::lock(scratch.write("plain", "")), Code::kUnavailable, "plain"));
}

TEST_F(DataDirectoryTest, SaysWhyItsFileCannotBeOpened) {
  std::filesystem::create_directory(file);
  EXPECT_TRUE(failed(directory->openStore(mazeWorld()), Code::kUnavailable, "Is a directory"));
}

TEST_F(DataDirectoryTest, AWriteAheadLogThatHasGrownShrinksAgain) {
  constexpr std::uintmax_t kLimitBytes = 16 << 20;
  const std::unique_ptr<LogStore> store = open();
  append(*store, {dig("a")});
  runSql("INSERT INTO probe VALUES (zeroblob(20000000))");
  ASSERT_GT(std::filesystem::file_size(file + "-wal"), kLimitBytes);
  append(*store, {dig("b")});
  append(*store, {dig("c")});
  EXPECT_LE(std::filesystem::file_size(file + "-wal"), kLimitBytes);
}

TEST_F(DataDirectoryTest, RefusesOtherTerrainAndChangesNothing) {
  append(*open(), {dig("a")});
  const std::string before = test::readFile(file);
  EXPECT_TRUE(
      failed(directory->openStore(mazeWorld(8)), Code::kFailedPrecondition, "other terrain"));
  EXPECT_TRUE(test::readFile(file) == before);
}

TEST_F(DataDirectoryTest, TakesANewNameAndNewStreamingSettings) {
  open();
  const auto renamed = mazeWorld(7, R"("name": "Renamed", "streaming": {"radius": 3},)");
  ASSERT_TRUE(directory->openStore(renamed).ok());
  sqlite::Connection connection = sqlite::Connection::open(file).value();
  sqlite::Query stored = connection.query("SELECT snapshot FROM world");
  ASSERT_TRUE(stored.next());
  EXPECT_EQ(stored.bytes(0), renamed.toJson());
}

TEST_F(DataDirectoryTest, RefusesWhatIsNotAStoreOfThisRelease) {
  open();
  runSql("PRAGMA user_version = 3");
  EXPECT_TRUE(failed(directory->openStore(mazeWorld()), Code::kFailedPrecondition, "version 3"));
  runSql("PRAGMA application_id = 1");
  EXPECT_TRUE(failed(directory->openStore(mazeWorld()), Code::kFailedPrecondition, "another"));
  std::ofstream(file) << std::string(5000, 'x');
  EXPECT_TRUE(failed(directory->openStore(mazeWorld()), Code::kDataLoss, "not a database"));
}

TEST_F(DataDirectoryTest, NamesTheSequenceOfEveryKindOfDamage) {
  append(*open(), {dig("a"), dig("b"), dig("c", {1, 2, 3})});
  runSql("CREATE TABLE saved AS SELECT * FROM entries");
  for (const std::string damage :
       {"DELETE FROM entries", "UPDATE entries SET time = time + 1", "UPDATE entries SET chain = 0",
        "UPDATE entries SET author = 'minor'", "UPDATE entries SET metadata = 'x'",
        "UPDATE entries SET content = x''", "UPDATE entries SET content = x'04'",
        "UPDATE entries SET content = x'02007f'",
        "UPDATE entries SET content = x'0200ffffffffffff'",
        "UPDATE entries SET content = substr(content, 1, length(content) - 1)",
        "UPDATE entries SET content = (SELECT content FROM saved WHERE sequence = 3)"}) {
    ASSERT_EQ(load(), absl::OkStatus());
    runSql(damage + " WHERE sequence = 2");
    EXPECT_TRUE(failed(load(), Code::kDataLoss, "at sequence 2")) << damage;
    runSql("REPLACE INTO entries SELECT * FROM saved");
  }
}

TEST_F(DataDirectoryTest, DamageAnywhereIsReportedOrHarmlessAndNeverServedShort) {
  const std::unique_ptr<LogStore> store = open();
  for (int count = 0; count < 10; ++count) {
    append(*store, {dig(std::to_string(count))});
  }
  const StoreState whole = store->state().value();
  std::mt19937 random(7);
  // The files of a running server are what a crash leaves.
  const auto servedShort = [&](const std::string& name, bool keepsMark) {
    const test::TempDir copy;
    for (const std::string suffix : {"", "-wal", "-head"}) {
      std::string bytes = test::readFile(file + suffix);
      if (suffix == name && random() % 4 == 0) {
        bytes.resize(random() % 2 * (random() % bytes.size()));
      } else if (suffix == name) {
        bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
      }
      copy.write("world.sqlite" + suffix, keepsMark || suffix != "-head" ? bytes : "");
    }
    const std::string log = test::readFile(copy.file("world.sqlite-wal"));
    const auto locked = DataDirectory::lock(copy.path()).value();
    const auto opened = locked->openStore(mazeWorld());
    if (!opened.ok()) {
      EXPECT_TRUE(test::readFile(copy.file("world.sqlite-wal")) == log) << opened.status();
      return false;
    }
    Monitor monitor;
    Timeline timeline(**opened, mazeWorld(), monitor);
    return timeline.load().ok() && timeline.head() != whole.head;
  };
  int shortWithoutMark = 0;
  for (int round = 0; round < test::rounds(40); ++round) {
    for (const char* name : {"", "-wal", "-head"}) {
      EXPECT_FALSE(servedShort(name, true)) << name << " in round " << round;
    }
    shortWithoutMark += servedShort("-wal", false) ? 1 : 0;
  }
  EXPECT_GT(shortWithoutMark, 0);
}

TEST_F(DataDirectoryTest, AShortEmptyOrMissingStoreIsRefusedWithTheWayToRecover) {
  append(*open(), {dig("a"), dig("b")});
  runSql("DELETE FROM entries WHERE sequence = 2");
  for (const absl::Status& status :
       {directory->openStore(mazeWorld()).status(), DataDirectory::readStore(path).status()}) {
    EXPECT_TRUE(failed(status, Code::kDataLoss, "ends at sequence 1, but edits up to 2"));
    EXPECT_TRUE(failed(status, Code::kDataLoss, "delete " + file + "-head"));
  }
  std::filesystem::remove(file + "-head");
  EXPECT_EQ(append(*open(), {dig("b")}).at(0).sequence, 2U);

  std::filesystem::resize_file(file, 0);
  EXPECT_TRUE(failed(directory->openStore(mazeWorld()), Code::kDataLoss, "is empty"));
  std::filesystem::remove(file);
  EXPECT_TRUE(failed(directory->openStore(mazeWorld()), Code::kDataLoss, "is missing"));
}

TEST_F(DataDirectoryTest, NoOtherUserCanReadAStoreOrItsBackup) {
  namespace fs = std::filesystem;
  const auto isPrivate = [](const fs::path& one) {
    return (fs::status(one).permissions() & ~fs::perms::owner_all) == fs::perms::none;
  };
  open();
  EXPECT_TRUE(isPrivate(file));
  fs::permissions(file, fs::perms(0644));  // As an older release left it.
  const std::unique_ptr<LogStore> store = open();
  append(*store, {dig("a")});
  ASSERT_TRUE(backUp(fs::path(path), path + "/backup", [](auto...) {}).ok());
  EXPECT_TRUE(isPrivate(path));
  for (const fs::directory_entry& one : fs::directory_iterator(path)) {
    EXPECT_TRUE(isPrivate(one)) << one;
  }
}

TEST_F(DataDirectoryTest, AServerThatStartsOnAFullDiskIsNotReadyUntilThereIsRoom) {
  const std::unique_ptr<LogStore> store = open();
  append(*store, {dig("a")});
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{std::filesystem::file_size(file + "-wal"), usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const Rig rig(*store);
  const absl::Status atStart = rig.sequencer->storeStatus();
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(failed(atStart, Code::kUnavailable, "SQLite"));
  waitUntil([&] { return rig.sequencer->storeStatus().ok(); });
}

TEST_F(DataDirectoryTest, AFullDiskRefusesEditsAndLeavesReadsWorking) {
  const std::unique_ptr<LogStore> store = open();
  Rig rig(*store);
  const Receipt first = rig.edit(dig("a")).value();

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{std::filesystem::file_size(file + "-wal"), usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const Outcome refused = rig.edit(dig("b"));
  const absl::StatusOr<LogPage> page = store->read(0, 1);
  // Once a second retry has begun, the first has been judged.
  const int batchCount = rig.store.batchCount;
  waitUntil(
      [&] { return rig.store.batchCount >= batchCount + 2 || rig.sequencer->storeStatus().ok(); });
  const absl::Status afterRetry = rig.sequencer->storeStatus();
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_TRUE(failed(refused, Code::kUnavailable, "SQLite"));
  EXPECT_TRUE(failed(afterRetry, Code::kUnavailable, "SQLite"));
  waitUntil([&] { return rig.sequencer->storeStatus().ok(); });
  EXPECT_EQ(entriesOf(page.value()), std::vector{*first.entry});
  EXPECT_EQ(rig.timeline.head().sequence, 1U);
  EXPECT_EQ(rig.edit(dig("b")).value().entry->sequence, 2U);
}

TEST_F(DataDirectoryTest, AForgottenNameLeavesEveryFile) {
  const auto traces = [&] {
    std::string bytes;
    for (const auto& one : std::filesystem::directory_iterator(path)) {
      bytes += test::readFile(one.path());
    }
    return std::ranges::count_if(std::array{"Quillon", "token-of-q", "home-address"},
                                 [&](const char* text) { return bytes.find(text) != bytes.npos; });
  };
  const std::unique_ptr<LogStore> store = open();
  // Scattered ids, so that the index splits and moves its pages.
  for (int batch = 0; batch < 20; ++batch) {
    std::vector<core::EditRequest> requests;
    for (int number = 100 * batch; number < 100 * (batch + 1); ++number) {
      const std::string id = std::to_string(number * 7919 % 2003);
      requests.push_back(dig(id));
      requests.push_back({"token-of-q" + id, "Quillon", "home-address", {}, dig("").brushes});
    }
    append(*store, requests);
  }
  append(*store, {{.action = core::AddBan{{"Quillon"}}}});
  ASSERT_EQ(traces(), 3);
  {
    // An open read keeps old pages alive, so forgetting must not claim success.
    sqlite::Connection other = sqlite::Connection::open(file, sqlite::Access::read).value();
    sqlite::Query reading = other.query("SELECT * FROM entries");
    ASSERT_TRUE(reading.next());
    EXPECT_TRUE(failed(store->forget({"Quillon"}), Code::kUnavailable, "old bytes stay"));
  }
  EXPECT_EQ(store->forget({"Quillon"}).value(), 0U);
  EXPECT_EQ(store->state().value().erasures, 2001U);
  EXPECT_EQ(traces(), 0);
  sqlite::Connection other = sqlite::Connection::open(file, sqlite::Access::read).value();
  sqlite::Query keys = other.query("SELECT count(*) FROM request_keys");
  ASSERT_TRUE(keys.next());
  EXPECT_EQ(keys.integer(0), 2000U);
}

TEST_F(DataDirectoryTest, TakesEditsAllThroughARebuildAndSurvivesOneThatIsCutShort) {
  const std::unique_ptr<LogStore> store = open();
  std::vector<core::EditRequest> requests(2500);
  std::ranges::generate(requests, [count = 0]() mutable { return dig(std::to_string(count++)); });
  std::vector<core::LogEntry> expected = append(*store, requests);
  sqlite::Connection connection = sqlite::Connection::open(file).value();

  int lastTurn = 0;
  for (bool isDone = false; !isDone; ++lastTurn) {
    int turn = 0;
    try {
      isDone = sqlite::rebuildEntries(connection, [&] {
                 if (turn++ == lastTurn) {
                   throw std::runtime_error("killed");
                 }
                 const std::string id = std::to_string(expected.size());
                 expected.push_back(append(*store, {dig(id)}).at(0));
                 return std::unique_lock<std::mutex>();
               }).ok();
      ASSERT_TRUE(isDone);
    } catch (const std::runtime_error&) {
      EXPECT_EQ(store->state().value().head, cursorAfter(expected.back()));
    }
  }
  EXPECT_GT(lastTurn, 12);
  for (std::uint64_t after = 0; after < expected.size();) {
    const LogPage page = store->read(after, expected.size()).value();
    for (const SharedEntry& entry : page.entries()) {
      ASSERT_EQ(*entry, expected.at(after++));
    }
  }
  const core::EditRequest& old = expected.at(7).request;
  EXPECT_EQ(store->beginBatch().value()->find(old.author, old.requestId).value()->sequence, 8U);
  EXPECT_FALSE(connection.query("SELECT * FROM sqlite_schema WHERE name = 'spare_entries'").next());
}

TEST_F(DataDirectoryTest, AStoreThatIsNotFilledLeavesNothing) {
  const auto fail = [](LogBatch& batch) {
    const core::LogEntry entry = core::nextEntry(batch.head(), dig("a"), 1);
    EXPECT_TRUE(batch.append(std::make_shared<core::LogEntry>(entry)).ok());
    return absl::InvalidArgumentError("bad line");
  };
  const StoredWorld world = StoredWorld::from(mazeWorld(), 5);
  EXPECT_TRUE(failed(directory->createStore(world, fail), Code::kInvalidArgument));
  directory.reset();
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace voxelforge::server
