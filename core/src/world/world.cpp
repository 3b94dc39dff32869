// The sequence rules of a World's log.
#include "VoxelForgeCore/world.h"

#include <algorithm>

#include "VoxelForgeCore/edit_log.h"
#include "edit/sequence_set.h"
#include "history/history_writer.h"
#include "json/reader.h"
#include "world/world_writer.h"

namespace VoxelForgeCore {
namespace {

std::string tooLow(std::uint64_t sequence, std::uint64_t newest) {
  return "sequence " + std::to_string(sequence) + " is too low: the next must be above " +
         std::to_string(newest);
}

/// Refuses brushes that place an undiggable material. Only generated rock resists digging, so such
/// placed rock could be dug after all.
bool checkMaterials(std::span<const EditBrush> brushes, const Palette& palette,
                    std::string& error) {
  for (std::size_t index = 0; index < brushes.size(); ++index) {
    const EditBrush& brush = brushes[index];
    if (brush.version == 1 || !placesMaterial(brush)) {
      continue;
    }
    const auto material = std::ranges::find(palette, brush.material, &Material::id);
    if (material != palette.end() && !material->diggable) {
      error = "brushes[" + std::to_string(index) + "].material: " + detail::quote(material->name) +
              " is not diggable, so nobody may place it";
      return false;
    }
  }
  return true;
}

EditResult resultOf(const detail::WorldWriter& writer, std::uint64_t sequence,
                    std::uint64_t digest) {
  EditResult result{sequence, digest, std::vector<std::vector<TileKey>>(kMaxLod + 1)};
  if (const auto keys = writer.affected.find(sequence); keys != writer.affected.end()) {
    for (const TileKey& key : keys->second) {
      result.affectedByLod[key.lod].push_back(key);
    }
  }
  return result;
}

}  // namespace

World::World(ResolvedWorldSnapshot snapshot)
    : WorldView(std::move(snapshot), std::make_shared<const detail::EditHistory>()),
      writer_(std::make_unique<detail::WorldWriter>()) {
  writer_->revisions = std::make_shared<detail::Revisions>(snapshot_);
  revisions_ = writer_->revisions;
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

WorldView World::view() const { return *this; }

std::optional<EditResult> World::applyEditTransaction(const EditTransaction& transaction,
                                                      std::span<const TileKey> desired,
                                                      std::string& error) {
  std::optional<std::vector<EditBrush>> brushes = quantizeBrushes(transaction.brushes, error);
  if (!brushes || !checkMaterials(*brushes, snapshot_.configuration().palette, error)) {
    return std::nullopt;
  }
  const std::uint64_t sequence = transaction.sequence;
  // A repeated transaction is resolved on the state that it was first applied to.
  std::string refusal;
  const std::vector<detail::Brush> prepared = sequence > sequence_
                                                  ? prepare(*brushes, refusal)
                                                  : at(sequence - 1).prepare(*brushes, refusal);
  if (!refusal.empty()) {
    error = refusal;
    return std::nullopt;
  }
  for (std::size_t index = 0; index < prepared.size(); ++index) {
    if (EditBrush& brush = (*brushes)[index]; needsResolving(brush)) {
      brush = prepared[index].description();
    }
  }
  const std::uint64_t digest = transactionDigest(sequence, *brushes);
  if (sequence <= sequence_) {
    const detail::RecentHistory::Record* record = edits_->findRecent(sequence);
    const std::optional<std::uint64_t> earlier = record != nullptr ? record->digest : std::nullopt;
    if (earlier == digest) {
      return resultOf(*writer_, sequence, digest);
    }
    error = earlier
                ? "sequence " + std::to_string(sequence) + " was already applied with other brushes"
                : tooLow(sequence, sequence_);
    return std::nullopt;
  }

  addTransaction(*edits_, sequence, digest, prepared);
  std::vector<TileKey> affected;
  std::ranges::copy_if(desired, std::back_inserter(affected), [&](const TileKey& key) {
    return isValidTile(key) && affectsTile(*brushes, key);
  });
  if (!affected.empty()) {
    std::ranges::sort(affected);
    affected.erase(std::unique(affected.begin(), affected.end()), affected.end());
    writer_->affected.emplace(sequence, std::move(affected));
  }
  sequence_ = sequence;
  return resultOf(*writer_, sequence, digest);
}

bool World::restoreBrushes(std::uint64_t sequence, std::span<const EditBrush> brushes,
                           std::string& error) {
  const std::optional<std::vector<EditBrush>> checked = quantizeBrushes(brushes, error);
  if (!checked) {
    return false;
  }
  std::string refusal;
  const std::vector<detail::Brush> prepared = prepare(*checked, refusal, /*areLogged=*/true);
  if (!refusal.empty()) {
    error = refusal;
    return false;
  }
  if (sequence <= sequence_) {
    error = tooLow(sequence, sequence_);
    return false;
  }
  addTransaction(*edits_, sequence, transactionDigest(sequence, *checked), prepared);
  sequence_ = sequence;
  return true;
}

bool World::applyRollback(std::uint64_t sequence, const SequenceSet& entries, std::string& error) {
  const std::optional<SequenceSet> named =
      detail::reportErrors(error, [&] { return detail::checkedEntries(entries); });
  if (!named) {
    return false;
  }
  if (!named->empty() && named->back().last >= sequence) {
    error = "rollback.entries: entry " + std::to_string(named->back().last) +
            " is not before the rollback itself, which is " + std::to_string(sequence);
    return false;
  }
  if (sequence <= sequence_) {
    error = tooLow(sequence, sequence_);
    return false;
  }
  writer_->revisions->addRollback(sequence, *named, addRollback(*edits_, sequence, *named));
  sequence_ = sequence;
  followRevisions();
  return true;
}

bool World::addAsset(std::uint64_t sequence, const Asset& asset, std::string& error) {
  detail::Assets& assets = *edits_->assets;
  std::optional<detail::Assets::Entry> entry = assets.check(asset, error);
  if (!entry || !advanceTo(sequence, error)) {
    return false;
  }
  entry->sequence = sequence;
  assets.add(*std::move(entry));
  return true;
}

bool World::revise(std::uint64_t sequence, const Revise& revision, std::string& error) {
  if (!loadRevision(revision, error) || !advanceTo(sequence, error)) {
    return false;
  }
  addTransaction(*edits_, sequence, entryDigest(sequence, {.action = revision}), {});
  writer_->revisions->addRevision(sequence, revision.worldFile);
  followRevisions();
  return true;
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
