#include "server/moderation/authors.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <functional>
#include <set>

#include "server/base/store_error.h"
#include "server/history/entry_reading.h"
#include "server/moderation/history_queries.h"

namespace voxelforge::server {
namespace {

/// Shows `visit` the authors after a name, in order, for as long as it returns true.
absl::Status forEachAuthor(const Timeline& timeline, std::string after,
                           const std::function<bool(const std::string&)>& visit) {
  while (true) {
    const absl::StatusOr<std::vector<std::string>> names = timeline.authorsAfter(after);
    if (!names.ok() || !std::ranges::all_of(*names, visit) || names->size() < kMaxSearchResults) {
      return names.status();
    }
    after = names->back();
  }
}

absl::StatusOr<bool> isAuthor(const Timeline& timeline, const std::string& name) {
  const std::uint64_t head = timeline.head().sequence;
  const absl::StatusOr<std::vector<std::uint64_t>> found =
      head > 0 ? timeline.search({.range = {1, head}, .author = name})
               : std::vector<std::uint64_t>();
  return found.ok() ? absl::StatusOr<bool>(!found->empty()) : found.status();
}

}  // namespace

absl::StatusOr<AuthorPage> listAuthors(const Timeline& timeline, const std::string& containing,
                                       const std::string& after) {
  constexpr int kMaxTries = 65'536;
  const std::string wanted = absl::AsciiStrToLower(containing);
  AuthorPage page;
  int tryCount = 0;
  const absl::Status status = forEachAuthor(timeline, after, [&](const std::string& name) {
    if (absl::StrContains(absl::AsciiStrToLower(name), wanted)) {
      page.authors.push_back(name);
    }
    if (++tryCount == kMaxTries || page.authors.size() == kMaxFilterAuthors) {
      page.next = name;
    }
    return !page.next;
  });
  return status.ok() ? absl::StatusOr<AuthorPage>(page) : status;
}

absl::StatusOr<std::vector<std::string>> authorsLike(const Timeline& timeline,
                                                     const std::string& name) {
  constexpr std::size_t kMaxSimilarAuthors = 5;
  const absl::StatusOr<bool> isKnown = isAuthor(timeline, name);
  if (isKnown.value_or(false)) {
    return std::vector{name};
  }
  std::set<std::pair<std::size_t, std::string>> nearest;
  const auto keepIfNear = [&](const std::string& author) {
    nearest.emplace(core::nameDistance(name, author), author);
    if (nearest.size() > kMaxSimilarAuthors) {
      nearest.erase(std::prev(nearest.end()));
    }
    return true;
  };
  if (absl::Status status =
          isKnown.ok() ? forEachAuthor(timeline, "", keepIfNear) : isKnown.status();
      !status.ok()) {
    return status;
  }
  std::vector<std::string> authors;
  authors.reserve(nearest.size());
  for (const auto& [distance, author] : nearest) {
    authors.push_back(author);
  }
  return authors;
}

absl::StatusOr<bool> holdsName(const Timeline& timeline, const std::string& name) {
  if (absl::StatusOr<bool> isKnown = isAuthor(timeline, name); isKnown.value_or(true)) {
    return isKnown;
  }
  bool isNamed = false;
  const absl::Status status = catchStoreError([&] {
    return forEachOtherEntry(
        timeline.entryReader(), timeline.newest().view, [&](const SharedEntry& entry) {
          isNamed |= std::ranges::count(core::namedAuthors(entry->request), name) > 0;
          return absl::OkStatus();
        });
  });
  return status.ok() ? absl::StatusOr<bool>(isNamed) : status;
}

}  // namespace voxelforge::server
