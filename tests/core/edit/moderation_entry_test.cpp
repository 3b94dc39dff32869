// Rollbacks, claims, bans, materials and yields as lines of a log.
#include <gmock/gmock.h>

#include <set>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "tests/core/support/lines.h"
#include "tests/core/support/worlds.h"

namespace VoxelForgeCore::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string paintWith(const std::string& material) {
  return R"({"brushes":[{"shape":"sphere","operation":"paint","a":[0,0,0],"radius":2)" + material +
         "}]}";
}

/// As `formatRequestLine` writes them. They differ in something other than a name.
std::vector<std::string> exampleLines() {
  return {
      R"({"author":"mod","rollback":{"entries":[3,[5,9]],"reason":"a \"hole\""}})",
      R"({"rollback":{"entries":[3,[5,9]]}})",
      R"({"rollback":{"entries":[3,[5,8]]}})",
      R"({"claim":{"add":{"id":"base","box":[0,0,-9.5,8,8,0],"authors":["ann","zed"]}}})",
      R"({"claim":{"add":{"id":"base","box":[0,0,-9.5,8,8,1],"authors":[]}}})",
      R"({"claim":{"add":{"id":"camp","box":[0,0,-9.5,8,8,1],"authors":[]}}})",
      R"({"claim":{"remove":"base"}})",
      R"({"claim":{"remove":"camp"}})",
      R"({"ban":{"add":{"author":"zed","until":"2031-04-09T17:30:00.000250Z","reason":"spam"}}})",
      R"({"ban":{"add":{"author":"zed","reason":"spam"}}})",
      R"({"ban":{"add":{"author":"zed"}}})",
      R"({"request_id":"zed-1","author":"zed","metadata":"by zed","ban":{"remove":"zed"}})"};
}

TEST(ModerationEntries, SurviveALineAndHaveDigestsOfTheirOwn) {
  std::set<std::uint64_t> digests;
  for (const std::string& line : exampleLines()) {
    EXPECT_EQ(formatRequestLine(parseRequest(line)), line);
    digests.insert(entryDigest(10, parseRequest(line)));
    digests.insert(entryDigest(11, parseRequest(line)));
  }
  EXPECT_EQ(digests.size(), 2 * exampleLines().size());
}

TEST(ModerationEntries, StillVerifyOnceANameIsErased) {
  for (const std::string& line : exampleLines()) {
    LogEntry entry = nextEntry({9, 7}, parseRequest(line), 5);
    EXPECT_FALSE(eraseAuthor(entry.request, ""));
    EXPECT_EQ(eraseAuthor(entry.request, "zed"), line.find("zed") != std::string::npos) << line;
    const std::string erased = formatLogLine(entry, {});
    EXPECT_THAT(erased, Not(HasSubstr("zed")));
    EXPECT_EQ(erased.find("ann") != std::string::npos, line.find("ann") != std::string::npos);
    entry.request = parseRequest(erased);
    std::string error;
    EXPECT_TRUE(verifyEntry({9, 7}, entry, error)) << error;
  }
}

TEST(ModerationEntries, AreSortedAndMerged) {
  EXPECT_EQ(parseRequest(R"({"rollback":{"entries":[[6,9],3,5.0,7]}})"),
            parseRequest(exampleLines()[1]));
  EXPECT_EQ(
      parseRequest(
          R"({"claim":{"add":{"id":"base","box":[0,0,-9.5001,8,8,0],"authors":["zed","ann","zed"]}}})"),
      parseRequest(exampleLines()[3]));
}

TEST(ModerationEntries, AMistakeIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"rollback":{"entries":[]}})", "rollback.entries: "},
      {R"({"rollback":{"entries":[0]}})", "rollback.entries[0]: "},
      {R"({"rollback":{"entries":[[5,4]]}})", "rollback.entries[0][1]: "},
      {R"({"rollback":{"entries":[1]},"kind":"automatic"})", "only brushes can be automatic"},
      {R"({"rollback":{"entries":[1]},"ban":{"remove":"a"}})", "holds only one of"},
      {R"({"claim":{"add":{"id":"a","box":[0,0,0,1,1]}}})", "claim.add.box: "},
      {R"({"claim":{"add":{"id":"a","box":[0,0,0,1,0,1]}}})", "second corner above its first"},
      {R"({"claim":{"add":{"id":"","box":[0,0,0,1,1,1]}}})", "claim.add.id: "},
      {R"({"claim":{"add":{"id":"a","box":[0,0,0,1,1,1],"authors":[""]}}})", "an empty name"},
      {R"({"ban":{"remove":"a"},"yields":[{"material":0,"dug":1,"added":0},{"material":0,"dug":1,"added":0}]})",
       "yields[1]: its material is listed twice"},
      {R"({"claim":{}})", R"(exactly one of "add" and "remove")"},
      {R"({"ban":{"add":{"author":"a","until":"soon"}}})", "ban.add.until: expected an RFC 3339"},
      {R"({"ban":{"add":{"author":"a\u0000"}}})", "ban.add.author: holds a zero byte"}};
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(requestRefusal(line), HasSubstr(cause)) << line;
  }
}

TEST(ModerationEntries, TheLargestRollbackFitsALine) {
  Rollback rollback;
  for (std::uint64_t range = 0; range < kMaxRollbackRanges; ++range) {
    rollback.entries.push_back({1'000'000'000'000 + 3 * range, 1'000'000'000'001 + 3 * range});
  }
  const EditRequest request{.action = rollback};
  EXPECT_TRUE(parseRequest(formatRequestLine(request)) == request);
  rollback.entries.push_back({5, 5});
  std::string error;
  EXPECT_FALSE(normalizeRequest({.action = rollback}, error));
  EXPECT_THAT(error, HasSubstr("to 131072 ranges"));
}

TEST(MaterialsInLines, AreIdsOrWithAPaletteNames) {
  const Palette palette = rockWorld().snapshot().configuration().palette;
  const EditRequest sand = parseRequest(paintWith(R"(,"material":4)"));
  EXPECT_EQ(sand.brushes[0].material, 4);
  EXPECT_EQ(parseRequest(formatRequestLine(sand)), sand);
  EXPECT_EQ(parseRequest(paintWith(R"(,"material":"Sand")"), palette), sand);
  EXPECT_NE(entryDigest(1, sand), entryDigest(1, parseRequest(paintWith(R"(,"material":5)"))));
  EXPECT_THAT(requestRefusal(paintWith(R"(,"material":"snad")"), palette), HasSubstr("sand"));
  EXPECT_THAT(requestRefusal(paintWith(R"(,"material":256)")), HasSubstr("brushes[0].material: "));
  EXPECT_THAT(requestRefusal(paintWith("")), HasSubstr("material"));
}

TEST(YieldsInLines, SurviveALineAndAreCoveredByTheChain) {
  const Yields yields{{0, -912, 0}, {16, 8, std::int64_t{1} << 40}};
  LogEntry entry = nextEntry({9, 7}, parseRequest(exampleLines()[1]), 5, yields);
  std::string error;
  EXPECT_EQ(parseLogLine(formatLogLine(entry, {}), error).value().yields, yields);
  EXPECT_TRUE(verifyEntry({9, 7}, entry, error));
  ++entry.yields[1].dug;
  EXPECT_FALSE(verifyEntry({9, 7}, entry, error));
}

}  // namespace
}  // namespace VoxelForgeCore::testing
