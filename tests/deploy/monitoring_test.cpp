// The metrics, alerts and dashboard against a real Prometheus, and the log.
#include <chrono>
#include <cmath>
#include <csignal>
#include <thread>

#include <nlohmann/json.hpp>

#include "tests/client_sdk/support/game.h"
#include "tests/deploy/support.h"

namespace voxelforge::test {
namespace {

using nlohmann::json;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Scrapes one node with the deployed configuration, but five times a second.
class Prometheus {
 public:
  explicit Prometheus(const std::string& target)
      : process_({"prometheus", "--web.listen-address=127.0.0.1:0",
                  "--storage.tsdb.path=" + files_.file("data"),
                  "--config.file=" + writeConfiguration(target)}) {
    const auto deadline = std::chrono::steady_clock::now() + Process::kDeadline;
    while (process_.errorOutput().find("Server is ready") == std::string::npos ||
           addresses().empty()) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error(process_.errorOutput());
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

  json get(const std::string& path, const Words& options = {}) const {
    return json::parse(fetch("http://" + *addresses().begin() + "/api/v1/" + path, options))
        .at("data");
  }

  /// Whether a query gives a number.
  bool hasData(const std::string& query) const {
    const json result = get("query", {"--data-urlencode", "query=" + query}).at("result");
    return std::ranges::any_of(result, [](const json& series) {
      return std::isfinite(std::stod(series.at("value").at(1).get<std::string>()));
    });
  }

 private:
  std::string writeConfiguration(const std::string& target) const {
    files_.write("alerts.yml", readFile("deploy/prometheus/alerts.yml"));
    return files_.write("prometheus.yml",
                        absl::StrReplaceAll(readFile("deploy/prometheus/prometheus.yml"),
                                            {{R"("node1:8080", "node2:8080")", '"' + target + '"'},
                                             {"scrape_interval: 5s", "scrape_interval: 200ms"}}));
  }

  std::set<std::string> addresses() const {
    return matchesIn(process_.errorOutput(), R"(Listening on" address=(127\.0\.0\.1:\d+))");
  }

  TempDir files_;
  Process process_;
};

std::vector<std::string> dashboardQueries() {
  std::vector<std::string> queries;
  const json dashboard = json::parse(readFile("deploy/grafana/dashboard.json"));
  for (const json& panel : dashboard.at("panels")) {
    for (const json& target : panel.value("targets", json::array())) {
      queries.push_back(absl::StrReplaceAll(target.at("expr").get<std::string>(),
                                            {{"$job", "voxelforge"}, {"$__rate_interval", "1m"}}));
    }
  }
  return queries;
}

class Monitoring : public ::testing::Test {
 protected:
  std::string metrics() { return fetch("http://" + node.httpAddress() + "/metrics"); }

  /// A player of that number comes, looks around and digs.
  void play(int number) {
    game.emplace(patientOptions(node.address(), client::Mode::streamed));
    game->look(kCamera);
    VoxelForgeCore::EditRequest edit = pit(number % 8);
    edit.author = edit.requestId = "player-" + std::to_string(number);
    game->awaitView(game->dig(edit).sequence);
  }

