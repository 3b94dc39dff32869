// The settings of `serve`, and `token`, as real processes.
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/support/process.h"

namespace voxelforge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const Words kServe = {"serve",       "--world", "worlds/maze.json", "--listen",
                      "127.0.0.1:0", "--http",  "127.0.0.1:0"};

std::string between(const std::string& text, const std::string& before, char after) {
  const std::string rest = text.substr(text.find(before)).substr(before.size());
  return rest.substr(0, rest.find(after));
}

class Settings : public testing::Test {
 protected:
  /// What `serve` says in refusing to start.
  std::string complaint(const Words& variables, const std::string& config,
                        const Words& flags = {}) {
    const Outcome outcome = run(command(variables, config, flags));
    EXPECT_EQ(outcome.exitCode, 2) << outcome.err;
    return outcome.err;
  }

  Words command(const Words& variables, const std::string& config, const Words& flags) {
    return Words{"env", "VOXELFORGE_CONFIG=" + scratch.write("serve.toml", config)} + variables +
           voxelforgeCommand(kServe + flags);
  }

  TempDir scratch;
};

TEST_F(Settings, EveryOneIsDocumentedWithItsDefault) {
  const std::string docs = readFile("docs/server.md");
  int settingCount = 0;
  const std::string help = runVoxelforge({"serve", "--help"}).out;
  for (const std::string& entry : Words(absl::StrSplit(help, "\n  --"))) {
    const std::string name = entry.substr(0, entry.find_first_of(" \n"));
    if (help.starts_with(entry)) {
      continue;
    }
    ++settingCount;
    const std::string start =
        "\n| `--" + name + (docs.find("| `--" + name + "`") == std::string::npos ? " " : "`");
    ASSERT_NE(docs.find(start), std::string::npos) << "docs/server.md has no row for --" << name;
    if (entry.find("(default ") != std::string::npos) {
      std::string row = between(docs, start, '\n');
      std::erase(row, ',');
      std::erase(row, '`');
      EXPECT_THAT(row, HasSubstr("| " + between(entry, "(default ", ')') + " |")) << name;
    }
  }
  EXPECT_GE(settingCount, 26);
}

TEST_F(Settings, AFlagOverridesAVariableAndAVariableTheFile) {
  // Each value is out of range, so the complaint shows which one counted.
  const std::string config = "dev = true\ncache-mb = -1\n";
  EXPECT_THAT(complaint({}, config), HasSubstr("serve.toml:2: cache-mb: expected a whole number"));
  EXPECT_THAT(complaint({"VOXELFORGE_CACHE_MB="}, config), HasSubstr(R"(found "-1")"));
  EXPECT_THAT(complaint({"VOXELFORGE_CACHE_MB=-2"}, config),
              HasSubstr("VOXELFORGE_CACHE_MB: expected"));
  EXPECT_THAT(complaint({"VOXELFORGE_CACHE_MB=-2"}, config, {"--cache-mb=-3"}),
              HasSubstr(R"(found "-3")"));
  EXPECT_THAT(complaint({"VOXELFORGE_DEV=false"}, config), HasSubstr("exactly one of --data"));
}

TEST_F(Settings, AMistakeInTheFileIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"cache = 1", "serve.toml:2: cache: there is no such setting"},
      {"[limits]\nmax-brushes = 1", "serve.toml:2: limits: there is no such setting"},
      {"config = 'other.toml'", "there is no such setting"},
      {"data = /var/lib/voxelforge", "serve.toml:2: "},
      {"threads = 1\nthreads = 2", "serve.toml:3: "},
      {"cache-mb = 1\ncache_mb = 2", "given twice"},
      {"threads = [1, 2]", "serve.toml:2: threads: expected a string"},
      {"dev = 'perhaps'", "serve.toml:2: dev: expected true or false"}};
  for (const auto& [line, message] : cases) {
    EXPECT_THAT(complaint({}, "# A comment.\n" + line), HasSubstr(message));
  }
  EXPECT_THAT(runVoxelforge({"serve", "--dev"}).err, HasSubstr("--world is required"));
}

TEST_F(Settings, AFileAsPeopleSaveItServesAndAFlagChangesItsStore) {
  const std::string data = scratch.file("my data #1");
  const std::string config = "\xEF\xBB\xBF# Notepad\r\ndata = \"" + data +
                             "\"  # kept\r\nmax_volume_rate = 2_000_000\r\nthreads = 1.0\r\n";
  ASSERT_TRUE(Process(command({}, config, {"--dev"})).readLine());
  EXPECT_THROW(readFile(data + "/world.sqlite"), std::exception);
  ASSERT_TRUE(Process(command({}, config, {})).readLine());
  EXPECT_NE(readFile(data + "/world.sqlite"), "");
}

