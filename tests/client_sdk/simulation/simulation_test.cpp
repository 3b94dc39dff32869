// Four clients, two in each mode, edit one spot through two servers while everything fails, and
// their views wander off and back. The seed decides the edits and the faults; the threads are real,
// so their timing differs between runs.
#include <cstdlib>
#include <deque>
#include <random>

#include "tests/client_sdk/simulation/cluster.h"
#include "tests/client_sdk/simulation/guarantees.h"
#include "tests/support/rounds.h"

namespace voxelforge::test {
namespace {

using namespace VoxelForgeCore;
using namespace client;
using Fault = server::FaultyStore::Fault;

constexpr int kNodes = 2;
constexpr int kSteps = 120;
constexpr std::uint32_t kLossPercent = 4;
/// Edits that reach it are refused, which is about one in five.
constexpr VoxelBox kFrozen{{12, -100, -5100}, {100, 100, -4900}};

struct Player {
  std::string name;
  Game game;
  View view;
  ClientHistory history;
};

class Simulation {
 public:
  explicit Simulation(std::uint32_t seed) : random_(seed) {
    cluster_.commit({.action = AddClaim{{"frozen", kFrozen}}});
    // So many that local mode takes the spot's coarse tiles from the server.
    for (int count = 0; count < 2; ++count) {
      cluster_.commit(
          {.brushes = std::vector(600, EditBrush{.a = {-20, 9, kDeep.z}, .radius = 1})});
    }
    cluster_.network.setLoss(kLossPercent, seed);
    for (int index = 0; index < 4; ++index) {
      const Mode mode = index % 2 == 0 ? Mode::local : Mode::streamed;
      players_.push_back({"player-" + std::to_string(index),
                          cluster_.join(Cluster::clientOptions(mode), index / 2),
                          {.viewpointsVoxels = {kDeep}, .lodCount = 1 + index / 2}});
      players_.back().game.setView(players_.back().view);
    }
  }

  History run() {
    for (int step = 0; step < kSteps; ++step) {
      act(players_[below(players_.size())]);
      if (step % 4 == 0) {
        breakSomething(static_cast<int>(below(kNodes)));
      }
      if (step % 20 == 10) {
        commitUnheard();
      }
      pollAll();
    }
    return settle();
  }

  std::size_t lostCount() const { return cluster_.network.lostCount(); }
  std::uint64_t pagedSequence() const { return cluster_.pagedSequence(); }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  double within(int reach) { return static_cast<double>(below(2 * reach + 1)) - reach; }

  /// They overlap and do not commute, so any other order or a repeat gives other tiles.
  EditBrush randomBrush() {
    using enum EditBrush::Operation;
    constexpr std::array kOperations = {carve, carve, addRock, densityOffset};
    return {.operation = kOperations[below(kOperations.size())],
            .a = {within(10), within(6), kDeep.z + within(6)},
            .radius = 5 + within(2),
            .strength = -6,
            .falloff = 2};
  }

  void submit(Player& player, EditRequest request) {
    request.author = player.name;
    request.requestId = player.name + "/" + std::to_string(player.history.submitted.size());
    ASSERT_TRUE(player.game.client().submit(request).ok());
    std::string error;
    player.history.submitted.push_back(normalizeRequest(request, error).value());
  }

  void act(Player& player) {
    const std::size_t choice = below(10);
    const EditBrush brush = randomBrush();
    const std::vector<EditFinished> results = player.game.seen<EditFinished>();
    if (choice == 0) {
      player.view.viewpointsVoxels = {{within(below(2) == 0 ? 40 : 240), 0, kDeep.z}};
      player.game.setView(player.view);
    } else if (choice == 1 && !results.empty() && results.back().sequence != 0) {
      submit(player, {.action = Rollback{{{results.back().sequence, results.back().sequence}}}});
    } else if (choice == 2) {
      const std::string requestId = player.game.client().predict({.brushes = {brush}}).value();
      pollAll();
      player.game.client().withdraw(requestId);
    } else {
      submit(player, {.brushes = {brush}});
    }
  }

