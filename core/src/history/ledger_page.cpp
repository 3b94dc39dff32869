#include "history/ledger_page.h"

#include <algorithm>

#include "VoxelForgeCore/internal/varints.h"

namespace VoxelForgeCore::detail {

LedgerPage LedgerPage::decode(std::string_view bytes) {
  NumberReader reader(bytes);
  LedgerPage page;
  page.transactions_ = reader.sequences();
  page.rollbacks_.resize(reader.count());
  for (LedgerRollback& rollback : page.rollbacks_) {
    rollback = {reader.unsignedNumber(), reader.number()};
  }
  page.runs_.resize(reader.count());
  page.marks_.reserve(reader.count());
  for (Run& run : page.runs_) {
    const std::uint64_t first = reader.unsignedNumber();
    run = {first, first + reader.unsignedNumber(), static_cast<std::uint32_t>(page.marks_.size()),
           static_cast<std::uint32_t>(reader.count())};
    for (std::uint32_t count = 0; count < run.markCount; ++count) {
      const std::uint64_t sequence = first + reader.unsignedNumber();
      const std::int32_t form = reader.number();
      page.marks_.push_back({sequence, form / 2, form % 2 != 0});
    }
  }
  return page;
}

std::span<const Mark> LedgerPage::marksOf(std::uint64_t entry) const {
  const auto run = std::ranges::lower_bound(runs_, entry, {}, &Run::last);
  return run != runs_.end() && run->first <= entry ? marksIn(*run) : std::span<const Mark>();
}

LedgerExcerpt LedgerPage::excerpt(const SequenceRange& range) const {
  LedgerExcerpt found{range, transactions_, rollbacks_};
  for (auto run = std::ranges::lower_bound(runs_, range.first, {}, &Run::last);
       run != runs_.end() && run->first <= range.last; ++run) {
    found.runs.push_back({{run->first, run->last}, marksIn(*run)});
  }
  return found;
}

std::size_t LedgerPage::bytes() const {
  return std::span(transactions_).size_bytes() + std::span(rollbacks_).size_bytes() +
         std::span(runs_).size_bytes() + std::span(marks_).size_bytes();
}

}  // namespace VoxelForgeCore::detail
