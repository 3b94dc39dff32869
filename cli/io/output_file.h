#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace voxelforge::cli {

/// A file that a command will write. It gets its name only once it is whole, so a failure leaves an
/// older file as it was. What cannot be replaced so, such as a pipe, is written in place.
class OutputFile {
 public:
  /// Throws Failure if the file plainly cannot be written, so make it before the long work.
  explicit OutputFile(std::string path);

  /// Throws Failure, or what `fill` throws.
  void write(const std::function<void(std::ostream&)>& fill) const;

 private:
  std::string name_;
  /// Where symbolic links lead. Empty if it is written in place.
  std::filesystem::path target_;
};

/// The end of a path from its last dot, in lower case.
std::string extensionOf(const std::string& path);

}  // namespace voxelforge::cli
