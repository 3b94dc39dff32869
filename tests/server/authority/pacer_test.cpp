#include "server/authority/pacer.h"

#include <gtest/gtest.h>

namespace voxelforge::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kFlood = 1;
constexpr std::size_t kPlayer = 2;
constexpr Pacer::Time kStart{1h};

TEST(Pacer, ASenderThatIsAloneRunsUpNoDebt) {
  Pacer pacer;
  pacer.charge(kFlood, 60, true, kStart);
  pacer.noteActive(kPlayer, kStart);
  EXPECT_LE(pacer.restEnd(kFlood, true), kStart);
}

TEST(Pacer, AFloodWithCompanyGetsAQuarterOfTheTime) {
  Pacer pacer;
  int turnCount = 0;
  for (Pacer::Time now = kStart; now < kStart + 100s; now += 1ms) {
    pacer.noteActive(kPlayer, now);
    if (pacer.restEnd(kFlood, false) <= now) {
      pacer.charge(kFlood, 1e-3, false, now);
      ++turnCount;
    }
  }
  EXPECT_NEAR(turnCount, 25'000, 100);
}

TEST(Pacer, ARestEndsWhenTheOthersHaveLeft) {
  Pacer pacer;
  pacer.noteActive(kPlayer, kStart);
  pacer.charge(kFlood, 60, false, kStart);
  EXPECT_EQ(pacer.restEnd(kFlood, false), kStart + 2s);
  pacer.noteActive(kPlayer, kStart + 1s);
  EXPECT_EQ(pacer.restEnd(kFlood, false), kStart + 3s);
}

TEST(Pacer, ALongActionPutsOffOnlyTheNextAction) {
  Pacer pacer;
  pacer.noteActive(kPlayer, kStart);
  pacer.charge(kFlood, 6e-3, true, kStart);
  EXPECT_LE(pacer.restEnd(kFlood, false), kStart);
  EXPECT_EQ(pacer.restEnd(kFlood, true), kStart + 1s);
}

}  // namespace
}  // namespace voxelforge::server
