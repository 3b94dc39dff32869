#include <absl/strings/str_cat.h>

#include "tests/server/rpc/live_server.h"

namespace voxelforge::server {
namespace {

class EditService : public LiveServer {
 protected:
  absl::Status submitText(const std::string& text) {
    return call<v1::SubmitEditRequest, v1::SubmitEditResponse>("EditService/SubmitEdit", text)
        .status();
  }

  absl::StatusOr<v1::ListEditsResponse> list(const std::string& text) {
    return call<v1::ListEditsRequest, v1::ListEditsResponse>("EditService/ListEdits", text);
  }
};

TEST_F(EditService, SubmitGivesAReceiptAndRepeatsIt) {
  const v1::Receipt first = submit(dig("a")).value().receipt();
  EXPECT_EQ((core::LogCursor{first.sequence(), first.chain()}), server->head());
  EXPECT_EQ(first.digest(), core::transactionDigest(1, dig("a").brushes));
  v1::Receipt again = submit(dig("a")).value().receipt();
  EXPECT_TRUE(again.duplicate());
  again.clear_duplicate();
  EXPECT_EQ(again.SerializeAsString(), first.SerializeAsString());
  EXPECT_TRUE(failed(submit(dig("a", {1, 1, 1})), Code::kAlreadyExists));
}

TEST_F(EditService, SubmitRefusesBadEditsAndChangesNothing) {
  const auto brush = [&](const std::string& fields) {
    return submitText("edit { transaction { brushes { " + fields + " } } }");
  };
  EXPECT_TRUE(failed(submitText(""), Code::kInvalidArgument, "brushes"));
  EXPECT_TRUE(failed(brush("radius: 1"), Code::kInvalidArgument, "brushes[0].shape"));
  EXPECT_TRUE(failed(brush("shape: 1 operation: 99"), Code::kUnimplemented, "[0].operation"));
  EXPECT_TRUE(failed(brush("shape: 1 operation: 1 radius: nan"), Code::kInvalidArgument, "radius"));
  EXPECT_TRUE(failed(brush("shape: 1 operation: 3 radius: 1 strength: 1e300"),
                     Code::kInvalidArgument, "strength"));
  EXPECT_TRUE(failed(submitText("world_id: 1"), Code::kFailedPrecondition, "world_id"));
  EXPECT_EQ(server->head().sequence, 0U);
}

TEST_F(EditService, AStreamIsAnsweredInOrderFarPastItsWindow) {
  constexpr int kCount = 3000;
  RawStream stream = open("EditService/SubmitEdits");
  const std::jthread writer([&] {
    for (int index = 0; index < kCount; ++index) {
      core::EditRequest edit = dig(std::to_string(index));
      edit.brushes.resize(index % 10 == 9 ? 0 : 1);
      stream.write(streamed(edit));
    }
    stream.closeWrites();
  });
  std::uint64_t sequence = 0;
  for (int index = 0; index < kCount; ++index) {
    const auto response = stream.read<v1::SubmitEditsResponse>().value();
    ASSERT_EQ(response.request_id(), std::to_string(index));
    if (index % 10 == 9) {
      EXPECT_TRUE(failed(proto::fromProto(response.refusal()), Code::kInvalidArgument));
    } else {
      EXPECT_EQ(response.receipt().sequence(), ++sequence);
    }
  }
  EXPECT_EQ(stream.finish(), absl::OkStatus());
}

TEST_F(EditService, AnUnreadableMessageEndsAStreamAfterTheAnswersBeforeIt) {
  RawStream stream = open("EditService/SubmitEdits");
  stream.write(streamed(dig("a")));
  stream.writeBytes("\xff\xff");
  stream.write(streamed(dig("b")));
  EXPECT_EQ(stream.read<v1::SubmitEditsResponse>().value().receipt().sequence(), 1U);
  EXPECT_TRUE(failed(stream.finish(), Code::kInvalidArgument, "SubmitEditsRequest"));
  EXPECT_EQ(server->head().sequence, 1U);
}

TEST_F(EditService, WatchCatchesUpAndThenFollows) {
  ASSERT_TRUE(submit(dig("a")).ok());
  ASSERT_TRUE(submit(dig("b")).ok());
  RawStream stream = open("EditService/WatchEdits");
  stream.write(fromText<v1::WatchEditsRequest>("after_sequence: 1"));
  const auto past = stream.read<v1::WatchEditsResponse>().value();
  ASSERT_EQ(past.entries_size(), 1);
  EXPECT_EQ(proto::fromProto(past.entries(0)).value().request, dig("b"));
  EXPECT_TRUE(past.caught_up());

  ASSERT_TRUE(submit(dig("c")).ok());
  const auto live = stream.read<v1::WatchEditsResponse>().value();
  std::string error;
  EXPECT_TRUE(core::verifyEntry(proto::fromProto(past.head()),
                                proto::fromProto(live.entries(0)).value(), error));
  stream.cancel();
  waitUntil([&] { return metric("streams{kind=\"watch\"}") == 0; });
}

TEST_F(EditService, WatchRefusesAForeignCursor) {
  RawStream stream = open("EditService/WatchEdits");
  stream.write(fromText<v1::WatchEditsRequest>("after { sequence: 0 chain: 5 }"));
  EXPECT_TRUE(failed(stream.finish(), Code::kFailedPrecondition, "another world"));
}

TEST_F(EditService, ListPagesThroughTheLog) {
  for (int index = 0; index < 5; ++index) {
    ASSERT_TRUE(submit(dig("")).ok());
  }
  const auto pageOf = [&](const std::string& text) {
    const v1::ListEditsResponse page = list(text).value();
    std::string sequences;
    for (const v1::LogEntry& entry : page.entries()) {
      absl::StrAppend(&sequences, entry.sequence());
    }
    return page.has_next_after_sequence() ? absl::StrCat(sequences, ">", page.next_after_sequence())
                                          : sequences;
  };
  EXPECT_EQ(pageOf(""), "12345");
  EXPECT_EQ(pageOf("page_size: 2"), "12>2");
  EXPECT_EQ(pageOf("page_size: 3 after_sequence: 2"), "345");
  EXPECT_EQ(pageOf("read { at_sequence: 3 }"), "123");
  EXPECT_EQ(pageOf("after_sequence: 18446744073709551615"), "");
  EXPECT_TRUE(failed(list("read { at_sequence: 6 }"), Code::kOutOfRange));
  EXPECT_TRUE(failed(list("read { min_sequence: 6 }"), Code::kUnavailable));
}

}  // namespace
}  // namespace voxelforge::server
