#include "field/memo.h"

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
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const void>* value = entries_.find(key);
  return value != nullptr ? *value : nullptr;
}

void Memo::insert(const Key& key, std::shared_ptr<const void> value, std::size_t bytes) {
  std::unique_lock lock(mutex_);
  entries_.findOrAdd(key).swap(value);
  const auto evicted = entries_.setCharge(key, bytes);
  lock.unlock();  // The replaced and evicted values are freed after this.
}

}  // namespace VoxelForgeCore::detail