TEST_F(Settings, HealAfterHealsAnOldDigButNotOnASharedDatabase) {
  const Outcome shared =
      run(command({}, "heal-after = '7d'", {"--database", "host=" + scratch.file("no-socket")}));
  EXPECT_THAT(shared.err, HasSubstr("--heal-after cannot be used with --database"));
  EXPECT_THAT(run(command({}, "", {"--dev", "--heal-after", "0"})).err,
              HasSubstr("more than zero"));

  const std::string dig = scratch.write("dig.jsonl", R"({"brushes": [
      {"shape": "sphere", "operation": "carve", "a": [16, 16, -4784], "radius": 4}]})");
  Process server(command({"VOXELFORGE_HEAL_AFTER=1s"}, "dev = true", {}));
  const std::string address = between(server.readLine().value(), R"("grpc":")", '"');
  ASSERT_EQ(runVoxelforge({"edit", dig, "--server", address}).exitCode, 0);
  std::string log;
  for (int tries = 0; tries < 600 && splitLines(log).size() < 2; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    log = runVoxelforge({"log", "--server", address}).out;
  }
  EXPECT_THAT(log, HasSubstr(R"("operation":"heal","a":[16,16,-4784])"));
}

TEST_F(Settings, ATokenFromTheCommandOpensAServerThatNeverShowsItsSecret) {
  const std::string oldSecret = runVoxelforge({"token", "--new-secret"}).out;
  const std::string newSecret = runVoxelforge({"token", "--new-secret"}).out;
  const std::string file = scratch.write("secret", "\xEF\xBB\xBF" + newSecret + "\r\n" + oldSecret);
  Process server(voxelforgeCommand(kServe + Words{"--dev", "--secret-file", file}));
  const std::string ready = server.readLine().value();
  const auto readLog = [&](const std::string& secret, const Words& grants) {
    const Outcome token =
        run(Words{"env", "VOXELFORGE_SECRET=" + secret} +
            voxelforgeCommand(Words{"token", "--author", "ada", "--ttl", "10m", "--world-id",
                                    between(ready, R"("world_id":")", '"')} +
                              grants));
    return runVoxelforge({"log", "--server", between(ready, R"("grpc":")", '"'), "--token",
                          splitLines(token.out).at(0)});
  };
  EXPECT_EQ(readLog(oldSecret, {"--role", "automation"}).exitCode, 0);
  EXPECT_EQ(readLog(newSecret, {"--role", "player", "--scope", "undo,log"}).exitCode, 0);
  EXPECT_THAT(readLog(newSecret, {"--role", "player"}).err, HasSubstr(R"(the scope "log")"));
  server.signal(SIGTERM);
  const std::string logged = ready + server.wait().err;
  EXPECT_THAT(logged, Not(HasSubstr(newSecret.substr(0, 16))));
  EXPECT_THAT(logged, Not(HasSubstr(oldSecret.substr(0, 16))));
}

TEST_F(Settings, WrongSecretsAndTokensAreRefusedWithTheCause) {
  const Words serve = kServe + Words{"--dev"};
  const Words secret = {"--secret-file",
                        scratch.write("secret", runVoxelforge({"token", "--new-secret"}).out)};
  const Words token = Words{"token", "--world-id", "e778fae433e73aec"} + secret;
  const std::vector<std::pair<Words, std::string>> cases = {
      {serve + Words{"--secret", "hunter2"}, "too easy to guess"},
      {serve + Words{"--secret-file", scratch.write("empty", "\n")}, "no secret in it"},
      {serve + secret + Words{"--no-auth"}, "not both"},
      {serve + Words{"--tls-cert", "cert.pem"}, "--tls-key"},
      {token + Words{"--author", "ada"}, "role"},
      {token + Words{"--author", "ada", "--role", "root"}, "viewer, player"},
      {token + Words{"--author", "\xff", "--role", "player"}, "UTF-8"},
      {Words{"token", "--author", "ada", "--role", "player"} + secret, "--world-id"},
      {Words{"token", "--author", "ada", "--world-id", "17"} + secret, "16 hex digits"}};
  for (const auto& [call, message] : cases) {
    const Outcome outcome = runVoxelforge(call);
    EXPECT_NE(outcome.exitCode, 0);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(message), Not(HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace voxelforge::test
