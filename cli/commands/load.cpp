#include <fmt/format.h>
#include <sys/prctl.h>

#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/load/crowd.h"
#include "cli/options/secrets.h"
#include "cli/options/times.h"
#include "server/access/tokens.h"

namespace voxelforge::cli {
namespace {

constexpr std::chrono::hours kLongestPhase{24};

Clock::duration phaseTime(const Arguments& arguments, const char* name, Clock::duration fallback) {
  const auto time = readDuration(arguments, name);
  if (time > kLongestPhase) {
    arguments.refuse(name, "a time of at most 24h");
  }
  return time ? *time : fallback;
}

Scenario readScenario(const Arguments& arguments) {
  Scenario scenario;
  const auto readCount = [&](const char* name, int lowest, int highest, int& count) {
    count = static_cast<int>(arguments.integer(name, lowest, highest).value_or(count));
  };
  const auto readNumber = [&](const char* name, double lowest, double highest, double& number) {
    number = arguments.number(name, lowest, highest).value_or(number);
  };
  readCount("--players", 1, 4096, scenario.playerCount);
  readCount("--groups", 1, scenario.playerCount, scenario.groupCount);
  readCount("--watchers", 0, 16'384, scenario.watcherCount);
  readNumber("--edit-rate", 0, 1000, scenario.editRate);
  readNumber("--ray-rate", 0, 1000, scenario.rayRate);
  readNumber("--speed", 0, 10'000, scenario.speedVoxels);
  readNumber("--radius", 1, 256, scenario.brushRadiusVoxels);
  readNumber("--spacing", 0, 100'000, scenario.spacingVoxels);
  scenario.playTime = phaseTime(arguments, "--duration", scenario.playTime);
  scenario.timeout = phaseTime(arguments, "--timeout", scenario.timeout);
  scenario.around = arguments.position("--center");
  scenario.lodCount = arguments.integer("--lod-count", 1, VoxelForgeCore::kMaxLod + 1);
  scenario.seed = arguments.bits64("--seed").value_or(scenario.seed);
  if (arguments.choice("--mode", {"streamed", "local"}) == "local") {
    scenario.mode = client::Mode::local;
  }
  return scenario;
}

/// With a secret, each client has a player's token of its own, and so meets a player's limits.
Crowd::Credentials credentials(const Scenario& scenario, const ServerConnection& server,
                               const std::vector<std::string>& secrets) {
  const auto expiry = std::chrono::system_clock::now() + scenario.playTime + 8 * scenario.timeout;
  return [=, &server](const std::string& name) {
    client::ConnectionOptions options = server.options();
    if (!secrets.empty()) {
      options.token = server.valueOf(server::issueToken(
          {.author = name,
           .worldId = server.world().identity.worldId,
           .expirySeconds =
               std::chrono::ceil<std::chrono::seconds>(expiry).time_since_epoch().count(),
           .role = "player",
           .scopes = {"log", "snapshot", "past"}},
          secrets.front()));
    }
    return options;
  };
}

/// Enlarges the futex hash table. From Linux 6.17 a process's sleeping threads share a few buckets
/// for each core, so with thousands of threads each wake is a long search. Older kernels refuse the
/// call, and do not need it.
void makeRoomForThreads() {
  constexpr int kFutexHash = 78;  // PR_FUTEX_HASH
  constexpr unsigned long kSetSlots = 1;
  prctl(kFutexHash, kSetSlots, 8192UL, 0UL, 0UL);
}

int load(const Arguments& arguments) {
  const Scenario scenario = readScenario(arguments);
  const std::vector<std::string> secrets = readSecrets(arguments);
  raiseOpenFileLimit();
  makeRoomForThreads();
  const ServerConnection server(arguments);
  Crowd crowd(scenario, server, credentials(scenario, server, secrets));

  const Tally joined = crowd.join();
  print(fmt::format(R"({{"phase":"join","players":{},"watchers":{},"level_0_ms":{},"view_ms":{}}})"
                    "\n",
                    scenario.playerCount, scenario.watcherCount, joined.nearJoin.json(),
                    joined.wholeJoin.json()));
  flushOutput();

  const Tally played = crowd.play();
  print(fmt::format(
      R"({{"phase":"play","accepted":{},"refused":{},"unknown":{},"tiles":{},"reconnections":{},)"
      R"("diverged":{},"answer_ms":{},"mesh_ms":{},"log_ms":{},"ray_ms":{}}})"
      "\n",
      played.accepted, played.refused, played.unknown, played.tiles, played.reconnections,
      played.diverged, played.answer.json(), played.neighbourMesh.json(), played.logEntry.json(),
      played.ray.json()));
  if (!played.firstProblem.empty()) {
    throw Failure(played.firstProblem);
  }
  return kExitSuccess;
}

}  // namespace

Command loadCommand() {
  return {
      .name = "load",
      .summary = "Put simulated players on a server, and time what they see",
      .options =
          connectionOptions(/*required=*/true) + secretOptions() +
          Options{{"--players", "N", "Players who move, stream and dig (default: 10)"},
                  {"--groups", "N", "The groups that they keep together in (default: 1)"},
                  {"--watchers", "N", "Clients that only follow the log (default: 0)"},
                  {"--duration", "DURATION", "How long they play, such as 10m (default: 10s)"},
                  {"--edit-rate", "N", "Each player's digs a second (default: 1)"},
                  {"--ray-rate", "N", "Each player's ray queries a second (default: 0)"},
                  {"--radius", "VOXELS", "Of a dig (default: 3)"},
                  {"--speed", "VOXELS", "How far a player walks in a second (default: 16)"},
                  {"--center", "X,Y,Z", "The middle of the groups (default: the top stratum's)"},
                  {"--spacing", "VOXELS", "Between groups (default: 1024)"},
                  {"--mode", "MODE", "streamed (default) or local"},
                  {"--lod-count", "N", "Levels in each view (default: the world's)"},
                  {"--seed", "N", "For the players' places and timing (default: 1)"},
                  {"--timeout", "DURATION", "For joining, and for converging (default: 2m)"}},
      .notes =
          "The digs are real and stay in the log, so use a world that you can throw away.\n"
          "For a server with a secret, give any token for the first call, and the secret, from\n"
          "which each client gets a player's token of its own.\n\n"
          "It prints a JSON line when all have joined, and another at the end. It exits with 1 if\n"
          "an edit was not accepted, a client had to reconnect, or one ended with other tiles or\n"
          "another log than the server's.\n\n"
          "Example:\n  voxelforge load --server 127.0.0.1:50051 --players 200 --groups 20",
      .run = load};
}

}  // namespace voxelforge::cli
