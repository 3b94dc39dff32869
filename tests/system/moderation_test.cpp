// A moderator's commands against a server process.
#include <csignal>
#include <filesystem>
#include <random>

#include "tests/system/site.h"

namespace voxelforge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Moderator : public Site {
 protected:
  std::string say(const Words& command, const std::string& input = "") const {
    return outputOf(online(command), input);
  }

  void expectExit(int code, const Words& command, const std::string& words,
                  const std::string& input = "") const {
    const Outcome outcome = runVoxelforge(online(command), input);
    EXPECT_EQ(outcome.exitCode, code) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }

  bool isInDataDirectory(const std::string& text) const {
    return std::ranges::any_of(
        std::filesystem::directory_iterator(files.file("data")),
        [&](const auto& file) { return readFile(file.path()).find(text) != std::string::npos; });
  }
};

TEST_F(Moderator, EverySourceShowsEachSideOfARollback) {
  const std::string honest = pitLines(0) + pitLines(2);
  const std::string all = pitLines(0) + pitLines(1, 1, "vandal") + pitLines(2);
  const std::string dug = fieldOf(say({"edit", "-"}, all), "yields").at(1);
  const std::string revoked = fieldOf(say({"rollback", "--author", "vandal", "--since", "1h",
                                           "--reason", "why", "--actor", "mod"}),
                                      "yields")
                                  .at(0);
  EXPECT_THAT(revoked, HasSubstr("\"dug\":-"));
  EXPECT_THAT(fieldOf(say({"rollback", "--sequence", "4"}), "yields"), ElementsAre(dug));
  EXPECT_THAT(say({"log", "--author", "mod"}), HasSubstr("\"why\""));
  stop(SIGKILL);
  start();

  const std::string with = outputOf(offline(kViewTiles, all));
  const std::string without = outputOf(offline(kViewTiles, honest));
  ASSERT_TRUE(parseTiles(with) != parseTiles(without));
  const std::string log = say({"log"});
  for (const char* at : {"3", "4", "5"}) {
    const Words tiles = kViewTiles + Words{"--at", at};
    for (const Words& command :
         {online(tiles), online(tiles + Words{"--mode", "local"}), offline(tiles, log)}) {
      EXPECT_TRUE(parseTiles(outputOf(command)) == parseTiles(at[0] == '4' ? without : with))
          << testing::PrintToString(command);
    }
  }
}

TEST_F(Moderator, FindsTheBusiestAuthorsAndWhatRolledAnEditBack) {
  say({"edit", "-"}, pitLines(0, 1, "ann") + pitLines(1, 3, "vandal"));
  EXPECT_THAT(fieldOf(say({"authors", "--since", "1h"}), "edits"), ElementsAre("3", "1"));
  expectExit(0, {"authors", "--limit", "2"}, "only the newest 2 edits");
  EXPECT_EQ(say({"authors", "--containing", "NDA"}), "{\"author\":\"vandal\"}\n");
  say({"rollback", "--author", "vandal"});
  EXPECT_THAT(say({"authors"}), Not(HasSubstr("vandal")));
  EXPECT_THAT(fieldOf(say({"log", "--rollbacks-of", "3"}), "sequence"), ElementsAre("5"));
  EXPECT_THAT(say({"log", "--rollbacks-of", "1"}), IsEmpty());
  expectExit(0, {"rollback", "--sequence", "5", "--dry-run"}, "brings back 3 edits");
}

TEST_F(Moderator, ARandomHistoryLeavesTheTilesOfItsActiveEditsAlone) {
  const Words tiles{"tiles", "--box=0,0,-64,64,32,-32"};
  std::mt19937 random(3);
  const auto below = [&](unsigned limit) { return std::to_string(random() % limit); };
  std::vector<std::pair<std::string, std::string>> activeByAuthor;
  for (int round = 0; round < 4; ++round) {
    std::string lines;
    for (int count = 0; count < 12; ++count) {
      const std::string author = "p" + std::to_string(count % 3);
      std::string line = R"({"author": ")" + author + R"(", "brushes": [{"shape": "sphere", )";
      line += R"("radius": 7, "operation": )";
      line += std::array{R"("carve")", R"("add_rock", "material": "clay")",
                         R"("paint", "material": "sand")"}[random() % 3];
      line += R"(, "a": [)" + below(64);
      line += ", " + below(32) + ", -48]}]}\n";
      activeByAuthor.emplace_back(author, line);
      lines += line;
    }
    say({"edit", "-"}, lines);
    const TileHashes cached = parseTiles(say(tiles));
    const std::string vandal = "p" + below(3);
    say({"rollback", "--author", vandal});
    if (round == 2) {
      stop(SIGKILL);
      start();
    }
    std::erase_if(activeByAuthor, [&](const auto& edit) { return edit.first == vandal; });
    std::string active;
    for (const auto& [author, line] : activeByAuthor) {
      active += line;
    }
    const TileHashes shown = parseTiles(say(tiles));
    EXPECT_TRUE(shown == parseTiles(outputOf(offline(tiles, active)))) << round;
    EXPECT_TRUE(shown != cached) << round;
  }
}

