// What a WorldView knows of its revisions.
#include <algorithm>
#include <functional>

#include "VoxelForgeCore/world.h"
#include "sample/region.h"
#include "world/revisions.h"

namespace VoxelForgeCore {

using namespace detail;

std::uint64_t WorldView::revisedAt() const { return revisedAt_; }

std::uint64_t WorldView::countRevising(const SequenceRange& entries) const {
  return revisions_->countRevising({entries.first, lesser(entries.last, sequence_)});
}

Asset WorldView::assetForRevision(std::uint64_t hash) const {
  const std::vector<Asset>& first = revisions_->first().assets();
  const auto found = std::ranges::lower_bound(first, hash, {}, &Asset::hash);
  return found != first.end() && found->hash() == hash
             ? *found
             : findAsset(hash).value_or(AddedAsset()).asset;
}

std::optional<ResolvedWorldSnapshot> WorldView::loadRevision(const Revise& revision,
                                                             std::string& error) const {
  std::string cause = "the world has no asset " + formatHash(revision.worldFile);
  std::optional<ResolvedWorldSnapshot> snapshot;
  if (assetForRevision(revision.worldFile)) {
    snapshot = revisions_->load(revision.worldFile,
                                std::bind_front(&WorldView::assetForRevision, this), cause);
  }
  if (!snapshot) {
    error = "revision.world_file: " + cause;
  } else if (snapshot->fingerprint() != revision.fingerprint) {
    error = "revision.fingerprint: it is " + formatHash(revision.fingerprint) +
            ", but this release makes terrain with " + formatHash(snapshot->fingerprint());
    return std::nullopt;
  }
  return snapshot;
}

void WorldView::followRevisions() {
  const Revisions::Change change = revisions_->changeAt(sequence_);
  if (change.sequence == revisedAt_) {
    return;
  }
  std::string error;  // The file loaded when its entry was applied, and no asset has gone since.
  snapshot_ =
      revisions_->load(change.worldFile, std::bind_front(&WorldView::assetForRevision, this), error)
          .value();
  revisedAt_ = change.sequence;
  regions_ = std::make_shared<const RegionSet>();
}

}  // namespace VoxelForgeCore
