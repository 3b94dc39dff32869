// The sequence rules of a World's log.
#include "VoxelForgeCore/world.h"

#include <algorithm>
#include <deque>
#include <map>

#include "edit/edit_index.h"

namespace VoxelForgeCore {
namespace {

std::string tooLow(std::uint64_t sequence, std::uint64_t newest) {
  return "sequence " + std::to_string(sequence) + " is too low: the next must be above " +
         std::to_string(newest);
}

}  // namespace

struct detail::EditHistory {
  struct Applied {
    std::uint64_t sequence;
    std::uint64_t digest;
  };

  std::shared_ptr<EditIndex> index = std::make_shared<EditIndex>();
  /// In order of sequence.
  std::deque<Applied> applied;
  /// By sequence, for the transactions that touched a desired tile.
  std::map<std::uint64_t, std::vector<TileKey>> affected;

  EditResult resultOf(const Applied& transaction) const {
    EditResult result{transaction.sequence, transaction.digest,
                      std::vector<std::vector<TileKey>>(kMaxLod + 1)};
    if (const auto keys = affected.find(transaction.sequence); keys != affected.end()) {
      for (const TileKey& key : keys->second) {
        result.affectedByLod[key.lod].push_back(key);
      }
    }
    return result;
  }
};

World::World(ResolvedWorldSnapshot snapshot)
    : WorldView(std::move(snapshot), nullptr), history_(std::make_unique<detail::EditHistory>()) {
  edits_ = history_->index;
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

WorldView World::view() const { return *this; }

std::optional<EditResult> World::applyEditTransaction(const EditTransaction& transaction,
                                                      std::span<const TileKey> desired,
                                                      std::string& error) {
  using Applied = detail::EditHistory::Applied;
  const std::optional<std::vector<EditBrush>> brushes = quantizeBrushes(transaction.brushes, error);
  if (!brushes) {
    return std::nullopt;
  }
  const Applied next{transaction.sequence, transactionDigest(transaction.sequence, *brushes)};
  if (next.sequence <= sequence_) {
    const auto earlier =
        std::ranges::lower_bound(history_->applied, next.sequence, {}, &Applied::sequence);
    const bool isKnown = earlier != history_->applied.end() && earlier->sequence == next.sequence;
    if (isKnown && earlier->digest == next.digest) {
      return history_->resultOf(next);
    }
    error = isKnown ? "sequence " + std::to_string(next.sequence) +
                          " was already applied with other brushes"
                    : tooLow(next.sequence, sequence_);
    return std::nullopt;
  }

  std::vector<TileKey> affected;
  std::ranges::copy_if(desired, std::back_inserter(affected), [&](const TileKey& key) {
    return isValidTile(key) && affectsTile(*brushes, key);
  });
  if (!affected.empty()) {
    std::ranges::sort(affected);
    affected.erase(std::unique(affected.begin(), affected.end()), affected.end());
    history_->affected.emplace(next.sequence, std::move(affected));
  }
  for (const EditBrush& brush : *brushes) {
    history_->index->add(next.sequence, detail::Brush(brush));
  }
  history_->applied.push_back(next);
  sequence_ = next.sequence;
  return history_->resultOf(next);
}

bool World::advanceTo(std::uint64_t sequence, std::string& error) {
  if (sequence <= sequence_) {
    error = tooLow(sequence, sequence_);
    return false;
  }
  sequence_ = sequence;
  return true;
}

}  // namespace VoxelForgeCore
