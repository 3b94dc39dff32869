#include "history/ledger.h"

#include <algorithm>

#include "VoxelForgeCore/internal/varints.h"

namespace VoxelForgeCore::detail {

void Ledger::addTransactions(const SequenceRange& entries) {
  if (!transactions_.empty() && transactions_.back().last + 1 == entries.first) {
    transactions_.back().last = entries.last;
  } else {
    transactions_.push_back(entries);
  }
}

void Ledger::addRollback(std::uint64_t sequence, int depth) {
  rollbacks_.push_back({sequence, depth});
}

Ledger::Runs::const_iterator Ledger::runFrom(std::uint64_t entry) const {
  const auto past = runs_.upper_bound(entry);
  return past != runs_.begin() && std::prev(past)->second.last >= entry ? std::prev(past) : past;
}

void Ledger::splitAt(std::uint64_t entry) {
  if (const auto run = runFrom(entry); run != runs_.end() && run->first < entry) {
    markCount_ += run->second.marks.size();
    runs_.emplace(entry, run->second);
    runs_.at(run->first).last = entry - 1;
  }
}

void Ledger::mark(const SequenceRange& entries, const Mark& mark) {
  splitAt(entries.first);
  splitAt(entries.last + 1);
  auto run = runs_.lower_bound(entries.first);
  for (std::uint64_t entry = entries.first; entry <= entries.last; entry = run++->second.last + 1) {
    if (run == runs_.end() || run->first > entry) {
      const std::uint64_t last =
          run == runs_.end() ? entries.last : std::min(entries.last, run->first - 1);
      run = runs_.emplace_hint(run, entry, MarkedRun{last});
    }
    run->second.marks.push_back(mark);
    ++markCount_;
  }
}

void Ledger::addFrom(const LedgerExcerpt& excerpt, std::uint64_t after, std::uint64_t last) {
  const auto& [range, transactions, rollbacks, runs] = excerpt;
  const SequenceRange own{std::max(range.first, after + 1), std::min(range.last, last)};
  for (auto one = std::ranges::lower_bound(transactions, own.first, {}, &SequenceRange::last);
       own.first <= own.last && one != transactions.end() && one->first <= own.last; ++one) {
    addTransactions({std::max(one->first, own.first), std::min(one->last, own.last)});
  }
  for (auto one = std::ranges::lower_bound(rollbacks, own.first, {}, &LedgerRollback::sequence);
       one != rollbacks.end() && one->sequence <= own.last; ++one) {
    rollbacks_.push_back(*one);
  }
  for (const auto& [entries, marks] : runs) {
    for (const Mark& one : marks) {
      if (one.sequence > after && one.sequence <= last) {
        mark({std::max(entries.first, range.first), std::min(entries.last, range.last)}, one);
      }
    }
  }
}

LedgerExcerpt Ledger::excerpt(const SequenceRange& range) const {
  LedgerExcerpt found{range, transactions_, rollbacks_};
  for (auto run = runFrom(range.first); run != runs_.end() && run->first <= range.last; ++run) {
    found.runs.push_back({{run->first, run->second.last}, run->second.marks});
  }
  return found;
}

std::span<const Mark> Ledger::marksOf(std::uint64_t entry) const {
  const auto run = runFrom(entry);
  return run != runs_.end() && run->first <= entry ? run->second.marks : std::span<const Mark>();
}

std::vector<LedgerPiece> Ledger::piecesIn(const SequenceRange& range) const {
  std::vector<LedgerPiece> pieces;
  for (std::uint64_t entry = range.first; entry <= range.last;) {
    LedgerPiece piece{{entry, range.last}, EntryRun::Kind::other};
    // Returns whether `entry` is in `other`, and ends the piece where that would change.
    const auto isIn = [&](const SequenceRange& other) {
      piece.range.last =
          std::min(piece.range.last, other.first <= entry ? other.last : other.first - 1);
      return other.first <= entry;
    };
    if (const auto one = std::ranges::lower_bound(transactions_, entry, {}, &SequenceRange::last);
        one != transactions_.end() && isIn(*one)) {
      piece.kind = EntryRun::Kind::transaction;
    }
    if (const auto one = std::ranges::lower_bound(rollbacks_, entry, {}, &LedgerRollback::sequence);
        one != rollbacks_.end() && isIn({one->sequence, one->sequence})) {
      piece.kind = EntryRun::Kind::rollback;
      piece.depth = one->depth;
    }
    if (const auto run = runFrom(entry);
        run != runs_.end() && isIn({run->first, run->second.last})) {
      piece.namedCount = run->second.marks.back().namedCount;
    }
    pieces.push_back(piece);
    entry = piece.range.last + 1;
  }
  return pieces;
}

std::uint64_t Ledger::newestMark() const {
  std::uint64_t newest = 0;
  for (const auto& [first, run] : runs_) {
    newest = std::max(newest, run.marks.back().sequence);
  }
  return newest;
}

SequenceSet Ledger::markedAfter(std::uint64_t sequence) const {
  std::vector<SequenceRange> ranges;
  for (const auto& [first, run] : runs_) {
    if (run.marks.back().sequence > sequence) {
      ranges.push_back({first, run.last});
    }
  }
  return mergeRanges(std::move(ranges));
}

std::size_t Ledger::bytes() const {
  constexpr std::size_t kNodeBytes = 96;
  return std::span(transactions_).size_bytes() + std::span(rollbacks_).size_bytes() +
         runs_.size() * kNodeBytes + markCount_ * sizeof(Mark);
}

std::string Ledger::encode() const {
  std::string bytes;
  writeSequences(bytes, transactions_);
  writeNumber(bytes, rollbacks_.size());
  for (const auto& [sequence, depth] : rollbacks_) {
    writeNumber(bytes, sequence);
    writeNumber(bytes, depth);
  }
  writeNumber(bytes, runs_.size());
  writeNumber(bytes, markCount_);
  for (const auto& [first, run] : runs_) {
    writeNumber(bytes, first);
    writeNumber(bytes, run.last - first);
    writeNumber(bytes, run.marks.size());
    for (const Mark& one : run.marks) {
      writeNumber(bytes, one.sequence - first);
      writeNumber(bytes, 2 * one.namedCount + (one.isNamed ? 1 : 0));
    }
  }
  return bytes;
}

}  // namespace VoxelForgeCore::detail
