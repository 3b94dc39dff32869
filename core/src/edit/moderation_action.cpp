// Claims and bans as entries of the log, and the erasure of the names in them.
#include <algorithm>
#include <utility>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "edit/action.h"
#include "json/writer.h"
#include "math/fixed.h"
#include "route/route_rules.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

/// The start of the year 10000, which `formatTime` cannot print.
constexpr std::int64_t kEndOfTimeMicroseconds = 253'402'300'800'000'000;

/// `[x0, y0, z0, x1, y1, z1]`.
VoxelBox readBox(const JsonValue& json) {
  const std::vector<JsonValue> numbers = json.elements(6, 6);
  VoxelBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = numbers[axis].number(-kCoordinateLimitVoxels, kCoordinateLimitVoxels);
    box.high[axis] = numbers[axis + 3].number(-kCoordinateLimitVoxels, kCoordinateLimitVoxels);
  }
  return box;
}

VoxelBox normalizedBox(const VoxelBox& box) {
  if (!isInWorld(box.low) || !isInWorld(box.high)) {
    throw InputError("claim.add.box", "expected numbers within " +
                                          std::to_string(kCoordinateLimitVoxels) + " of zero");
  }
  const Vec3i size = toQ(box.high) - toQ(box.low);
  if (std::min({size.x, size.y, size.z}) <= 0) {
    throw InputError("claim.add.box", "expected its second corner above its first on every axis");
  }
  return {toVoxels(toQ(box.low)), toVoxels(toQ(box.high))};
}

}  // namespace

Action readClaimAction(const JsonValue& json) {
  if (!isAddition(json)) {
    return RemoveClaim{json.require("remove").string(kMaxRouteIdBytes)};
  }
  const JsonValue added = json.require("add");
  added.allowKeys({"id", "box", "authors"});
  Claim claim{added.require("id").string(kMaxRouteIdBytes), readBox(added.require("box"))};
  if (const std::optional<JsonValue> authors = findGiven(added, "authors")) {
    for (const JsonValue& author : authors->elements(0, kMaxClaimAuthors)) {
      claim.authors.push_back(author.string(kMaxNameBytes));
    }
  }
  return AddClaim{std::move(claim)};
}

Action readBanAction(const JsonValue& json) {
  if (!isAddition(json)) {
    return RemoveBan{json.require("remove").string(kMaxNameBytes)};
  }
  const JsonValue added = json.require("add");
  added.allowKeys({"author", "until", "reason"});
  Ban ban{added.require("author").string(kMaxNameBytes)};
  if (const std::optional<JsonValue> until = findGiven(added, "until")) {
    ban.untilMicroseconds = readTime(*until);
  }
  if (const std::optional<JsonValue> reason = findGiven(added, "reason")) {
    ban.reason = reason->string(kMaxReasonBytes);
  }
  return AddBan{std::move(ban)};
}

void normalize(AddClaim& action) {
  checkRouteId(action.claim.id, "claim.add.id");
  action.claim.box = normalizedBox(action.claim.box);
  std::vector<std::string>& authors = action.claim.authors;
  if (authors.size() > kMaxClaimAuthors) {
    throw InputError("claim.add.authors", "more than " + std::to_string(kMaxClaimAuthors));
  }
  for (const std::string& author : authors) {
    checkText("claim.add.authors", author, kMaxNameBytes);
    if (author.empty()) {
      throw InputError("claim.add.authors", "holds an empty name");
    }
  }
  std::ranges::sort(authors);
  authors.erase(std::unique(authors.begin(), authors.end()), authors.end());
}

void normalize(RemoveClaim& action) { checkRouteId(action.id, "claim.remove"); }

void normalize(AddBan& action) {
  checkText("ban.add.author", action.ban.author, kMaxNameBytes);
  checkText("ban.add.reason", action.ban.reason, kMaxReasonBytes);
  const std::int64_t until = action.ban.untilMicroseconds.value_or(0);
  if (until < 0 || until >= kEndOfTimeMicroseconds) {
    throw InputError("ban.add.until", "expected a time from the year 1970 to 9999");
  }
}

