#include "VoxelForgeCore/edit_log.h"

#include <functional>

#include <gmock/gmock.h>

#include "math/hash.h"

namespace VoxelForgeCore {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr WorldIdentity kIdentity{0xfedcba9876543210, 42};
const std::string kSphere = R"({"shape":"sphere","operation":"carve","a":[0,0,-40],"radius":6})";

std::string lineWith(const std::string& members, const std::string& brush = kSphere) {
  return "{" + members + R"("brushes":[)" + brush + "]}";
}

LogLine parseLine(const std::string& line) {
  std::string error;
  const std::optional<LogLine> parsed = parseLogLine(line, error);
  EXPECT_TRUE(parsed) << error << " in " << line;
  return parsed.value_or(LogLine{});
}

std::string lineRefusal(const std::string& line) {
  std::string error;
  EXPECT_FALSE(parseLogLine(line, error)) << line;
  return error;
}

EditRequest randomRequest(detail::Random& random) {
  const std::vector<std::string> texts = {"", "miner", "a\"b\\c\n\t", "żółć ⛏", "{not json", "[1]"};
  EditRequest request{texts[random.below(6)], texts[random.below(6)], texts[random.below(6)],
                      static_cast<EditKind>(random.below(2))};
  for (int count = 1 + random.below(3); count > 0; --count) {
    EditBrush brush{static_cast<EditBrush::Shape>(random.below(3)),
                    static_cast<EditBrush::Operation>(random.below(3)),
                    {random.between(-3e6, 3e6), random.between(-9, 9), random.between(-1, 1)},
                    {random.between(5, 9), random.between(5, 9), random.between(5, 9)},
                    random.between(2, 4),
                    static_cast<float>(random.between(-50, -1)),
                    static_cast<float>(random.between(0.5, 2))};
    if (brush.shape == EditBrush::Shape::capsule) {
      brush.b.x += brush.a.x;
    }
    request.brushes.push_back(brush);
  }
  std::string error;
  return normalizeRequest(request, error).value();
}

TEST(EditLog, EveryEntrySurvivesItsLine) {
  detail::Random random(1);
  LogCursor cursor = logStart(kIdentity);
  for (int round = 0; round < 300; ++round) {
    const LogEntry entry =
        nextEntry(cursor, randomRequest(random), static_cast<std::int64_t>(random.bits() >> 8));
    const std::string text = formatLogLine(entry, kIdentity);
    ASSERT_THAT(text, Not(HasSubstr("\n")));
    const LogLine line = parseLine(text);
    ASSERT_EQ(entry, (LogEntry{line.sequence.value(), line.timeMicroseconds.value(),
                               line.digest.value(), line.chain.value(), line.request}))
        << text;
    ASSERT_EQ(line.identity, round == 0 ? std::optional(kIdentity) : std::nullopt);
    std::string error;
    ASSERT_TRUE(verifyEntry(cursor, entry, error)) << error;
    cursor = {entry.sequence, entry.chain};
  }
}

TEST(EditLog, ChainCoversAllButTheErasableTexts) {
  const LogCursor start = logStart(kIdentity);
  const LogEntry entry = nextEntry(start, parseLine(lineWith(R"("author":"ann",)")).request, 5);
  const auto verdictAfter = [&](const std::function<void(LogEntry&)>& change) {
    LogEntry changed = entry;
    change(changed);
    std::string error;
    return verifyEntry(start, changed, error) ? "valid" : error;
  };
  EXPECT_EQ(verdictAfter([](LogEntry& changed) {
              changed.request.author = "";
              changed.request.requestId = "other";
              changed.request.metadata = "more";
            }),
            "valid");
  EXPECT_THAT(verdictAfter([](LogEntry& changed) { ++changed.sequence; }),
              HasSubstr("sequence 2: expected sequence 1"));
  EXPECT_THAT(verdictAfter([](LogEntry& changed) { ++changed.request.brushes[0].radius; }),
              HasSubstr("sequence 1: its digest"));
  EXPECT_THAT(verdictAfter([](LogEntry& changed) { ++changed.timeMicroseconds; }),
              HasSubstr("its chain"));
  EXPECT_THAT(verdictAfter([](LogEntry& changed) { changed.request.kind = EditKind::automatic; }),
              HasSubstr("its chain"));

  std::string error;
  EXPECT_FALSE(verifyEntry(logStart({kIdentity.worldId + 1, kIdentity.fingerprint}), entry, error));
  EXPECT_FALSE(verifyEntry(logStart({kIdentity.worldId, kIdentity.fingerprint + 1}), entry, error));
}

TEST(EditLog, ReadsLinesAsPeopleTypeThem) {
  const std::string typed =
      "\xEF\xBB\xBF"
      R"({"Request-ID": "x", "author": null, /* dig */ "Brushes": [{"shape": "Sphere", )"
      R"("operation": "CARVE", "a": [0.0, -0.0, -4e1], "radius": 6.0001}]} // done)"
      "\r";
  EXPECT_EQ(parseLine(typed).request, parseLine(lineWith(R"("request_id":"x",)")).request);
}

TEST(EditLog, MetadataKeepsItsForm) {
  const auto printed = [](const std::string& metadata) {
    const LogLine line = parseLine(lineWith(R"("metadata":)" + metadata + ","));
    return formatLogLine(nextEntry({}, line.request, 0), kIdentity);
  };
  EXPECT_THAT(printed(R"({ "tool": [1, 2] })"), HasSubstr(R"("metadata":{"tool":[1,2]},)"));
  EXPECT_THAT(printed(R"("[1, 2]")"), HasSubstr(R"("metadata":"[1, 2]",)"));
  const std::string tooDeep = std::string(48, '[') + std::string(48, ']');
  EXPECT_EQ(parseLine(printed('"' + tooDeep + '"')).request.metadata, tooDeep);
}

TEST(EditLog, RefusalsNameThePlace) {
  const auto brush = [](const std::string& members) {
    return lineRefusal(lineWith("", kSphere + R"(,{"a":[0,0,0],)" + members + "}"));
  };
  EXPECT_THAT(brush(R"("shape":"sphere","operation":"carve")"),
              HasSubstr(R"(brushes[1]: the key "radius" is missing)"));
  EXPECT_THAT(brush(R"("shape":"capsule","operation":"carve","radius":1)"),
              HasSubstr(R"("b" is missing)"));
  EXPECT_THAT(brush(R"("shape":"sphere","operation":"density_offset","radius":1)"),
              HasSubstr(R"("strength" is missing)"));
  EXPECT_THAT(brush(R"("shape":"sphere","operation":"carve","radius":-1)"),
              HasSubstr("brushes[1].radius"));
  EXPECT_THAT(brush(R"("shape":"spere","operation":"carve","radius":1)"),
              HasSubstr(R"(nearest valid name is "sphere")"));
  EXPECT_THAT(brush(R"("shape":"sphere","operation":"carve","radius":null)"),
              HasSubstr("radius: expected a number, found null"));
  EXPECT_THAT(lineRefusal(R"({"teleport":{}})"), HasSubstr("teleport: unknown key"));
  EXPECT_THAT(lineRefusal(R"({"brushes":[]})"), HasSubstr("brushes: "));
  EXPECT_THAT(lineRefusal(lineWith(R"("sequence":0,)")), HasSubstr("sequence: "));
  EXPECT_THAT(lineRefusal(lineWith(R"("time":17,)")), HasSubstr("time: expected an RFC 3339"));
  EXPECT_THAT(lineRefusal(lineWith(R"("digest":"12",)")), HasSubstr("digest: "));
  EXPECT_THAT(lineRefusal(lineWith(R"("world_id":"0000000000000001",)")), HasSubstr("fingerprint"));
  EXPECT_THAT(lineRefusal(lineWith(R"("author":"a\u0000",)")), HasSubstr("author: "));
  EXPECT_THAT(
      lineRefusal(lineWith(R"("metadata":[")" + std::string(kMaxMetadataBytes, 'x') + "\"],")),
      HasSubstr("metadata: longer than"));
}

