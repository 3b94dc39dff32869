#include "cli/edit_files/log_import.h"

#include <fmt/format.h>

#include "VoxelForgeCore/tile.h"
#include "cli/edit_files/file_brushes.h"
#include "cli/edit_files/file_routes.h"
#include "cli/options/store_options.h"
#include "server/history/entry_reading.h"
#include "server/log/sqlite/pages.h"

namespace voxelforge::cli {

using namespace VoxelForgeCore;

std::optional<std::string> terrainMismatch(const LogLine& line, std::uint64_t fingerprint) {
  if (!line.identity || line.identity->fingerprint == fingerprint) {
    return std::nullopt;
  }
  return fmt::format(
      "this log was dug in other terrain: its fingerprint is {} and the world's is {}; use the "
      "world file and seed that it started from, or carry it over with `replay --rebase`",
      formatHash(line.identity->fingerprint), formatHash(fingerprint));
}

LogImport::LogImport(EditFile& file, server::LogBatch& batch, const ResolvedWorldSnapshot& snapshot,
                     const std::optional<WorldIdentity>& source, Revisions revisions)
    : file_(file),
      batch_(batch),
      revisions_(revisions),
      scratch_(server::sqlite::makeScratchPages()),
      readEach_(std::bind_front(&server::LogBatch::readEach, &batch)),
      state_(snapshot, batch.head(),
             std::make_shared<server::SavedHistory>(*scratch_, readEach_, 0),
             server::kDefaultHistoryCacheBytes),
      routes_(snapshot),
      knowsSourceChain_(source.has_value()),
      source_(source ? logStart(*source) : LogCursor{}),
      isSourceWorld_(knowsSourceChain_ && source_ == batch.head()) {}

void LogImport::add(const LogLine& line) {
  EditRequest request = line.request;
  Rollback* rollback = request.action ? std::get_if<Rollback>(&*request.action) : nullptr;
  const std::uint64_t lastNamed = rollback ? rollback->entries.back().last : 0;
  if (rollback) {
    rollback->entries = renumbering_.apply(rollback->entries);
  }
  if (isResend(line, request)) {
    return;
  }
  timeMicroseconds_ = line.timeMicroseconds.value_or(server::nowMicroseconds());
  checkHashes(line);
  if (lastNamed >= source_.sequence) {
    file_.fail(fmt::format("rollback: entry {} does not come before it", lastNamed));
  }
  if ((rollback && rollback->entries.empty()) ||
      (revisions_ == Revisions::drop && belongsToRevision(request))) {
    return;
  }

  // A log that is imported into its own world keeps its recorded yields, since players have already
  // been paid those amounts.
  const bool isPaid = isSourceWorld_ && line.chain;
  Resolution resolution = resolve(request, isPaid);
  request.brushes = std::move(resolution.brushes);
  request.terms = {};
  const auto entry = std::make_shared<const LogEntry>(
      nextEntry(state_.cursor(), std::move(request), timeMicroseconds_,
                isPaid ? line.yields.value_or(Yields{}) : resolution.yields,
                isPaid ? line.collapseYields : resolution.collapseYields));
  check(state_.apply(*entry, [this](std::uint64_t, const std::string& cause) -> absl::Status {
    file_.fail(cause);
  }));
  applyAction(line, state_.world(), file_, routes_);
  renumbering_.add(source_.sequence, entry->sequence);
  check(batch_.append(entry));
  if (state_.isFull()) {
    check(state_.save());
  }
}

bool LogImport::isResend(const LogLine& line, const EditRequest& request) {
  if (request.requestId.empty()) {
    return false;
  }
  const absl::StatusOr<server::SharedEntry> earlier =
      batch_.find(request.author, request.requestId);
  check(earlier.status());
  if (*earlier && (line.sequence || !isResendOf((*earlier)->request, request))) {
    file_.fail(fmt::format("request_id: this author used it for entry {}", (*earlier)->sequence));
  }
  return *earlier != nullptr;
}

void LogImport::checkHashes(const LogLine& line) {
  const std::uint64_t expected = source_.sequence + 1;
  const std::uint64_t sequence = line.sequence.value_or(expected);
  const auto refuse = [&](const std::string& cause) {
    file_.fail(fmt::format("entry {}: {}", sequence, cause));
  };
  if (sequence < expected || (knowsSourceChain_ && sequence > expected)) {
    refuse(fmt::format("entry {} should come next; lines are missing or out of order", expected));
  }
  const LogEntry entry = nextEntry({sequence - 1, source_.chain}, line.request, timeMicroseconds_,
                                   line.yields.value_or(Yields{}), line.collapseYields);
  if (line.digest && line.digest != entry.digest) {
    refuse("its content has changed: it gives the digest " + formatHash(entry.digest));
  }
  if (knowsSourceChain_ && line.chain && line.chain != entry.chain) {
    refuse("its chain does not follow from its content and the entries before it");
  }
  source_ = server::cursorAfter(entry);
}

Resolution LogImport::resolve(const EditRequest& request, bool isPaid) const {
  if (!request.action) {
    return resolveInFile(state_.world(), request, state_.claims(), file_, /*needsYields=*/!isPaid);
  }
  const auto* rollback = actionAs<Rollback>(request);
  if (rollback == nullptr || isPaid) {
    return {};
  }
  std::string error;
  absl::StatusOr<server::RollbackYields> sum = server::yieldsOf(
      valueOrFail(state_.world().previewRollback(rollback->entries, error), file_.place(), error),
      readEach_);
  check(sum.status());
  return {.yields = std::move(sum->yields), .collapseYields = std::move(sum->collapseYields)};
}

}  // namespace voxelforge::cli
