// A map as assets. It is cut into square pages, so that each fits in one message, and so that a
// change to a part of the map leaves the hashes of the other pages as they were.
#pragma once

#include <span>
#include <vector>

#include "VoxelForgeCore/world_sources.h"

namespace VoxelForgeCore::detail {

/// Heights, or the materials of `labelMaterials`.
using Map = Image<std::uint16_t>;

inline constexpr int kMapPageSide = 512;
inline constexpr int kMaxMapPages = (kMaxMapSide / kMapPageSide) * (kMaxMapSide / kMapPageSide);

/// The pages run along each row of pages in turn, from the top down.
std::vector<Asset> packMap(const Map& map);
/// Throws InputError if the pages are damaged, or are not those of a map of this size.
Map unpackMap(int width, int height, std::span<const Asset> pages);

}  // namespace VoxelForgeCore::detail
