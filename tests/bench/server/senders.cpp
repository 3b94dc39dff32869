// Durable edits from clients with tokens, in the demo's caves.
#include <chrono>
#include <list>
#include <optional>
#include <thread>

#include <fmt/format.h>

#include "server/base/stopwatch.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/core/digging.h"
#include "tests/bench/server/flood.h"
#include "tests/bench/server/game_server.h"

namespace voxelforge::bench {
namespace {

constexpr int kSeconds = 4;
/// More than a trial can take, so that no edit is a resend.
constexpr int kRequestCount = 256'000;

std::string digInCaves(std::mt19937& random) {
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const int x = between(1000, 3000);
  const int y = between(1000, 3000);
  const int z = between(-440, -320);
  return fmt::format(R"(edit {{request_id: "{}/{}/{}" transaction {{brushes {{)"
                     "shape: BRUSH_SHAPE_SPHERE operation: BRUSH_OPERATION_CARVE "
                     "a {{x: {} y: {} z: {}}} radius: 3}}}}}}",
                     x, y, z, x, y, z);
}

/// What the server accepts while each token pipelines its own part of the requests.
double editsPerSecond(GameServer& server, std::span<const std::string> tokens,
                      const FloodCalls& calls, std::span<const grpc::ByteBuffer> requests) {
  const std::size_t each = requests.size() / tokens.size();
  std::list<Flood> floods;
  for (const std::string& token : tokens) {
    floods.emplace_back(server.address(), token, calls,
                        requests.subspan(floods.size() * each, each));
  }
  const server::Stopwatch stopwatch;
  const double before = server.acceptedEdits();
  std::this_thread::sleep_for(std::chrono::seconds(kSeconds));
  const double count = server.acceptedEdits() - before;
  const double seconds = stopwatch.seconds();
  for (Flood& flood : floods) {
    flood.stop();
  }
  return count / seconds;
}

}  // namespace

void measureManyTokens(const Settings& settings, Table& table) {
  const FloodCalls calls{"EditService.SubmitEdits", digInCaves, /*requestCount=*/32, INT32_MAX, 1};
  const std::vector<grpc::ByteBuffer> requests = prepareRequests(calls, kRequestCount);
  std::vector<std::string> tokens(settings.scaled(128));
  std::vector<double> rates;
  for (int trial = 0; trial < settings.runs; ++trial) {
    GameServer server;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      tokens[index] = server.token(fmt::format("player-{}", index), {"--role", "player"});
    }
    rates.push_back(editsPerSecond(server, tokens, calls, requests));
  }
  table.add(fmt::format("Durable radius-3 edits from {} tokens", tokens.size()), medianOf(rates),
            "/s", atLeast(12'000));
}

void measureOneSender(const Settings& settings, Table& table) {
  const FloodCalls calls{"EditService.SubmitEdits", digInCaves, /*requestCount=*/400, INT32_MAX, 2};
  const std::vector<grpc::ByteBuffer> requests = prepareRequests(calls, kRequestCount);
  const auto rate = [&](bool hasCompany) {
    GameServer server;
    const std::string token = server.token("game", {"--role", "admin"});
    std::optional<Load> player;
    if (hasCompany) {
      player.emplace(server,
                     test::Words{"--players=1", "--duration", fmt::format("{}s", kSeconds + 1)});
    }
    const double result = editsPerSecond(server, {&token, 1}, calls, requests);
    if (player) {
      player->finish();
    }
    return result;
  };
  std::vector<double> alone;
  std::vector<double> percentages;
  for (int trial = 0; trial < settings.runs; ++trial) {
    alone.push_back(rate(/*hasCompany=*/false));
    percentages.push_back(100 * rate(/*hasCompany=*/true) / alone.back());
  }
  table.add("One sender with a token, alone", medianOf(alone), "/s");
  table.add("One sender beside one player", medianOf(percentages), "%", atLeast(90));
}

}  // namespace voxelforge::bench