TEST(EditLog, TextsMustBeUtf8) {
  EditRequest request = parseLine(lineWith("")).request;
  request.requestId = "caf\xE9";
  std::string error;
  EXPECT_FALSE(normalizeRequest(request, error));
  EXPECT_EQ(error, "request_id: not UTF-8 text");
}

TEST(EditLog, TimesAreRfc3339) {
  EXPECT_EQ(formatTime(1'709'210'096'000'250), "2024-02-29T12:34:56.000250Z");
  EXPECT_EQ(formatTime(-1), "1969-12-31T23:59:59.999999Z");
  EXPECT_EQ(parseTime("2024-02-29 14:04:56.000250999+01:30"), 1'709'210'096'000'250);
  EXPECT_EQ(parseTime("1969-12-31T23:00:00.5-01:00"), 500'000);
  for (const char* end : {"0000-01-01T00:00:00.000000Z", "9999-12-31T23:59:59.999999Z"}) {
    EXPECT_EQ(formatTime(parseTime(end).value()), end);
  }
  for (const char* wrong :
       {"", "2024-02-29", "2023-02-29T00:00:00Z", "2024-02-29T24:00:00Z", "2024-02-29T12:34:56",
        "2024-02-29T12:34:56.Z", "2024-02-29T12:34:56Zx", "9999-12-31T23:59:60Z",
        "9999-12-31T23:30:00-01:00", "0000-01-01T00:00:00+00:01"}) {
    EXPECT_EQ(parseTime(wrong), std::nullopt) << wrong;
  }
}

TEST(LogLines, TakeOffsetsAsIso8601WritesThemAndSayWhenThereIsNone) {
  const std::optional<std::int64_t> noon = parseTime("2031-04-09T12:00:00Z");
  for (const char* text : {"2031-04-09T13:00:00+0100", "2031-04-09T13:00:00+01",
                           "2031-04-09 06:30:00 -05:30", "2031-04-09 12:00:00 UTC"}) {
    EXPECT_EQ(parseTime(text), noon) << text;
  }
  EXPECT_FALSE(parseTime("2031-04-09T13:00:00+100"));
  std::string error;
  EXPECT_FALSE(parseLogLine(R"({"ban": {"remove": "a"}, "time": "2031-04-09T13:00:00"})", error));
  EXPECT_NE(error.find("no offset"), std::string::npos) << error;
}

TEST(LogLines, RefuseMetadataThatWouldLoseDigits) {
  const std::string start =
      R"({"ban": {"remove": "a"}, "metadata": {"ids": [1.5, 18446744073709551615)";
  std::string error;
  EXPECT_TRUE(parseLogLine(start + "]}}", error)) << error;
  EXPECT_FALSE(parseLogLine(start + "1]}}", error));
  EXPECT_NE(error.find("metadata.ids[1]: this number does not fit"), std::string::npos) << error;
}

}  // namespace
}  // namespace VoxelForgeCore