void normalize(RemoveBan& action) { checkText("ban.remove", action.author, kMaxNameBytes); }

std::uint64_t digestOf(std::uint64_t sequence, const AddClaim& action) {
  const Vec3i low = toQ(action.claim.box.low);
  const Vec3i high = toQ(action.claim.box.high);
  return hashAction(ActionSeed::addClaim, sequence, hashBytes(action.claim.id), low.x, low.y, low.z,
                    high.x, high.y, high.z);
}

std::uint64_t digestOf(std::uint64_t sequence, const RemoveClaim& action) {
  return hashAction(ActionSeed::removeClaim, sequence, hashBytes(action.id));
}

std::uint64_t digestOf(std::uint64_t sequence, const AddBan& action) {
  return hashAction(ActionSeed::addBan, sequence, action.ban.untilMicroseconds.value_or(-1),
                    hashBytes(action.ban.reason));
}

std::uint64_t digestOf(std::uint64_t sequence, const RemoveBan& /*action*/) {
  return hashAction(ActionSeed::removeBan, sequence);
}

std::string memberOf(const AddClaim& action) {
  const auto& [low, high] = action.claim.box;
  OrderedJson json{{"id", action.claim.id}};
  for (const double number : {low.x, low.y, low.z, high.x, high.y, high.z}) {
    json["box"].push_back(jsonNumber(number));
  }
  json["authors"] = action.claim.authors;
  return R"("claim":{"add":)" + json.dump() + "}";
}

std::string memberOf(const RemoveClaim& action) {
  return R"("claim":{"remove":)" + OrderedJson(action.id).dump() + "}";
}

std::string memberOf(const AddBan& action) {
  OrderedJson json{{"author", action.ban.author}};
  if (action.ban.untilMicroseconds) {
    json["until"] = formatTime(*action.ban.untilMicroseconds);
  }
  if (!action.ban.reason.empty()) {
    json["reason"] = action.ban.reason;
  }
  return R"("ban":{"add":)" + json.dump() + "}";
}

std::string memberOf(const RemoveBan& action) {
  return R"("ban":{"remove":)" + OrderedJson(action.author).dump() + "}";
}

}  // namespace detail

std::vector<std::string_view> namedAuthors(const EditRequest& request) {
  std::vector<std::string_view> names;
  if (const auto* added = actionAs<AddClaim>(request)) {
    names.assign(added->claim.authors.begin(), added->claim.authors.end());
  } else if (const auto* banned = actionAs<AddBan>(request)) {
    names.emplace_back(banned->ban.author);
  } else if (const auto* pardoned = actionAs<RemoveBan>(request)) {
    names.emplace_back(pardoned->author);
  }
  std::erase(names, "");
  return names;
}

bool eraseAuthor(EditRequest& request, std::string_view author, const std::string& pseudonym) {
  // A copy, since the caller's name may lie in the request.
  const std::string name(author);
  const auto replaceName = [&](std::string& text, const std::string& replacement) {
    return !name.empty() && text == name && std::exchange(text, replacement) != replacement;
  };
  bool changed = replaceName(request.author, "");
  if (changed) {
    request.requestId.clear();
    request.metadata.clear();
  }
  Action* const action = request.action ? &*request.action : nullptr;
  if (auto* added = std::get_if<AddClaim>(action)) {
    changed |= std::erase(added->claim.authors, name) > 0;
  } else if (auto* banned = std::get_if<AddBan>(action)) {
    changed |= replaceName(banned->ban.author, pseudonym);
  } else if (auto* pardoned = std::get_if<RemoveBan>(action)) {
    changed |= replaceName(pardoned->author, pseudonym);
  }
  return changed;
}

}  // namespace VoxelForgeCore
