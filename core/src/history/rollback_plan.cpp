#include "history/rollback_plan.h"

#include <algorithm>
#include <map>

#include "json/reader.h"

namespace VoxelForgeCore::detail {
namespace {

/// Gives the pieces of a ledger from the newest to the oldest.
class PieceWalk {
 public:
  PieceWalk(const EditHistory& history, std::uint64_t sequence)
      : history_(history), sequence_(sequence) {}

  /// The piece that ends a range, cut to it. Each range must end below the last piece given.
  LedgerPiece lastOf(const SequenceRange& range) {
    while (!pieces_.empty() && pieces_.back().range.first > range.last) {
      pieces_.pop_back();
    }
    if (pieces_.empty()) {
      pieces_ = history_.ledgerOf(range, sequence_).piecesIn(range);
    }
    LedgerPiece piece = pieces_.back();
    piece.range = {greater(piece.range.first, range.first), range.last};
    return piece;
  }

 private:
  const EditHistory& history_;
  std::uint64_t sequence_;
  std::vector<LedgerPiece> pieces_;
};

/// What the rollback does to an entry. `count` is the change in the number of active rollbacks that
/// name the entry, and `own` is not 0 if this rollback names it directly.
struct Step {
  void operator+=(const Step& other) {
    count += other.count;
    own += other.own;
  }

  int count{};
  int own{};
};

}  // namespace

/// A rollback names only earlier entries, so going from the newest down settles each entry once.
RollbackPlan RollbackPlan::of(const EditHistory& history, const SequenceSet& named,
                              std::uint64_t sequence) {
  // A difference map: going down past a key, its value is added to the running step.
  std::map<std::uint64_t, Step, std::greater<>> edges;
  const auto addStep = [&](const SequenceSet& set, const Step& step) {
    for (const auto& [first, last] : set) {
      edges[last + 1] += step;
      edges[first] += {-step.count, -step.own};
    }
  };
  addStep(named, {1, 1});

  RollbackPlan plan;
  PieceWalk walk(history, sequence);
  Step step;
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    step += edge->second;
    for (std::uint64_t end = edge->first;
         (step.count != 0 || step.own != 0) && end > std::next(edge)->first;) {
      const LedgerPiece piece = walk.lastOf({std::next(edge)->first, end - 1});
      end = piece.range.first;
      const int count = piece.kind == EntryRun::Kind::other ? 0 : piece.namedCount + step.count;
      const Change& change = plan.changes.emplace_back(Change{piece, count, step.own != 0});
      if (piece.kind == EntryRun::Kind::rollback && change.flips()) {
        // The new edges lie below the current one, so the outer loop will still visit them.
        addStep(history.namedBy(piece.range.first), {count > 0 ? -1 : 1});
      }
    }
  }
  std::ranges::reverse(plan.changes);
  return plan;
}

void RollbackPlan::check() const {
  for (const Change& change : changes) {
    const auto refuse = [&](const std::string& cause) {
      throw InputError("rollback.entries",
                       "entry " + std::to_string(change.piece.range.first) + " " + cause);
    };
    if (change.isNamed && change.piece.kind == EntryRun::Kind::other) {
      refuse("holds neither brushes nor a rollback nor a revision");
    }
    if (change.isNamed && change.piece.depth >= kMaxRollbackDepth) {
      refuse("ends a chain of " + std::to_string(kMaxRollbackDepth) +
             " rollbacks of rollbacks, which is the limit");
    }
  }
}

int RollbackPlan::depth() const {
  int deepest = 0;
  for (const Change& change : changes) {
    deepest = greater(deepest, change.isNamed ? change.piece.depth : 0);
  }
  return deepest + 1;
}

RollbackEffect RollbackPlan::effect() const {
  RollbackEffect effect;
  for (const Change& change : changes) {
    if (change.piece.kind == EntryRun::Kind::transaction && change.flips()) {
      (change.namedCount > 0 ? effect.reverted : effect.restored).push_back(change.piece.range);
    }
  }
  return {mergeRanges(std::move(effect.reverted)), mergeRanges(std::move(effect.restored))};
}

SequenceSet RollbackPlan::flipped() const {
  auto [entries, restored] = effect();
  entries.insert(entries.end(), restored.begin(), restored.end());
  return mergeRanges(std::move(entries));
}

}  // namespace VoxelForgeCore::detail
