// What players still get from a server whose PostgreSQL has stopped answering.
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <csignal>
#include <list>
#include <optional>

#include "tests/bench/benchmarks.h"
#include "tests/bench/core/digging.h"
#include "tests/bench/server/flood.h"
#include "tests/bench/server/game_server.h"
#include "tests/server/support/postgres_server.h"

namespace voxelforge::bench {
namespace {

/// More entries than a server keeps in memory, so that an old cursor needs the store.
constexpr int kStoredEntryCount = 20'000;
constexpr int kReaderCount = 8;

/// While it lasts, the database's sessions take queries and answer none.
class Pause {
 public:
  explicit Pause(const test::PostgresServer& database)
      : processIds_(
            absl::StrSplit(database.sql("SELECT string_agg(pid::text, ' ') || ' ' || "
                                        "split_part(pg_read_file('postmaster.pid'), E'\\n', 1) "
                                        "FROM pg_stat_activity WHERE pid != pg_backend_pid()"),
                           ' ')) {
    signalAll(SIGSTOP);
  }
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause() { signalAll(SIGCONT); }

 private:
  void signalAll(int signal) const {
    for (const std::string& id : processIds_) {
      kill(std::stoi(id), signal);
    }
  }

  const std::vector<std::string> processIds_;
};

struct Waits {
  double joinMilliseconds{};
  double rayMilliseconds{};
};

/// Eight players join, walk and cast rays, while eight others read the log from its start.
Waits waitsOfPlayers(const test::PostgresServer& database, int seconds, bool isHung) {
  GameServer server(database);
  const FloodCalls reading{"EditService.WatchEdits",
                           [](std::mt19937&) { return "after_sequence: 0"; }, 1, INT32_MAX, 1};
  const std::vector<grpc::ByteBuffer> requests = prepareRequests(reading, 1);
  std::optional<Pause> pause;
  std::list<Flood> readers;
  if (isHung) {
    pause.emplace(database);
    for (int index = 0; index < kReaderCount; ++index) {
      const std::string token = server.token(fmt::format("reader-{}", index), {"--role", "admin"});
      readers.emplace_back(server.address(), token, reading, requests);
    }
  }
  Load players(server, {"--players=8", "--groups=2", "--edit-rate=0", "--ray-rate=10", "--duration",
                        std::to_string(seconds) + "s"});
  const LoadFigures played = players.finish();
  return {players.joined().at("/level_0_ms/max"), played.at("/ray_ms/p99")};
}

}  // namespace

void measureHungDatabase(const Settings& settings, Table& table) {
  const test::PostgresServer database;
  std::string lines;
  for (int index = 0; index < kStoredEntryCount; ++index) {
    lines += fmt::format(
        R"({{"brushes":[{{"shape":"sphere","operation":"carve","a":[{},9000,0],"radius":3}}]}})"
        "\n",
        index * 8);
  }
  GameServer(database).edit(lines);

  std::vector<double> joins;
  std::vector<double> rays;
  for (int run = 0; run < settings.runs; ++run) {
    const Waits quiet = waitsOfPlayers(database, settings.scaled(8), /*isHung=*/false);
    const Waits hung = waitsOfPlayers(database, settings.scaled(8), /*isHung=*/true);
    joins.push_back(hung.joinMilliseconds / quiet.joinMilliseconds);
    rays.push_back(hung.rayMilliseconds / quiet.rayMilliseconds);
  }
  table.add("A hung database: the slowest join's level-0 tiles", medianOf(joins), "×", atMost(3));
  table.add("A hung database: rays, p99", medianOf(rays), "×", atMost(3));
}

}  // namespace voxelforge::bench
