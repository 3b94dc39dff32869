// Secrets, certificates, seeds and tokens, as an operator handles them.
#include <absl/strings/str_replace.h>
#include <httplib.h>

#include <filesystem>

#include "tests/server/support/postgres_server.h"
#include "tests/server/support/rig.h"
#include "tests/support/certificate.h"
#include "tests/system/node.h"

namespace voxelforge::test {
namespace {

namespace fs = std::filesystem;
using server::waitUntil;
using testing::HasSubstr;
using testing::Not;

class Credentials : public testing::Test {
 protected:
  static std::string newSecret() { return outputOf({"token", "--new-secret"}); }

  static Words token(Node& node, const std::string& secret, const std::string& role = "admin",
                     const std::string& author = "miner") {
    return {"--token", splitLines(outputOf({"token", "--secret", secret, "--world-id",
                                            node.worldId(), "--author", author, "--role", role}))
                           .at(0)};
  }

  /// Replaces a file whole, as Kubernetes and certbot do.
  void replace(const std::string& name, const std::string& text) const {
    fs::rename(files.write("draft", text), files.file(name));
  }

  TempDir files;
  const Words world = {"--world", files.write("world.json", kSmallWorld)};
  const std::string first = newSecret();
  const Words secretFile = {"--secret-file", files.write("secret", first)};
};

TEST_F(Credentials, SecretsRotateWithoutARestartAndABadFileChangesNothing) {
  Node node(world + secretFile + Words{"--dev"});
  const auto metrics = [&] {
    return httplib::Client("http://" + node.httpAddress()).Get("/metrics")->body;
  };
  const std::string second = newSecret();
  const Words oldToken = token(node, first);
  const Words newToken = token(node, second);
  Process watcher(
      voxelforgeCommand(Words{"log", "--follow", "--server", node.address()} + oldToken));
  EXPECT_EQ(node.run(Words{"log"} + newToken).exitCode, 1);

  replace("secret", first + second);
  waitUntil([&] { return node.run(Words{"log"} + newToken).exitCode == 0; });
  node.call(Words{"edit", "-"} + oldToken, pitLines(0));
  ASSERT_TRUE(watcher.readLine());

  replace("secret", "");
  waitUntil([&] { return metrics().find(R"(failing{file="secrets"} 1)") != std::string::npos; });
  EXPECT_EQ(node.run({"log"}).exitCode, 1);
  node.call(Words{"log"} + oldToken);

  replace("secret", second);
  EXPECT_THAT(watcher.wait().err, HasSubstr("withdrawn"));
  EXPECT_EQ(node.run(Words{"log"} + oldToken).exitCode, 1);
  EXPECT_THAT(metrics(), HasSubstr(R"(failing{file="secrets"} 0)"));
}

TEST_F(Credentials, ACertificateIsRenewedWithoutARestartAndItsExpiryIsAMetric) {
  const Certificate old({"-noenc", "-days", "1"});
  const Certificate renewed({"-noenc", "-days", "90"});
  replace("tls.crt", readFile(old.path));
  replace("tls.key", readFile(old.keyPath));
  Node node(world + Words{"--dev", "--tls-cert", files.file("tls.crt"), "--tls-key",
                          files.file("tls.key")});
  const auto serves = [&](const Certificate& one) {
    return node.run({"log", "--tls-ca", one.path}).exitCode == 0;
  };
  const auto metric = [&](const Certificate& one, const std::string& name) {
    const std::string text = run({"curl", "--silent", "--noproxy", "*", "--cacert", one.path,
                                  "https://" + node.httpAddress() + "/metrics"})
                                 .out;
    const std::size_t place = text.find("\nvoxelforge_" + name + " ");
    return place == text.npos ? -1 : std::stod(text.substr(text.find(' ', place)));
  };
  const auto daysLeft = [&](const Certificate& one) {
    return (metric(one, "certificate_expiry_timestamp_seconds") -
            static_cast<double>(std::time(nullptr))) /
           86'400;
  };
  EXPECT_NEAR(daysLeft(old), 1, 0.1);

  // Halfway through a renewal, the key is not the certificate's.
  replace("tls.crt", readFile(renewed.path));
  waitUntil([&] { return metric(old, R"(reload_failing{file="certificate"})") == 1; });
  EXPECT_TRUE(serves(old));

  replace("tls.key", readFile(renewed.keyPath));
  waitUntil([&] { return serves(renewed); });
  EXPECT_FALSE(serves(old));
  EXPECT_NEAR(daysLeft(renewed), 90, 0.1);
}

TEST_F(Credentials, PemFilesMayBeSavedOnWindowsAndTheKeyMayComeWithAnOldCertificate) {
  const Certificate old;
  const Certificate own;
  const auto saved = [&](const std::string& name, const std::string& text) {
    return files.write(name, "\xEF\xBB\xBF" + absl::StrReplaceAll(text, {{"\n", "\r\n"}}));
  };
  const std::string certificate = saved("tls.crt", readFile(own.path));
  const std::string key = saved("tls.key", readFile(own.keyPath) + readFile(old.path));

  Node node(world + Words{"--dev", "--tls-cert", certificate, "--tls-key", key});

  EXPECT_EQ(node.run({"log", "--tls-ca", certificate}).exitCode, 0);
  EXPECT_NE(node.run({"log", "--tls-ca", old.path}).exitCode, 0);
}

TEST_F(Credentials, AWorldRestoredAsNewTakesNoneOfTheOldOnesTokensAndKeepsItsBans) {
  Node original(world + secretFile + Words{"--data", files.file("data")});
  const Words admin = token(original, first);
  original.call(Words{"edit", "-"} + admin, pitLines(0, 3));
  original.call(Words{"ban", "add", "eve"} + admin);
  original.call(Words{"forget", "eve"} + admin);
  outputOf({"backup", "--data", files.file("data"), "--out", files.file("backup")});
  outputOf({"restore", files.file("backup"), "--new-world", "--data", files.file("match")});

  Node match(world + secretFile + Words{"--data", files.file("match")});
  const Words own = token(match, first);
  EXPECT_THAT(match.run(Words{"log"} + admin).err, HasSubstr("another world"));
  EXPECT_THAT(match.run(kViewTiles + token(match, first, "player", "eve")).err,
              HasSubstr("banned"));
  EXPECT_TRUE(match.call(kViewTiles + own) == original.call(kViewTiles + admin));
  for (const char* field : {"time", "yields", "digest", "request_id"}) {
    EXPECT_EQ(fieldOf(match.call(Words{"log"} + own), field),
              fieldOf(original.call(Words{"log"} + admin), field));
  }
}

TEST_F(Credentials, OnlyAnAdminAndTheLogGetADatabasesOwnWords) {
  PostgresServer database;
  Node node(world + secretFile + Words{"--database", database.url()});
  const Words edit = {"edit", "-", "--retry", "0s"};
  node.address();
  database.crash();
  waitUntil([&] {
    return node.run(edit + token(node, first), pitLines(0)).err.find(database.port()) !=
           std::string::npos;
  });
  const std::string told = node.run(edit + token(node, first, "player"), pitLines(0)).err;
  for (const std::string& text : {told, node.awaitReadiness(503)}) {
    EXPECT_THAT(text, HasSubstr("the database is unavailable"));
    EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr(database.port()), HasSubstr("PostgreSQL"))));
  }
  EXPECT_THAT(node.process.errorOutput(), HasSubstr(database.port()));
}

TEST_F(Credentials, NewWritesAWorldOfItsOwnAndReplacesNone) {
  const auto checked = [&](const std::string& name) {
    outputOf({"new", files.file(name)});
    return outputOf({"check", files.file(name), "--resolved"});
  };
  EXPECT_TRUE(checked("one.json") != checked("other.json"));
  const std::string before = readFile(files.file("one.json"));
  EXPECT_THAT(runVoxelforge({"new", files.file("one.json")}).err, HasSubstr("already exists"));
  EXPECT_EQ(readFile(files.file("one.json")), before);
}

TEST_F(Credentials, ANewSecretsFileIsForItsOwnerAlone) {
  run(Words{"sh", "-c", R"(umask 022; "$1" token --new-secret > "$0")", files.file("new")} +
      voxelforgeCommand({}));
  EXPECT_EQ(fs::status(files.file("new")).permissions(), fs::perms(0600));
}

}  // namespace
}  // namespace voxelforge::test
