#include "edit/assets.h"

#include "json/reader.h"

namespace VoxelForgeCore::detail {

std::optional<Assets::Entry> Assets::check(const Asset& asset, std::string& error) const {
  std::optional<Entry> entry = reportErrors(error, [&] { return unpack(asset); });
  error = entry ? error : "asset: " + error;
  return entry;
}

Assets::Entry Assets::unpack(const Asset& asset) const {
  if (!asset) {
    throw InputError("", "expected a stamp");
  }
  if (const Entry* known = find(asset.hash(), UINT64_MAX)) {
    return known->asset == asset ? *known : throw InputError("", "another has the same hash");
  }
  if (asset.bytes().empty()) {
    throw InputError("", "its bytes were withheld from a reader without the scope \"snapshot\"");
  }
  std::unique_lock lock(mutex_);
  if (lastChecked_.asset.bytes() == asset.bytes()) {
    return lastChecked_;
  }
  lock.unlock();

  Entry entry{asset};
  if (std::string error; asset.stamp()) {
    entry.grid = std::make_shared<const StampGrid>(StampGrid::unpack(asset.stamp()));
  } else if (!asset.unpack(error)) {
    throw InputError("", error);
  }
  lock.lock();
  return lastChecked_ = entry;
}

void Assets::add(Entry entry) {
  const std::uint64_t hash = entry.asset.hash();
  const std::lock_guard lock(mutex_);
  byHash_.emplace(hash, std::move(entry));
}

const Assets::Entry* Assets::find(std::uint64_t hash, std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  const auto found = byHash_.find(hash);
  return found != byHash_.end() && found->second.sequence <= sequence ? &found->second : nullptr;
}

std::vector<const Assets::Entry*> Assets::upTo(std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  std::vector<const Entry*> entries;
  for (const auto& [hash, entry] : byHash_) {
    if (entry.sequence <= sequence) {
      entries.push_back(&entry);
    }
  }
  return entries;
}

}  // namespace VoxelForgeCore::detail