  TempDir files;
  Serve node{{"--world", files.write("world.json", kSmallWorld), "--data", files.file("data")}};
  std::optional<Game> game;
};

TEST_F(Monitoring, EveryQueryOfTheDashboardHasDataFromAServerUnderLoad) {
  const Prometheus prometheus(node.httpAddress());
  std::vector<std::string> empty = dashboardQueries();
  ASSERT_GE(empty.size(), 20U);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  for (int round = 0; !empty.empty() && std::chrono::steady_clock::now() < deadline; ++round) {
    play(round);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    if (prometheus.hasData("up == 1")) {
      std::erase_if(empty, [&](const std::string& query) { return prometheus.hasData(query); });
    }
  }
  EXPECT_THAT(empty, IsEmpty());
  EXPECT_FALSE(prometheus.hasData("voxelforge_no_such_metric"));
  EXPECT_TRUE(prometheus.hasData("voxelforge_store_up == 1"));
  EXPECT_TRUE(prometheus.hasData("process_resident_memory_bytes > 4e6 < 4e9"));
  EXPECT_THAT(prometheus.get("label/job/values"), Contains("voxelforge"));
  EXPECT_THAT(prometheus.get("rules").dump(), HasSubstr("VoxelForgeStoreDown"));
}

TEST_F(Monitoring, PromtoolAcceptsTheMetricsAndTheDocsAndAlertsNameThem) {
  play(0);
  const std::string text = metrics();
  succeed({"promtool", "check", "metrics"}, text);
  EXPECT_EQ(matchesIn(text, R"(# TYPE (?:voxelforge_)?(\w+))"),
            matchesIn(readFile("docs/operations.md"),
                      R"(\| `(\w+)[^`]*` \| (?:Counter|Gauge|Histogram))"));
  for (const std::string& name :
       matchesIn(readFile("deploy/prometheus/alerts.yml"), R"(((?:voxelforge|process)_\w+))")) {
    EXPECT_THAT(matchesIn(text, R"(\n(\w+))"), Contains(name));
  }
  for (const char* sample :
       {R"(tiles_built_total\{result="skipped"\})", R"(tiles_built_total\{result="surface"\})",
        R"(rpcs_total\{code="OK",method="GetWorldInfo"\})",
        R"(sent_bytes_total\{method="StreamView"\})"}) {
    EXPECT_THAT(text, ::testing::ContainsRegex(sample + std::string(" [1-9]")));
  }
}

TEST_F(Monitoring, NoLabelHoldsWhatACallerChose) {
  play(1);
  EXPECT_EQ(matchesIn(metrics(), R"([{,](\w+)=")"),
            (std::set<std::string>{"code", "file", "kind", "le", "lod", "method", "outcome", "part",
                                   "protocol", "queue", "result", "state"}));
  fetch("http://" + node.httpAddress() + "/voxelforge.v1.WorldService/Invented",
        {"--header", "Content-Type: application/grpc-web+proto", "--data-binary",
         "@" + files.write("empty", std::string(5, '\0'))});
  EXPECT_THAT(metrics(), ::testing::Not(::testing::ContainsRegex("player-1|Invented")));
}

TEST(Alerts, PassTheirTestsAndEachHasOne) {
  succeed({"promtool", "check", "config", "deploy/prometheus/prometheus.yml"});
  succeed({"promtool", "test", "rules", "tests/deploy/alerts_test.yml"});
  const std::set<std::string> alerts =
      matchesIn(readFile("deploy/prometheus/alerts.yml"), R"(alert: (\w+))");
  EXPECT_EQ(alerts, matchesIn(readFile("tests/deploy/alerts_test.yml"), R"(alertname: (\w+))"));
  EXPECT_EQ(alerts, matchesIn(readFile("docs/operations.md"), R"(`(VoxelForge[A-Z]\w+)`)"));
}

TEST(Logs, InJsonAreOneObjectALineAlsoForAFailure) {
  const TempDir files;
  Serve node({"--world", files.write("world.json", kSmallWorld), "--dev", "--log-format", "json"});
  node.address();
  node.process.signal(SIGTERM);
  const Outcome failed =
      runVoxelforge({"serve", "--world", "a \"b\"\n\xff", "--dev", "--log-format", "json"});
  EXPECT_EQ(failed.exitCode, 1);
  std::vector<std::string> levels;
  for (const std::string& line : splitLines(node.process.wait().err + failed.err)) {
    const json record = json::parse(line);
    EXPECT_TRUE(VoxelForgeCore::parseTime(record.at("time").get<std::string>()));
    levels.push_back(record.at("level"));
  }
  EXPECT_THAT(levels, ::testing::IsSupersetOf({"info", "warning", "error"}));
  EXPECT_THAT(json::parse(failed.err).at("message").get<std::string>(), HasSubstr("a \"b\"\n"));
}

TEST(Logs, InTextKeepToTheirLineAndTheirLevel) {
  const TempDir files;
  Serve node(
      {"--world", files.write("world.json", kSmallWorld), "--dev", "--log-level", "warning"});
  node.address();
  EXPECT_THAT(splitLines(node.process.errorOutput()),
              ::testing::ElementsAre(HasSubstr("Z warning edits are kept in memory")));
  EXPECT_THAT(splitLines(runVoxelforge({"serve", "--world", "a\nb", "--dev"}).err),
              ::testing::ElementsAre(HasSubstr(R"(a\x0ab)")));
}

}  // namespace
}  // namespace voxelforge::test
