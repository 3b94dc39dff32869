#include "server/history/verification.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "server/history/log_state.h"
#include "server/log/sqlite/pages.h"

namespace voxelforge::server {
namespace {

absl::Status wrongPages(absl::string_view cause) {
  return absl::DataLossError(absl::StrCat(
      cause, ". The log is not harmed by that, and `verify --rebuild` makes the pages again"));
}

/// Builds its own pages from the log, in a scratch store, and compares them with the store's.
class Verifier {
 public:
  Verifier(const StoreSource& source, const core::ResolvedWorldSnapshot& first,
           const ReadingProgress& progress)
      : source_(source),
        first_(first),
        progress_(progress),
        theirs_(savedIn(*source.pages)),
        state_(first, core::logStart(source.world.identity), savedIn(*scratch_),
               kDefaultHistoryCacheBytes) {}

  absl::StatusOr<Verified> run() {
    absl::Status status = compareCheckpoint();
    if (theirs_->isDamaged()) {
      status = wrongPages(withDetail(status).message());
    }
    if (status.ok() && verified_.pagedSequence > 0) {
      status = comparePages();
    }
    // Damage to the log is reported before damage to the pages, since only a backup mends it.
    absl::Status ofLog = readUpTo(source_.head.sequence);
    ofLog.Update(status);
    verified_.head = state_.cursor();
    return ofLog.ok() ? absl::StatusOr<Verified>(verified_) : ofLog;
  }

 private:
  std::shared_ptr<SavedHistory> savedIn(PageStore& pages) const {
    return std::make_shared<SavedHistory>(pages, source_.readEach, source_.world.identity.worldId);
  }

  absl::Status readUpTo(std::uint64_t last) {
    return state_.catchUp(source_.read, last, [&](std::uint64_t sequence) {
      progress_(sequence, std::max(last, source_.head.sequence));
      return absl::OkStatus();
    });
  }

  /// Brings its own pages to the sequence that the store's have.
  absl::Status saveUpTo(std::uint64_t sequence) {
    verified_.pagedSequence = sequence;
    const absl::Status status = readUpTo(sequence);
    return status.ok() ? state_.save() : status;
  }

  /// Erasing a name can end a ban that the checkpoint lists. So this compares the entries in force
  /// after restoring from the checkpoint, and not the stored list itself.
  absl::Status compareCheckpoint() {
    const absl::StatusOr<Checkpoint> saved = theirs_->checkpoint();
    if (!saved.ok() || saved->cursor.sequence == 0) {
      return saved.status();
    }
    LogState restored(first_, core::logStart(source_.world.identity), theirs_, 0);
    absl::Status status = restored.restore(*saved, saved->cursor.sequence);
    if (!status.ok()) {
      return theirs_->noteDamage("they are not of this log");
    }
    status = saveUpTo(saved->cursor.sequence);
    const absl::StatusOr<Checkpoint> own = status.ok() ? savedIn(*scratch_)->checkpoint() : status;
    if (own.ok() && (own->root != saved->root || own->periods != saved->periods ||
                     own->standing != restored.cut().checkpoint.standing)) {
      return wrongPages("the checkpoint is not what the log gives");
    }
    return own.status();
  }

  absl::Status comparePages() {
    for (std::string lastKey;;) {
      const absl::StatusOr<std::vector<std::string>> keys = scratch_->keysAfter(lastKey);
      if (!keys.ok() || keys->empty()) {
        return keys.status();
      }
      if (absl::Status status = compare(*keys); !status.ok()) {
        return status;
      }
      lastKey = keys->back();
    }
  }

  absl::Status compare(const std::vector<std::string>& keys) {
    const absl::StatusOr<StoredPages> stored = source_.pages->read(keys);
    if (!stored.ok()) {
      return absl::IsDataLoss(stored.status()) ? wrongPages(withDetail(stored.status()).message())
                                               : stored.status();
    }
    if (stored->sequence < verified_.pagedSequence) {
      return absl::UnavailableError("a server is rebuilding the derived pages; try again later");
    }
    // A server may have saved more since the last keys were compared.
    const absl::Status status =
        stored->sequence > verified_.pagedSequence ? saveUpTo(stored->sequence) : absl::OkStatus();
    const absl::StatusOr<StoredPages> own = status.ok() ? scratch_->read(keys) : status;
    for (std::size_t index = 0; own.ok() && index < keys.size(); ++index) {
      if (keys[index] != kCheckpointKey && own->pages[index] != stored->pages[index]) {
        return wrongPages(
            absl::StrCat("the derived page ", keys[index],
                         stored->pages[index] ? " is not what the log gives" : " is missing"));
      }
    }
    verified_.pageCount += keys.size();
    return own.status();
  }

  const StoreSource& source_;
  const core::ResolvedWorldSnapshot& first_;
  const ReadingProgress& progress_;
  const std::shared_ptr<SavedHistory> theirs_;
  const std::unique_ptr<PageStore> scratch_ = sqlite::makeScratchPages();
  LogState state_;
  Verified verified_;
};

}  // namespace

absl::StatusOr<Verified> verifyStore(const StoreSource& source,
                                     const core::ResolvedWorldSnapshot& first,
                                     const ReadingProgress& progress) {
  return Verifier(source, first, progress).run();
}

absl::Status rebuildPages(LogStore& store, const core::ResolvedWorldSnapshot& first,
                          const ReadingProgress& progress) {
  const auto saved = std::make_shared<SavedHistory>(
      store.pages(), std::bind_front(&LogStore::readEach, &store), store.identity().worldId);
  absl::Status status = saved->clear();
  const absl::StatusOr<std::uint64_t> last = status.ok() ? store.lastSequence() : status;
  if (!last.ok()) {
    return last.status();
  }
  LogState state(first, core::logStart(store.identity()), saved, kDefaultHistoryCacheBytes);
  status =
      state.catchUp(std::bind_front(&LogStore::read, &store), *last, [&](std::uint64_t sequence) {
        progress(sequence, *last);
        return absl::OkStatus();
      });
  return status.ok() ? state.save() : status;
}

}  // namespace voxelforge::server
