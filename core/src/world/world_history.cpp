// What a WorldView knows of its log.
#include "VoxelForgeCore/world.h"
#include "edit/edit_history.h"
#include "edit/sequence_set.h"
#include "json/reader.h"

namespace VoxelForgeCore {

using namespace detail;

bool WorldView::isActive(std::uint64_t sequence) const {
  return edits_->isActive(sequence, sequence_);
}

std::vector<std::uint64_t> WorldView::rollbacksOf(std::uint64_t sequence) const {
  return edits_->rollbacksOf(sequence, sequence_);
}

std::vector<std::uint64_t> WorldView::transactionsIn(const VoxelBox& box) const {
  return edits_->transactionsIn({toWorldQ(box.low), toWorldQ(box.high)}, sequence_);
}

std::vector<EditBrush> WorldView::brushesChangedBy(std::uint64_t sequence) const {
  return sequence <= sequence_ ? edits_->brushesChangedBy(sequence) : std::vector<EditBrush>();
}

std::vector<VoxelBox> WorldView::reachesChangedAfter(std::uint64_t sequence,
                                                     const VoxelBox& box) const {
  return revisedAt_ > sequence ? std::vector{box} : reachesEditedAfter(sequence, box);
}

std::vector<VoxelBox> WorldView::reachesEditedAfter(std::uint64_t sequence,
                                                    const VoxelBox& box) const {
  std::vector<VoxelBox> reaches;
  for (const BoxQ& reach : edits_->reachesChanged(lesser(sequence, sequence_), sequence_,
                                                  {toWorldQ(box.low), toWorldQ(box.high)})) {
    reaches.push_back({toVoxels(reach.low), toVoxels(reach.high)});
  }
  return reaches;
}

std::optional<RollbackEffect> WorldView::previewRollback(const SequenceSet& entries,
                                                         std::string& error) const {
  return reportErrors(error, [&] { return edits_->preview(checkedEntries(entries), sequence_); });
}

}  // namespace VoxelForgeCore
