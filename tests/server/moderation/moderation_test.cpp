// What admission decides from the state of the world: yields, materials, undo, claims and bans.
#include <random>

#include "server/authority/rules.h"
#include "server/base/boxes.h"
#include "server/log/memory_store.h"
#include "server/moderation/authors.h"
#include "server/moderation/history_queries.h"
#include "tests/server/support/rig.h"
#include "tests/support/gallery.h"

namespace voxelforge::server {
namespace {

using Operation = core::EditBrush::Operation;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

constexpr core::Vec3d kInBedrock{0, 0, -5000};
constexpr core::VoxelBox kPlot{{-16, -16, -5016}, {16, 16, -4984}};
constexpr std::uint8_t kSand = 4;
constexpr std::uint8_t kGold = 18;

core::EditRequest digAt(double x, const std::string& requestId = "") {
  return dig(requestId, {x, 0, kInBedrock.z});
}

core::EditRequest rollback(std::uint64_t first, std::uint64_t last = 0) {
  return {.action = core::Rollback{{{first, std::max(first, last)}}}};
}

core::EditRequest claim(const std::string& id, const core::VoxelBox& box,
                        const std::vector<std::string>& authors) {
  return {.action = core::AddClaim{{id, box, authors}}};
}

core::EditRequest ban(const std::string& author, std::optional<std::int64_t> until = {}) {
  return {.action = core::AddBan{{author, until, "griefing"}}};
}

core::Yields negated(const core::Yields& yields) {
  core::Yields result;
  core::addYields(result, yields, -1);
  return result;
}

class Moderation : public testing::Test {
 protected:
  Outcome by(const std::string& author, core::EditRequest request,
             Scopes scopes = {Scope::edit, Scope::undo}) {
    request.author = author;
    return rig.submit(std::move(request), nullptr, {author, scopes}).get();
  }

  Outcome byAdmin(const core::EditRequest& request) { return by("admin", request, Scopes::all()); }

