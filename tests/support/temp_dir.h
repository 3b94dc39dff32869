#pragma once

#include <string>
#include <string_view>

namespace voxelforge::test {

/// A fresh directory, removed with all that it holds when this object goes.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }
  /// The path of `name` inside the directory.
  std::string file(const std::string& name) const { return path_ + "/" + name; }
  /// Writes a file, and returns its path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::string path_;
};

/// Throws if the file cannot be opened.
std::string readFile(const std::string& path);

}  // namespace voxelforge::test
