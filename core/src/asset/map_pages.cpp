// A page holds how far each pixel is from the plane through its left, upper and upper left
// neighbours. On smooth ground that is near zero, and so compresses well.
#include "asset/map_pages.h"

#include "json/reader.h"
#include "math/fixed.h"

namespace VoxelForgeCore::detail {
namespace {

struct MapPage {
  /// The index of its top left pixel in the map.
  std::size_t first;
  std::size_t width;
  std::size_t height;

  std::size_t size() const { return width * height; }
};

std::vector<MapPage> pagesOf(int width, int height) {
  std::vector<MapPage> pages;
  for (int y = 0; y < height; y += kMapPageSide) {
    for (int x = 0; x < width; x += kMapPageSide) {
      pages.push_back({static_cast<std::size_t>(y) * width + x,
                       static_cast<std::size_t>(lesser(kMapPageSide, width - x)),
                       static_cast<std::size_t>(lesser(kMapPageSide, height - y))});
    }
  }
  return pages;
}

std::string encodePage(const Map& map, const MapPage& page) {
  std::string planes(2 * page.size(), '\0');
  for (std::size_t y = 0; y < page.height; ++y) {
    const std::uint16_t* const row = &map.pixels[page.first + y * map.width];
    const std::uint16_t* const above = y > 0 ? row - map.width : nullptr;
    int leftRise = 0;
    for (std::size_t x = 0; x < page.width; ++x) {
      const int rise = row[x] - (above != nullptr ? above[x] : 0);
      const int residual = static_cast<std::int16_t>(rise - leftRise);
      const int zigzag = residual < 0 ? -2 * residual - 1 : 2 * residual;
      planes[y * page.width + x] = static_cast<char>(zigzag);
      planes[page.size() + y * page.width + x] = static_cast<char>(zigzag >> 8);
      leftRise = rise;
    }
  }
  return planes;
}

void decodePage(std::string_view planes, const MapPage& page, Map& map) {
  for (std::size_t y = 0; y < page.height; ++y) {
    std::uint16_t* const row = &map.pixels[page.first + y * map.width];
    const std::uint16_t* const above = y > 0 ? row - map.width : nullptr;
    int rise = 0;
    for (std::size_t x = 0; x < page.width; ++x) {
      const int zigzag = static_cast<std::uint8_t>(planes[y * page.width + x]) |
                         static_cast<std::uint8_t>(planes[page.size() + y * page.width + x]) << 8;
      rise += zigzag >> 1 ^ -(zigzag & 1);
      row[x] = static_cast<std::uint16_t>(rise + (above != nullptr ? above[x] : 0));
    }
  }
}

}  // namespace

std::vector<Asset> packMap(const Map& map) {
  std::vector<Asset> assets;
  for (const MapPage& page : pagesOf(map.width, map.height)) {
    std::string error;  // A page is half the size of the limit, even if it does not compress.
    assets.push_back(Asset::pack(encodePage(map, page), error).value());
  }
  return assets;
}

Map unpackMap(int width, int height, std::span<const Asset> pages) {
  const std::vector<MapPage> places = pagesOf(width, height);
  if (places.size() != pages.size()) {
    throw InputError("", "a map of its size has " + std::to_string(places.size()) +
                             " assets, not " + std::to_string(pages.size()));
  }
  Map map{width, height, std::vector<std::uint16_t>(static_cast<std::size_t>(width) * height)};
  for (std::size_t index = 0; index < pages.size(); ++index) {
    std::string error = "an asset is not a page of a map of its size";
    const std::optional<std::string> planes = pages[index].unpack(error);
    if (!planes || planes->size() != 2 * places[index].size()) {
      throw InputError("", error);
    }
    decodePage(*planes, places[index], map);
  }
  return map;
}

}  // namespace VoxelForgeCore::detail