TEST_F(Moderator, ALogPlayedIntoAnotherWorldRollsBackItsOwnEntries) {
  say({"edit", "-"}, pitLines(0, 2));
  say({"rollback", "--sequence", "1"});
  const std::string log = say({"log"});
  stop(SIGTERM);
  start("other");
  say({"edit", "-"}, pitLines(5) + log);
  EXPECT_TRUE(parseTiles(say(kViewTiles)) ==
              parseTiles(outputOf(offline(kViewTiles, pitLines(5) + pitLines(1)))));
}

TEST_F(Moderator, RollbackRefusesWrongCallsAndChangesNothing) {
  say({"edit", "-"}, pitLines(0));
  expectExit(2, {"rollback"}, "say what to roll back");
  expectExit(2, {"rollback", "--sequence", "3-1"}, "--sequence");
  expectExit(2, {"rollback", "--since", "1h", "--until", "2h"}, "after --since");
  expectExit(1, {"rollback", "--sequence", "1,7"}, "ends at sequence 1");
  expectExit(0, {"rollback", "--author", "nobody"}, "nothing to roll back");
  expectExit(0, {"rollback", "--box=-99,-99,-99,99,99,99", "--dry-run"}, "would roll back 1 entry");
  EXPECT_THAT(fieldOf(say({"log"}), "sequence"), ElementsAre("1"));
}

TEST_F(Moderator, TimesAreTakenAsPeopleTypeThem) {
  stop(SIGTERM);
  std::string lines;
  for (const char* time : {"2020-03-01T17:29:59Z", "2020-03-01T17:30:00Z"}) {
    lines += pitLines(lines.empty() ? 0 : 1).insert(1, R"("time":")" + std::string(time) + "\",");
  }
  outputOf(
      {"replay", files.write("old.jsonl", lines), "--world", world, "--data", files.file("old")});
  start("old");
  say({"edit", "-"}, pitLines(2));
  const auto firstSince = [&](const std::string& time) {
    return fieldOf(say({"log", "--since", time}), "sequence").at(0);
  };
  EXPECT_EQ(firstSince("2020-03-01"), "1");
  for (const char* time : {"2020-03-01T17:30:00.000Z", "2020-03-01 17:30", "2020-03-01t17:30z",
                           "2020-03-01 19:30 +02:00", "2020-03-01 17:30:00 UTC"}) {
    EXPECT_EQ(firstSince(time), "2") << time;
  }
  for (const char* time : {"20m", "1h30m", "2 days ago", "1.5 Hours"}) {
    EXPECT_EQ(firstSince(time), "3") << time;
  }
  for (const char* time :
       {"", "15", "5ms", "1 month", "03/01/2020", "2020-02-30", "17:30", "nanh"}) {
    expectExit(2, {"log", "--since", time}, "--since");
  }
}

TEST_F(Moderator, AFilteredLogIsFollowedAcrossARestart) {
  say({"edit", "-"}, pitLines(0, 2, "ann") + pitLines(2));
  Process follower(
      voxelforgeCommand(online({"log", "--follow", "--author", "ann", "--from", "2"})));
  EXPECT_THAT(follower.readLine().value(), HasSubstr("pit-1"));
  stop(SIGKILL);
  start();
  say({"edit", "-"}, pitLines(3) + pitLines(4, 1, "ann"));
  EXPECT_THAT(follower.readLine().value(), HasSubstr("pit-4"));
  EXPECT_THAT(fieldOf(say({"log", "--newest-first", "--author", "ann", "--from", "2"}), "sequence"),
              ElementsAre("5", "2"));
}

