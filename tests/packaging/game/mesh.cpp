// Usage: mesh X Y Z < WORLD_FILE. Prints the hash of that tile of level 0.
#include <iostream>
#include <sstream>
#include <string>

#include "VoxelForgeCore/VoxelForgeCore.h"

using namespace VoxelForgeCore;

int main(int argc, char** argv) {
  if (argc != 4) {
    return 2;
  }
  std::ostringstream text;
  text << std::cin.rdbuf();
  std::string error;
  if (const auto snapshot = ResolvedWorldSnapshot::FromJson(text.str(), error)) {
    const World world(*snapshot);
    const TileKey key{.coordinate = {std::stoi(argv[1]), std::stoi(argv[2]), std::stoi(argv[3])}};
    if (const auto mesh = world.generateTile(key, {}, error)) {
      std::cout << formatHash(mesh->hash) << "\n";
      return 0;
    }
  }
  std::cerr << error << "\n";
  return 1;
}