  void breakSomething(int node) {
    constexpr std::array kFaults = {Fault::begin, Fault::find, Fault::append, Fault::commit,
                                    Fault::afterCommit};
    const Fault fault = kFaults[below(kFaults.size())];
    switch (below(6)) {
      case 0:
        return cluster_.cut(node);
      case 1:
        return cluster_.stop(node);
      case 2:
        return cluster_.start(node);
      case 3:
        return cluster_.catchUp(node);
      default:
        return cluster_.failStore(node, fault);
    }
  }

  /// The hardest case, on purpose: with edits under way, a commit takes effect and reports a
  /// failure, and both servers crash before any answer gets out.
  void commitUnheard() {
    cluster_.network.hold(Traffic::answer);
    for (int node = 0; node < kNodes; ++node) {
      cluster_.start(node);
      cluster_.failStore(node, Fault::afterCommit);
    }
    const std::uint64_t head = cluster_.head();
    for (Player& player : players_) {
      submit(player, {.brushes = {{.a = {-10, within(6), kDeep.z}, .radius = 3}}});
    }
    server::waitUntil([&] { return cluster_.head() > head; });
    for (int node = 0; node < kNodes; ++node) {
      cluster_.start(node);
    }
    cluster_.network.release(Traffic::answer);
    pollUntil([](Player& player) { return isAnswered(player); });
  }

  static bool isAnswered(const Player& player) {
    return player.game.seen<EditFinished>().size() >= player.history.submitted.size();
  }

  void pollAll() {
    for (Player& player : players_) {
      player.game.pollOnce();
    }
  }

  void pollUntil(const std::function<bool(Player&)>& isDone) {
    server::waitUntil([&] {
      for (int node = 0; node < kNodes; ++node) {
        cluster_.catchUp(node);
      }
      pollAll();
      return std::ranges::all_of(players_, isDone);
    });
  }

  History settle() {
    cluster_.network.setLoss(0);
    cluster_.start(0);
    pollUntil(isAnswered);
    pollUntil([&](Player& player) { return player.game.isComplete(cluster_.head()); });

    History history{cluster_.log()};
    const WorldView world = cluster_.world();
    for (Player& player : players_) {
      const Game& game = player.game;
      EXPECT_THAT(game.seen<Reset>(), testing::IsEmpty()) << player.name;
      EXPECT_THAT(game.seen<FellBackToStreaming>(), testing::IsEmpty()) << player.name;
      player.history.results = game.seen<EditFinished>();
      player.history.shownSequences = game.shownSequences();
      player.history.shown = game.scene().hashes();
      player.history.expected = hashesOfView(world, player.view);
      history.clients.push_back(player.history);
    }
    return history;
  }

  std::mt19937 random_;
  Cluster cluster_{kNodes};
  std::deque<Player> players_;
};

std::size_t countOf(const History& history, EditOutcome outcome) {
  std::size_t count = 0;
  for (const ClientHistory& client : history.clients) {
    count += std::ranges::count(client.results, outcome, &EditFinished::outcome);
  }
  return count;
}

class Simulations : public testing::TestWithParam<int> {};

TEST_P(Simulations, KeepEveryGuarantee) {
  const char* first = std::getenv("VOXELFORGE_FIRST_SEED");
  const std::uint32_t seed = (first == nullptr ? 1 : std::stoul(first)) + GetParam();
  SCOPED_TRACE("VOXELFORGE_FIRST_SEED=" + std::to_string(seed) + " runs this seed first");
  ASSERT_NO_THROW({
    Simulation simulation(seed);
    const History history = simulation.run();
    EXPECT_THAT(brokenGuarantees(history), testing::IsEmpty());

    // The run was worth checking.
    EXPECT_GT(simulation.lostCount(), 0U);
    EXPECT_GT(simulation.pagedSequence(), 20U);
    EXPECT_GT(countOf(history, EditOutcome::accepted), 40U);
    EXPECT_GT(countOf(history, EditOutcome::refused), 0U);
    EXPECT_EQ(countOf(history, EditOutcome::unknown), 0U);
  });
}

INSTANTIATE_TEST_SUITE_P(Seeded, Simulations, testing::Range(0, rounds(8)));

}  // namespace
}  // namespace voxelforge::test
