#include "field/memo.h"

#include <utility>

#include "math/hash.h"

namespace VoxelForgeCore::detail {

std::size_t Memo::KeyHash::operator()(const Key& key) const {
  auto hash = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(key.owner));
  for (const std::int32_t part : key.place) {
    hash = hash * 0x9e3779b97f4a7c15 + static_cast<std::uint32_t>(part);
  }
  return static_cast<std::size_t>(scramble(hash));
}

std::shared_ptr<const void> Memo::find(const Key& key) {
  Generation::node_type aged;
  {
    const std::lock_guard lock(mutex_);
    if (const auto entry = newer_.find(key); entry != newer_.end()) {
      return entry->second.value;
    }
    aged = older_.extract(key);
  }
  if (!aged) {
    return nullptr;
  }
  keep(key, aged.mapped());
  return aged.mapped().value;
}

void Memo::keep(const Key& key, Entry entry) {
  // Declared first, so that it is freed with the lock released.
  Generation forgotten;
  const std::lock_guard lock(mutex_);
  if (newerBytes_ >= generationBytes_) {
    forgotten = std::exchange(older_, std::exchange(newer_, {}));
    newerBytes_ = 0;
  }
  newerBytes_ += entry.bytes;
  newer_[key] = std::move(entry);
}

}  // namespace VoxelForgeCore::detail
