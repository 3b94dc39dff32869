// Each file in deploy/ against the tool that reads it, and its settings against a real server.
#include <filesystem>
#include <map>

#include "tests/client_sdk/support/game.h"
#include "tests/deploy/support.h"
#include "tests/support/certificate.h"

namespace voxelforge::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

/// Every variable of the server that a text sets is one that the server reads.
void expectKnownVariables(const std::string& text) {
  const std::set<std::string> flags =
      matchesIn(runVoxelforge({"serve", "--help"}).out, R"(--([\w-]+))");
  const std::set<std::string> variables = matchesIn(text, R"(VOXELFORGE_(\w+))");
  EXPECT_FALSE(variables.empty());
  for (const std::string& variable : variables) {
    EXPECT_THAT(flags, Contains(::testing::StrCaseEq(absl::StrReplaceAll(variable, {{"_", "-"}}))));
  }
}

class Deployment : public ::testing::Test {
 protected:
  /// Puts what the operator would provide at the paths that a config file names, under `files`.
  std::string install(const std::string& config) const {
    const std::map<std::string, std::string> provided{{"world.json", kSmallWorld},
                                                      {"secret", readFile(secretFile)},
                                                      {"tls.crt", readFile(certificate.path)},
                                                      {"tls.key", readFile(certificate.keyPath)}};
    for (const std::string& path : matchesIn(config, R"re(= "/([^"]+)")re")) {
      std::filesystem::create_directories(std::filesystem::path(files.file(path)).parent_path());
      if (const auto file = provided.find(std::filesystem::path(path).filename());
          file != provided.end()) {
        files.write(path, file->second);
      }
    }
    return files.write("serve.toml",
                       absl::StrReplaceAll(config, {{"= \"/", "= \"" + files.file("")}}));
  }

  std::string probe(Serve& node, const std::string& path) const {
    return fetch("https://" + node.httpAddress() + path, {"--cacert", certificate.path});
  }

  TempDir files;
  Certificate certificate;
  std::string secretFile = files.write("new-secret", runVoxelforge({"token", "--new-secret"}).out);
};

TEST_F(Deployment, KubernetesBuildsAndAServerWithItsSettingsAnswersItsProbes) {
  const std::string manifests = succeed({"kubectl", "kustomize", "deploy/kubernetes"});
  EXPECT_THAT(matchesIn(manifests, R"(\nkind: (\w+))"),
              IsSupersetOf({"ConfigMap", "Deployment", "PodDisruptionBudget", "Service"}));
  expectKnownVariables(manifests);

  const std::string config = readFile("deploy/kubernetes/serve.toml");
  EXPECT_THAT(matchesIn(manifests, R"(mountPath: (\S+))"),
              IsSupersetOf(matchesIn(config, R"(= "(/.+)/)")));
  Serve node({"--config", install(config), "--dev"});
  const std::set<std::string> probes = matchesIn(manifests, R"( path: (/\w+))");
  EXPECT_EQ(probes.size(), 2U);
  for (const std::string& path : probes) {
    EXPECT_EQ(probe(node, path), "ok\n");
  }
}

TEST_F(Deployment, SystemdTakesTheUnitAndAServerItsSettings) {
  const std::string unit =
      absl::StrReplaceAll(readFile("deploy/systemd/voxelforge.service"),
                          {{"ExecStart=voxelforge", "ExecStart=" + voxelforgeCommand({}).front()}});
  const auto complaints = [&](const std::string& text) {
    const std::string path = files.write("voxelforge.service", text);
    return matchesIn(run({"systemd-analyze", "verify", path}).err, R"((voxelforge\.service.*))");
  };
  EXPECT_THAT(complaints(unit), ::testing::IsEmpty());
  EXPECT_THAT(complaints(absl::StrReplaceAll(unit, {{"DynamicUser", "Dynamic"}})),
              Contains(HasSubstr("Dynamic")));

  const std::string config =
      absl::StrReplaceAll(readFile("deploy/systemd/serve.toml"), {{"#tls", "tls"}});
  Serve node({"--config", install(config), "--secret-file", secretFile});
  EXPECT_EQ(probe(node, "/readyz"), "ok\n");
  EXPECT_TRUE(std::filesystem::exists(files.file("var/lib/voxelforge/data/world.sqlite")));
}

TEST(Compose, IsValidMountsWhatExistsAndHasNoDefaultPassword) {
  const Words command{"docker-compose", "--file", "deploy/compose/compose.yaml", "config"};
  const std::string resolved = succeed(
      Words{"env", "VOXELFORGE_SECRET=a", "DATABASE_PASSWORD=b", "GRAFANA_PASSWORD=c"} + command);
  expectKnownVariables(resolved);
  const std::set<std::string> mounted =
      matchesIn(readFile("deploy/compose/compose.yaml"), R"(- (\.[^:]+):)");
  EXPECT_EQ(mounted.size(), 4U);
  for (const std::string& path : mounted) {
    EXPECT_TRUE(std::filesystem::exists("deploy/compose/" + path)) << path;
  }
  EXPECT_THAT(
      run(Words{"env", "VOXELFORGE_SECRET=a", "DATABASE_PASSWORD=b", "GRAFANA_PASSWORD="} + command)
          .err,
      HasSubstr("set it in .env"));
}

TEST(Recipes, ServeNoShippedSeedAndWriteOnlyWhatGitAndDockerIgnore) {
  const std::string manual = readFile("docs/operations.md");
  for (const std::string& text :
       {manual, readFile("deploy/Dockerfile"), readFile("deploy/compose/compose.yaml")}) {
    EXPECT_THAT(matchesIn(text, R"((worlds/\w+\.json))"), ::testing::IsEmpty());
  }
  const TempDir repository;
  repository.write(".gitignore", readFile(".gitignore"));
  succeed({"git", "init", "--quiet", repository.path()});
  const auto isIgnored = [&](const std::string& path) {
    return run({"git", "-C", repository.path(), "check-ignore", path}).exitCode == 0;
  };
  const std::set<std::string> written = matchesIn(manual, R"((?:>|new) (deploy/\S+))");
  EXPECT_GE(written.size(), 4U);
  for (const std::string& path : written) {
    EXPECT_TRUE(isIgnored(path)) << path;
    EXPECT_TRUE(path.starts_with("deploy/private/") || path.ends_with("/.env")) << path;
  }
  EXPECT_TRUE(isIgnored("secret"));
  EXPECT_FALSE(isIgnored("deploy/Dockerfile"));
  EXPECT_THAT(splitLines(readFile("deploy/Dockerfile.dockerignore")),
              IsSupersetOf({"deploy/private", "**/.env", "**/secret", "**/database"}));
}

TEST(Image, SetsOnlyTheServersSettings) { expectKnownVariables(readFile("deploy/Dockerfile")); }

}  // namespace
}  // namespace voxelforge::test