TEST_F(Moderator, ClaimsAndBansHoldAcrossARestartUntilRemoved) {
  say({"claim", "add", "plot", "--box=-999,-999,-999,999,999,999", "--author", "ann", "--author",
       "bob"});
  say({"ban", "add", "bob", "--until", "7d", "--reason", "griefing"});
  stop(SIGKILL);
  start();
  say({"edit", "-"}, pitLines(0, 1, "ann"));
  expectExit(1, {"edit", "-"}, "griefing", pitLines(1, 1, "bob"));
  expectExit(1, {"edit", "-"}, "plot", pitLines(2, 1, "cy"));
  EXPECT_THAT(say({"claim", "list"}), HasSubstr(R"(["ann","bob"])"));
  EXPECT_THAT(say({"claim", "list", "--box", "2000,0,0,2001,1,1"}), IsEmpty());
  EXPECT_THAT(say({"ban", "list"}), HasSubstr("until"));

  say({"claim", "remove", "plot"});
  say({"ban", "remove", "bob"});
  say({"edit", "-"}, pitLines(1, 1, "bob") + pitLines(2, 1, "cy"));
  EXPECT_THAT(say({"claim", "list"}) + say({"ban", "list"}), IsEmpty());
  expectExit(1, {"claim", "remove", "plot"}, "no claim");
  expectExit(2, {"claim", "add", "plot"}, "add needs --box");
  expectExit(2, {"claim", "remove", "plot", "--author", "ann"}, "remove takes no --author");
  expectExit(2, {"ban", "bob"}, "remove");
}

TEST_F(Moderator, EditTakesMaterialsByNameAndPrintsYields) {
  const auto build = [](const std::string& material) {
    return R"({"brushes": [{"shape": "rounded_box", "operation": "add_rock", "a": [0, 0, 50], )"
           R"("b": [2, 2, 2], "material": ")" +
           material + "\"}]}\n";
  };
  EXPECT_THAT(say({"edit", "-"}, build("sand")),
              HasSubstr(R"("yields":[{"material":4,"dug":0,"added":512}])"));
  expectExit(1, {"edit", "-"}, "material", build("cheese"));
  const std::string unknown =
      R"({"brushes": [{"shape": "sphere", "operation": "paint", "a": [0, 0, 0], "radius": 2, )"
      R"("material": 200}]})";
  EXPECT_THAT(runVoxelforge(offline(kViewTiles, unknown)).err, HasSubstr(":1: material"));
  EXPECT_TRUE(parseTiles(say(kViewTiles)) ==
              parseTiles(outputOf(offline(kViewTiles, build("sand")))));
}

TEST_F(Moderator, AForgottenNameIsInNoByteOfTheStoreAndTheLogStillVerifies) {
  const std::string name = "Annabel-Lee";
  const Words secrets{name, "pit-31", "lives at number 4"};
  say({"edit", "-"}, pitLines(0, 30) + pitLines(30, 30, name) +
                         pitLines(60, 1, name).insert(1, R"("metadata": "lives at number 4",)"));
  say({"claim", "add", "plot", "--box", "0,0,0,9,9,9", "--author", name, "--author", "bob"});
  say({"rollback", "--sequence", "2", "--actor", name});
  say({"ban", "add", name});
  const std::string tiles = say(kViewTiles);
  const Words chains = fieldOf(say({"log"}), "chain");
  for (const std::string& secret : secrets) {
    ASSERT_TRUE(isInDataDirectory(secret)) << secret;
  }

  EXPECT_EQ(say({"forget", name}), "{\"entries\":34}\n");
  const std::string log = say({"log"});
  const std::string served = log + say({"claim", "list"}) + say({"ban", "list"});
  for (const std::string& secret : secrets) {
    EXPECT_FALSE(isInDataDirectory(secret)) << secret;
    EXPECT_THAT(served, Not(HasSubstr(secret)));
  }
  EXPECT_THAT(say({"log", "--author", name}), IsEmpty());
  EXPECT_EQ(fieldOf(log, "chain"), chains);

  EXPECT_THAT(stop(SIGTERM).err, Not(HasSubstr(name)));
  outputOf(
      {"replay", files.write("log.jsonl", log), "--world", world, "--data", files.file("new")});
  for (const char* directory : {"new", "data"}) {
    start(directory);
    EXPECT_EQ(say({"log"}), log);
    EXPECT_TRUE(say(kViewTiles) == tiles);
    stop(SIGTERM);
  }
}

}  // namespace
}  // namespace voxelforge::test
