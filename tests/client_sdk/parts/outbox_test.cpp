#include "outbox.h"

#include <gtest/gtest.h>

#include "tests/client_sdk/support/game.h"

namespace voxelforge::client {
namespace {

using test::pit;

class Outboxes : public testing::Test {
 protected:
  std::vector<std::string> send() {
    std::vector<std::string> ids;
    for (const VoxelForgeCore::EditRequest& request : outbox.takeUnsent({})) {
      ids.push_back(request.requestId);
    }
    return ids;
  }

  std::vector<EditOutcome> outcomes() {
    std::vector<EditOutcome> found;
    for (const Event& event : events.take({}, 100)) {
      found.push_back(std::get<EditFinished>(event).outcome);
    }
    return found;
  }

  EventQueue events{0};
  Outbox outbox{events, 3, std::chrono::hours(1)};
};

TEST_F(Outboxes, ANewStreamGetsTheUnansweredEditsInOrder) {
  const std::vector ids{*outbox.add(pit(0)), *outbox.add(pit(0)), *outbox.add(pit(0))};
  EXPECT_NE(ids[0], ids[1]);
  EXPECT_EQ(send(), ids);
  outbox.answer(1);
  outbox.rewind();
  EXPECT_EQ(send(), (std::vector{ids[1], ids[2]}));
  outbox.answer(absl::AlreadyExistsError("taken"));
  EXPECT_EQ(outcomes(), (std::vector{EditOutcome::accepted, EditOutcome::refused}));
}

TEST_F(Outboxes, ResultsThatNobodyPollsCountTowardTheLimit) {
  for (int edit = 1; edit <= 3; ++edit) {
    ASSERT_TRUE(outbox.add(pit(edit)).ok());
    send();
    outbox.answer(edit);
  }
  EXPECT_TRUE(absl::IsResourceExhausted(outbox.add(pit(4)).status()));
  outbox.release(1);
  EXPECT_TRUE(outbox.add(pit(4)).ok());
}

TEST_F(Outboxes, ALateAnswerIsNotTakenForThatOfTheNextEdit) {
  ASSERT_TRUE(outbox.add(pit(0)).ok());
  send();
  ASSERT_TRUE(outbox.add(pit(1)).ok());
  outbox.abandon(absl::AbortedError("gone"));
  EXPECT_EQ(outcomes(), (std::vector{EditOutcome::unknown, EditOutcome::refused}));

  ASSERT_TRUE(outbox.add(pit(2)).ok());
  EXPECT_EQ(send().size(), 1U);
  outbox.answer(1);
  EXPECT_TRUE(outcomes().empty());
  outbox.answer(2);
  EXPECT_EQ(std::get<EditFinished>(events.take({}, 1).at(0)).sequence, 2U);
}

}  // namespace
}  // namespace voxelforge::client
