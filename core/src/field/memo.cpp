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

std::shared_ptr<const void> Memo::find(const Key& key) { return entries_.find(key).value; }

void Memo::keep(const Key& key, Entry entry) {
  entries_.update(key, [&](Entry& kept) { kept = std::move(entry); });
}

}  // namespace VoxelForgeCore::detail
