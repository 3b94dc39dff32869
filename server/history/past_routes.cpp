#include "server/history/past_routes.h"

#include <vector>

#include "server/base/store_error.h"
#include "server/history/entry_reading.h"

namespace voxelforge::server {

core::RouteSet replayRoutes(const core::WorldView& view, const ReadEach& read) {
  // The earliest is at the back.
  std::vector<std::uint64_t> revisions;
  for (core::WorldView past = view; past.revisedAt() != 0; past = view.at(past.revisedAt() - 1)) {
    revisions.push_back(past.revisedAt());
  }
  core::RouteSet routes(view.at(0).snapshot());
  const auto reviseUpTo = [&](std::uint64_t sequence) {
    for (; !revisions.empty() && revisions.back() <= sequence; revisions.pop_back()) {
      routes.followRevisions(view.at(revisions.back()));
    }
  };
  throwIfFailed(forEachOtherEntry(read, view, [&](const SharedEntry& entry) {
    reviseUpTo(entry->sequence);
    routes.apply(entry->request.action.value());
    return absl::OkStatus();
  }));
  reviseUpTo(view.sequence());
  return routes;
}

}  // namespace voxelforge::server