  std::unique_ptr<LogStore> store = emptyMazeStore();
  Rig rig{*store};
};

TEST_F(Moderation, OverlappingDigsPayTheSameInOneBatchAsInMany) {
  const std::vector<core::EditRequest> digs{digAt(0), digAt(3), digAt(40), digAt(0), digAt(7)};
  const std::vector<Outcome> together = inOneBatch(rig, digs);
  const std::unique_ptr<LogStore> otherStore = emptyMazeStore();
  Rig other(*otherStore);
  core::Yields total;
  std::vector<core::EditBrush> brushes;
  for (std::size_t index = 0; index < digs.size(); ++index) {
    const core::Yields& yields = together[index].value().entry->yields;
    EXPECT_EQ(yields, other.edit(digs[index]).value().entry->yields) << index;
    EXPECT_EQ(yields.empty(), index == 3);
    core::addYields(total, yields);
    brushes.push_back(digs[index].brushes.front());
  }
  EXPECT_EQ(total, rig.timeline.newest().view.at(0).measureYields(brushes));
}

TEST_F(Moderation, AResendGetsItsFirstYieldsThoughItIsNowBannedAndRolledBack) {
  const Receipt first = by("ann", digAt(0, "a")).value();
  ASSERT_THAT(first.entry->yields, ElementsAre(Field(&core::Yield::dug, testing::Gt(2000))));
  ASSERT_TRUE(byAdmin(rollback(1)).ok() && byAdmin(ban("ann")).ok());
  EXPECT_EQ(*by("ann", digAt(0, "a")).value().entry, *first.entry);
}

TEST_F(Moderation, OnlyKnownMaterialsArePlacedAndByPlayersOnlyPlaceableOnes) {
  for (const Operation operation :
       {Operation::addRock, Operation::paint, Operation::densityOffset}) {
    const auto place = [&](std::uint8_t material) {
      return core::EditRequest{.brushes = {{.operation = operation,
                                            .a = {0, 0, 500},
                                            .radius = 3,
                                            .strength = 20,
                                            .material = material}}};
    };
    EXPECT_TRUE(by("ann", place(kSand)).ok());
    EXPECT_TRUE(failed(by("ann", place(kGold)), Code::kPermissionDenied, "gold_ore"));
    EXPECT_TRUE(by("ann", place(kGold), {Scope::anyMaterial}).ok());
    EXPECT_TRUE(failed(byAdmin(place(200)), Code::kInvalidArgument, "brushes[0].material"));
  }
}

TEST(Materials, NobodyPlacesOneThatIsNotDiggable) {
  const auto world = mazeWorld(7, R"("materials": [{"id": 4, "diggable": false}], )");
  const std::unique_ptr<LogStore> store = makeMemoryStore({1, world.fingerprint()});
  Rig rig(*store, world);
  const core::EditBrush wall{.operation = Operation::addRock, .radius = 3, .material = kSand};
  EXPECT_TRUE(failed(rig.edit({.brushes = {wall}}), Code::kPermissionDenied, "not diggable"));
}

TEST_F(Moderation, ARollbackAmidALaneRevokesAndRestoresInOrder) {
  const auto lane = std::make_shared<Lane>();
  std::vector<std::future<Outcome>> futures;
  {
    const std::unique_lock paused = rig.store.pause();
    for (const core::EditRequest& request :
         {digAt(0), rollback(1), digAt(0), rollback(3), rollback(2), rollback(1), rollback(1)}) {
      futures.push_back(rig.submit(request, lane));
    }
  }
  std::vector<core::Yields> yields;
  for (std::future<Outcome>& future : futures) {
    yields.push_back(future.get().value().entry->yields);
  }
  const core::Yields paid = yields.front();
  const core::Yields revoked = negated(paid);
  ASSERT_NE(paid, revoked);
  EXPECT_THAT(yields, ElementsAre(paid, revoked, paid, revoked, paid, revoked, IsEmpty()));
  EXPECT_TRUE(rig.timeline.newest().view.isSolidAt(kInBedrock));
}

TEST_F(Moderation, ARollbackNamesOnlyEarlierBrushesAndRollbacks) {
  ASSERT_TRUE(byAdmin(digAt(0)).ok() && byAdmin(ban("bob")).ok());
  EXPECT_TRUE(failed(byAdmin(rollback(1, 2)), Code::kInvalidArgument, "2"));
  EXPECT_TRUE(failed(byAdmin(rollback(3)), Code::kInvalidArgument, "3"));
  EXPECT_TRUE(failed(byAdmin(rollback(1, 1'000'000'000'000)), Code::kInvalidArgument));
  EXPECT_EQ(rig.timeline.head().sequence, 2U);
}

TEST_F(Moderation, ARollbackBreaksAndMendsARoute) {
  namespace gallery = test::gallery;
  const auto isWalkableAfter = [&](const core::EditRequest& request) {
    EXPECT_EQ(rig.edit(request).status(), absl::OkStatus());
    return rig.routes.newest().audits->at(0).audit.passed();
  };
  EXPECT_FALSE(isWalkableAfter(gallery::add()));
  EXPECT_TRUE(isWalkableAfter(gallery::dig()));
  EXPECT_FALSE(isWalkableAfter(gallery::hole()));
  EXPECT_TRUE(isWalkableAfter(rollback(3)));
  EXPECT_FALSE(isWalkableAfter(rollback(4)));
  EXPECT_TRUE(isWalkableAfter(rollback(3)));
  EXPECT_FALSE(isWalkableAfter(rollback(2)));
}

TEST_F(Moderation, AnUndoNamesOnlyItsAuthorsBrushes) {
  ASSERT_TRUE(by("ann", digAt(0)).ok() && by("bob", digAt(40)).ok() && by("", digAt(80)).ok());
  EXPECT_TRUE(failed(by("ann", rollback(1, 2)), Code::kPermissionDenied, "entry 2"));
  EXPECT_TRUE(failed(by("ann", rollback(9)), Code::kPermissionDenied));
  EXPECT_TRUE(failed(by("", rollback(3)), Code::kPermissionDenied));
  EXPECT_TRUE(failed(by("ann", rollback(1, kMaxUndoEntries + 1)), Code::kInvalidArgument));
  EXPECT_TRUE(by("ann", rollback(1)).ok());
  EXPECT_TRUE(by("ann", rollback(2), {Scope::rollback}).ok());
}

TEST_F(Moderation, AVandalCannotBringBackWhatWasRolledBack) {
  ASSERT_TRUE(by("vandal", digAt(0)).ok() && byAdmin(rollback(1)).ok());
  ASSERT_TRUE(by("vandal", digAt(40)).ok() && by("vandal", rollback(3)).ok());
  EXPECT_TRUE(failed(by("vandal", rollback(2)), Code::kPermissionDenied));
  EXPECT_TRUE(failed(by("vandal", rollback(4)), Code::kPermissionDenied));
  EXPECT_THAT(by("vandal", rollback(1)).value().entry->yields, IsEmpty());
  EXPECT_TRUE(rig.timeline.newest().view.isSolidAt(kInBedrock));
}

TEST_F(Moderation, AnUndoRespectsAClaimMadeSince) {
  ASSERT_TRUE(by("ann", digAt(0)).ok() && byAdmin(claim("plot", kPlot, {"bob"})).ok());
  EXPECT_TRUE(failed(by("ann", rollback(1)), Code::kPermissionDenied, "plot"));
  EXPECT_TRUE(by("moderator", rollback(1), {Scope::rollback}).ok());
}

TEST_F(Moderation, EveryClaimThatAnEditReachesMustNameItsAuthor) {
  ASSERT_TRUE(byAdmin(claim("town", {{-99, -99, -6000}, {99, 99, 0}}, {"ann", "bob"})).ok());
  ASSERT_TRUE(byAdmin(claim("plot", kPlot, {"bob", "cy"})).ok());
  EXPECT_TRUE(by("ann", digAt(50)).ok());
  EXPECT_TRUE(failed(by("ann", digAt(0)), Code::kPermissionDenied, "plot"));
  EXPECT_TRUE(failed(by("cy", digAt(0)), Code::kPermissionDenied, "town"));
  EXPECT_TRUE(by("bob", digAt(0)).ok());

  ASSERT_TRUE(byAdmin(claim("plot", kPlot, {})).ok());
  EXPECT_TRUE(failed(by("bob", digAt(0)), Code::kPermissionDenied, "frozen"));
  EXPECT_TRUE(by("cy", digAt(0), {Scope::ignoreClaims}).ok());
  EXPECT_TRUE(failed(rig.edit(digAt(0)), Code::kPermissionDenied)) << "an admin's, for a miner";

  ASSERT_TRUE(byAdmin({.action = core::RemoveClaim{"plot"}}).ok());
  EXPECT_TRUE(by("ann", digAt(0)).ok());
  EXPECT_TRUE(failed(byAdmin({.action = core::RemoveClaim{"plot"}}), Code::kNotFound));
}

TEST_F(Moderation, AClaimGoesByWhatABrushReaches) {
  ASSERT_TRUE(byAdmin(claim("plot", kPlot, {})).ok());
  const auto isAllowed = [&](const core::EditBrush& brush) {
    return by("ann", {.brushes = {digAt(500).brushes.front(), brush}}).ok();
  };
  const auto capsule = [](double x0, double y0, double x1, double y1, float falloff = 0) {
    return core::EditBrush{.shape = core::EditBrush::Shape::capsule,
                           .operation = falloff > 0 ? Operation::densityOffset : Operation::carve,
                           .a = {x0, y0, -5000},
                           .b = {x1, y1, -5000},
                           .radius = 2,
                           .strength = -5,
                           .falloff = falloff};
  };
  EXPECT_FALSE(isAllowed(digAt(21).brushes.front())) << "a carve reaches two voxels further";
  EXPECT_TRUE(isAllowed(digAt(23).brushes.front()));
  EXPECT_FALSE(isAllowed(capsule(-60, -50, 60, 50)));
  EXPECT_TRUE(isAllowed(capsule(-10, 60, 60, -10)));
  EXPECT_FALSE(isAllowed(capsule(-10, 60, 60, -10, 12)));
}

TEST_F(Moderation, AClaimOrBanHoldsForTheRequestsQueuedBehindIt) {
  std::unique_lock paused = rig.store.pause();
  rig.submit(digAt(900));
  rig.submit(claim("plot", kPlot, {}));
  std::future<Outcome> inClaim = rig.submit(digAt(0));
  rig.submit(ban("miner"));
  std::future<Outcome> banned = rig.submit(digAt(100));
  paused.unlock();
  EXPECT_TRUE(failed(inClaim.get(), Code::kPermissionDenied, "frozen"));
  EXPECT_TRUE(failed(banned.get(), Code::kPermissionDenied, "\"miner\" is banned: griefing"));
}

TEST_F(Moderation, ABanRefusesEditsByAndForItsAuthorUntilItEnds) {
  ASSERT_TRUE(byAdmin(ban("ann")).ok());
  EXPECT_TRUE(failed(by("ann", digAt(0)), Code::kPermissionDenied, "banned"));
  EXPECT_TRUE(failed(rig.submit(digAt(0), nullptr, {"ann", Scopes::all()}).get(),
                     Code::kPermissionDenied, "banned"));
  EXPECT_THAT(rig.timeline.bans().list("").bans, ElementsAre(Field(&core::Ban::author, "ann")));
  ASSERT_TRUE(byAdmin({.action = core::RemoveBan{"ann"}}).ok());
  EXPECT_TRUE(by("ann", digAt(0)).ok());
  EXPECT_TRUE(failed(byAdmin({.action = core::RemoveBan{"ann"}}), Code::kNotFound));
  EXPECT_TRUE(failed(byAdmin(ban("admin")), Code::kInvalidArgument, "yourself"));
  EXPECT_TRUE(failed(byAdmin(ban("")), Code::kInvalidArgument));
  EXPECT_TRUE(failed(byAdmin(ban("ann", 1)), Code::kInvalidArgument, "passed"));

  append(*store, {ban("ann", nowMicroseconds()), ban("bob", nowMicroseconds() * 2)});
  EXPECT_TRUE(by("ann", digAt(0)).ok());
  EXPECT_TRUE(failed(by("bob", digAt(0)), Code::kPermissionDenied, "until"));
  EXPECT_THAT(rig.timeline.bans().list("").bans, ElementsAre(Field(&core::Ban::author, "bob")));
}

TEST_F(Moderation, ForgettingPurgesEveryServerOfTheStoreAndSparesANamesake) {
  Rig other(*store);
  ASSERT_TRUE(by("ann", digAt(0, "a")).ok() && by("bob", digAt(40)).ok());
  ASSERT_TRUE(byAdmin(claim("plot", kPlot, {"ann", "bob"})).ok() && byAdmin(ban("ann")).ok());
  ASSERT_TRUE(other.edit(digAt(80)).ok());
  ASSERT_FALSE(other.timeline.bans().check("ann").ok());

  ASSERT_TRUE(byAdmin({.action = core::RemoveBan{"ann"}}).ok());

  EXPECT_EQ(rig.forget("ann").value(), 4U);
  EXPECT_EQ(by("ann", digAt(120, "a")).value().entry->sequence, 7U);
  other.store.announceChange();
  waitUntil([&] { return other.timeline.read(0, 1)->entries().at(0)->request.author.empty(); });

  const Rig restarted(*store);
  for (const Timeline* timeline :
       {&std::as_const(rig).timeline, &std::as_const(other).timeline, &restarted.timeline}) {
    const auto entriesBy = [&](const std::string& author) {
      return entriesOf(listHistory(*timeline, {{.authors = {author}}})->page);
    };
    EXPECT_THAT(entriesBy("ann"), ElementsAre(Field(&core::LogEntry::sequence, 7)));
    EXPECT_THAT(entriesBy(""), ElementsAre(Field(&core::LogEntry::sequence, 1)));
    EXPECT_THAT(timeline->claims().list("").claims.at(0).authors, ElementsAre("bob"));
    EXPECT_THAT(timeline->bans().list("").bans, IsEmpty());
    EXPECT_EQ(entriesOf(*timeline->read(0, 7)), entriesOf(*store->read(0, 7)));
  }
  EXPECT_EQ(rig.forget("nobody").value(), 0U);
  EXPECT_TRUE(failed(rig.forget(""), Code::kInvalidArgument));
}

TEST_F(Moderation, EditsGoOnWhileALongLogIsErasedAndAreErasedToo) {
  append(*store, std::vector(3000, digAt(0)));
  int stretchCount = 0;
  rig.store.onForget = [&] {
    ++stretchCount;
    EXPECT_TRUE(rig.edit(digAt(5000)).ok());
  };
  const std::uint64_t count = rig.forget("miner").value();
  EXPECT_GT(stretchCount, 3);
  EXPECT_EQ(count, 3000U + stretchCount);
  EXPECT_FALSE(holdsName(rig.timeline, "miner").value());
  EXPECT_EQ(rig.timeline.search({.range = {1234, 1300}, .author = ""})->at(0), 1234U);
}

TEST_F(Moderation, ABanOutlivesForgettingOnEveryServerUntilItIsLifted) {
  Rig other(*store);
  ASSERT_TRUE(by("ann", digAt(0)).ok() && byAdmin(ban("ann")).ok() && byAdmin(ban("ann")).ok());
  ASSERT_TRUE(other.edit(digAt(80)).ok());
  const auto bannedNames = [&] {
    std::vector<std::string> names;
    for (const core::LogEntry& entry : entriesOf(*store->read(0, *store->lastSequence()))) {
      for (const std::string_view name : core::namedAuthors(entry.request)) {
        names.emplace_back(name);
      }
    }
    return names;
  };

  ASSERT_EQ(rig.forget("ann").value(), 3U);
  ASSERT_TRUE(other.edit(digAt(120)).ok());
  EXPECT_THAT(bannedNames(), ElementsAre(testing::StartsWith("forgotten-")));
  EXPECT_TRUE(failed(by("ann", digAt(160)), Code::kPermissionDenied, "banned"));
  const Rig restarted(*store);
  for (const Rig* node : {&std::as_const(other), &restarted}) {
    EXPECT_FALSE(node->timeline.bans().check("ann").ok());
    EXPECT_TRUE(node->timeline.bans().check("anna").ok());
    EXPECT_EQ(node->timeline.bans().list("").bans.at(0).author, bannedNames().at(0));
  }

  // Once the ban is lifted, forgetting leaves nothing, and does not bring the ban back.
  ASSERT_TRUE(byAdmin({.action = core::RemoveBan{"ann"}}).ok());
  ASSERT_EQ(rig.forget("ann").value(), 2U);
  EXPECT_THAT(bannedNames(), IsEmpty());
  EXPECT_TRUE(Rig(*store).timeline.bans().check("ann").ok());
}

TEST(Claims, AgreeWithAScanAsThousandsComeAndGo) {
  std::mt19937 random(5);
  const auto upTo = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  const auto anywhere = [&] { return core::Vec3d{upTo(3000), upTo(3000), upTo(300)}; };
  Claims claims;
  std::map<std::string, core::VoxelBox> boxes;
  std::map<bool, int> verdicts;
  for (std::uint64_t sequence = 1; sequence <= 6000; ++sequence) {
    const std::string id = std::to_string(random() % 3000);
    const core::Vec3d low = anywhere();
    const double height = random() % 4 == 0 ? 1e6 : 1 + upTo(60);
    boxes[id] = {low, {low.x + 1 + upTo(90), low.y + 1 + upTo(90), low.z + height}};
    claims.apply({.sequence = sequence, .request = claim(id, boxes[id], {})});
    if (const std::string gone = std::to_string(random() % 9000); boxes.erase(gone) > 0) {
      claims.apply({.sequence = sequence, .request = {.action = core::RemoveClaim{gone}}});
    }
    const core::EditBrush brush{.a = anywhere(), .radius = 1 + upTo(30)};
    const core::VoxelBox reach = core::brushReach(brush);
    std::vector<core::Claim> reached;
    for (const auto& [heldId, box] : boxes) {
      if (meets(box, reach)) {
        reached.push_back({heldId, box});
      }
    }
    const auto forbids = [&](const core::Claim& one) { return core::brushReaches(brush, one.box); };
    ASSERT_EQ(claims.check("ann", {&brush, 1}).ok(), std::ranges::none_of(reached, forbids))
        << sequence;
    ASSERT_EQ(claims.list("", reach).claims, reached) << sequence;
    ++verdicts[reached.empty()];
  }
  EXPECT_GT(std::min(verdicts[false], verdicts[true]), 1000);

  for (const auto& where : {std::optional<core::VoxelBox>(), {{{0, 0, 0}, {1e4, 1e4, 1e4}}}}) {
    std::map<std::string, core::VoxelBox> listed;
    for (bool more = true; more;) {
      const ClaimPage page = claims.list(listed.empty() ? "" : listed.rbegin()->first, where);
      EXPECT_LE(page.claims.size(), kMaxPageEntries);
      for (const core::Claim& one : page.claims) {
        listed[one.id] = one.box;
      }
      more = page.more;
    }
    EXPECT_EQ(listed, boxes);
  }
}

TEST(Claims, OnePastTheLimitIsRefused) {
  Claims claims;
  for (std::size_t index = 0; index < kMaxWorldClaims; ++index) {
    claims.apply({.request = claim(std::to_string(index), kPlot, {})});
  }
  EXPECT_TRUE(failed(claims.allows(claim("new", kPlot, {})), Code::kInvalidArgument, "at most"));
  EXPECT_TRUE(claims.allows(claim("7", kPlot, {"ann"})).ok());
}

}  // namespace
}  // namespace voxelforge::server
