#include "world/revisions.h"

#include <algorithm>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "VoxelForgeCore/internal/varints.h"
#include "VoxelForgeCore/tile.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {
namespace {

/// Enough for the world in force, the one before it, the next, and a reader of the past.
constexpr std::size_t kMaxCompiledRevisions = 4;

std::optional<ResolvedWorldSnapshot> compileRevision(std::uint64_t worldFile,
                                                     const Revisions::FindAsset& findAsset,
                                                     std::string& error) {
  const Asset asset = findAsset(worldFile);
  if (!asset) {
    error = "the world has no asset " + formatHash(worldFile);
    return std::nullopt;
  }
  const std::optional<std::string> json = asset.unpack(error);
  return json
             ? ResolvedWorldSnapshot::FromJson(*json, std::nullopt, {.findAsset = findAsset}, error)
             : std::nullopt;
}

}  // namespace

Revisions::Revisions(ResolvedWorldSnapshot first)
    : first_(std::move(first)), compiled_(kMaxCompiledRevisions) {}

Revisions::Change Revisions::changeAt(std::uint64_t sequence) const {
  const std::size_t count = changes_.lowerBound(sequence + 1);
  return count > 0 ? changes_[count - 1] : Change();
}

std::uint64_t Revisions::countRevising(const SequenceRange& entries) const {
  const std::size_t first = entries_.lowerBound(entries.first);
  return greater(entries_.lowerBound(entries.last + 1), first) - first;
}

std::optional<ResolvedWorldSnapshot> Revisions::load(std::uint64_t worldFile,
                                                     const FindAsset& findAsset,
                                                     std::string& error) const {
  if (worldFile == 0) {
    return first_;
  }
  const std::shared_ptr<Compiled> slot = slotFor(worldFile);
  const std::lock_guard lock(slot->mutex);
  if (!slot->snapshot) {
    slot->snapshot = compileRevision(worldFile, findAsset, error);
  }
  return slot->snapshot;
}

std::shared_ptr<Revisions::Compiled> Revisions::slotFor(std::uint64_t worldFile) const {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Compiled>& kept = compiled_.findOrAdd(worldFile);
  if (!kept) {
    kept = std::make_shared<Compiled>();
  }
  std::shared_ptr<Compiled> slot = kept;
  const auto evicted = compiled_.setCharge(worldFile, 1);
  lock.unlock();  // The evicted snapshot is freed after this.
  return slot;
}

void Revisions::addRevision(std::uint64_t sequence, std::uint64_t worldFile) {
  entries_.append([&](Entry& entry) { entry = {sequence, worldFile, true}; });
  changes_.append([&](Change& change) { change = {sequence, worldFile}; });
}

void Revisions::addRollback(std::uint64_t sequence, const SequenceSet& named,
                            const RollbackEffect& effect) {
  if (std::ranges::none_of(named, [this](const auto& range) { return countRevising(range) > 0; })) {
    return;
  }
  std::uint64_t worldFile = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    entry.isActive = (entry.isActive || holdsSequence(effect.restored, entry.sequence)) &&
                     !holdsSequence(effect.reverted, entry.sequence);
    worldFile = entry.isActive ? entry.worldFile : worldFile;
  }
  entries_.append([&](Entry& entry) { entry = {sequence}; });
  if (worldFile != changeAt(sequence).worldFile) {
    changes_.append([&](Change& change) { change = {sequence, worldFile}; });
  }
}

std::string Revisions::encode() const {
  std::string bytes;
  writeNumber(bytes, entries_.size());
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    writeNumber(bytes, entries_[index].sequence);
    writeNumber(bytes, entries_[index].worldFile);
    writeNumber(bytes, entries_[index].isActive);
  }
  for (std::size_t index = 0; index < changes_.size(); ++index) {
    writeNumber(bytes, changes_[index].sequence);
    writeNumber(bytes, changes_[index].worldFile);
  }
  return bytes;
}

void Revisions::decode(std::string_view bytes) {
  NumberReader reader(bytes);
  for (std::size_t count = reader.count(); count > 0; --count) {
    entries_.append([&](Entry& entry) {
      entry = {reader.unsignedNumber(), reader.unsignedNumber(), reader.number() != 0};
    });
  }
  while (!reader.atEnd()) {
    changes_.append(
        [&](Change& change) { change = {reader.unsignedNumber(), reader.unsignedNumber()}; });
  }
}

}  // namespace VoxelForgeCore::detail
