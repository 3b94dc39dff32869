#include "tests/support/temp_dir.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace voxelforge::test {

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "voxelforge-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), path_);
  }
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(const std::string& name, std::string_view bytes) const {
  if (!(std::ofstream(file(name), std::ios::binary) << bytes << std::flush)) {
    throw std::system_error(errno, std::generic_category(), file(name));
  }
  return file(name);
}

std::string readFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

}  // namespace voxelforge::test
