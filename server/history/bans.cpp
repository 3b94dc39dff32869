#include "server/history/bans.h"

#include <absl/strings/str_cat.h>

#include "server/history/pseudonyms.h"

namespace voxelforge::server {
namespace {

bool isInForce(const core::Ban& ban) {
  return !ban.untilMicroseconds || nowMicroseconds() < *ban.untilMicroseconds;
}

}  // namespace

std::vector<std::string> Bans::aliasesOf(const std::string& author) const {
  std::vector<std::string> aliases{author};
  for (const std::string& salt : salts_) {
    aliases.push_back(pseudonymOf(author, salt));
  }
  return aliases;
}

const Bans::Held* Bans::find(const std::string& author) const {
  for (const std::string& alias : aliasesOf(author)) {
    if (const auto found = byAuthor_.find(alias);
        found != byAuthor_.end() && isInForce(found->second.ban)) {
      return &found->second;
    }
  }
  return nullptr;
}

void Bans::hold(const core::Ban& ban, std::uint64_t sequence) {
  if (const std::optional<std::string> salt = saltOf(ban.author)) {
    salts_.insert(*salt);
  }
  if (!ban.author.empty()) {
    byAuthor_[ban.author] = {ban, sequence};
  }
}

NameErasure Bans::erasureOf(const std::string& author, const std::string& salt,
                            std::uint64_t head) const {
  const std::lock_guard lock(mutex_);
  const Held* held = find(author);
  const std::vector<std::string> aliases = aliasesOf(author);
  // Another server may ban the author before the erasure runs, so bans after `head` are kept too.
  return {.author = author,
          .firstBanKept = held != nullptr ? held->sequence : head + 1,
          .pseudonym = pseudonymOf(author, salt),
          .earlierPseudonyms = {aliases.begin() + 1, aliases.end()}};
}

absl::Status Bans::check(const std::string& author) const {
  const std::lock_guard lock(mutex_);
  const Held* held = find(author);
  if (held == nullptr) {
    return absl::OkStatus();
  }
  const core::Ban& ban = held->ban;
  return absl::PermissionDeniedError(absl::StrCat(
      "\"", author, "\" is banned",
      ban.untilMicroseconds ? " until " + core::formatTime(*ban.untilMicroseconds) : "",
      ban.reason.empty() ? "" : ": ", ban.reason));
}

BanPage Bans::list(const std::string& afterAuthor) const {
  const std::lock_guard lock(mutex_);
  BanPage page;
  for (auto next = byAuthor_.upper_bound(afterAuthor); next != byAuthor_.end() && !page.more;
       ++next) {
    if (isInForce(next->second.ban)) {
      page.more = page.bans.size() == kMaxPageEntries;
      if (!page.more) {
        page.bans.push_back(next->second.ban);
      }
    }
  }
  return page;
}

std::vector<std::uint64_t> Bans::sequences() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::uint64_t> all;
  all.reserve(byAuthor_.size());
  for (const auto& [author, held] : byAuthor_) {
    all.push_back(held.sequence);
  }
  return all;
}

std::vector<std::string> Bans::salts() const {
  const std::lock_guard lock(mutex_);
  return {salts_.begin(), salts_.end()};
}

void Bans::addSalts(const std::vector<std::string>& salts) {
  const std::lock_guard lock(mutex_);
  salts_.insert(salts.begin(), salts.end());
}

absl::Status Bans::allows(const core::EditRequest& request) const {
  if (const auto* addition = core::actionAs<core::AddBan>(request)) {
    if (addition->ban.author.empty()) {
      return absl::InvalidArgumentError("ban.add.author: a ban needs an author");
    }
    if (addition->ban.author == request.author) {
      return absl::InvalidArgumentError("ban.add.author: you could not lift a ban of yourself");
    }
    if (!isInForce(addition->ban)) {
      return absl::InvalidArgumentError("ban.add.until: that time has passed");
    }
  }
  if (const auto* removal = core::actionAs<core::RemoveBan>(request);
      removal != nullptr && check(removal->author).ok()) {
    return absl::NotFoundError(absl::StrCat("ban.remove: \"", removal->author, "\" is not banned"));
  }
  return absl::OkStatus();
}

void Bans::apply(const core::LogEntry& entry) {
  const auto* addition = core::actionAs<core::AddBan>(entry.request);
  const auto* removal = core::actionAs<core::RemoveBan>(entry.request);
  if (addition == nullptr && removal == nullptr) {
    return;
  }
  const std::lock_guard lock(mutex_);
  for (const std::string& alias : aliasesOf(addition ? addition->ban.author : removal->author)) {
    byAuthor_.erase(alias);
  }
  if (addition != nullptr) {
    hold(addition->ban, entry.sequence);
  }
}

void Bans::applyErased(const core::LogEntry& entry) {
  if (const auto* addition = core::actionAs<core::AddBan>(entry.request)) {
    const std::lock_guard lock(mutex_);
    if (std::erase_if(byAuthor_, [&](const auto& held) {
          return held.second.sequence == entry.sequence;
        }) > 0) {
      hold(addition->ban, entry.sequence);
    }
  }
}

}  // namespace voxelforge::server
