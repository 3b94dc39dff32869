#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "VoxelForgeCore/material.h"
#include "cli/io/input_file.h"

namespace voxelforge::cli {

/// Cuts a file into the texts of its entries, as they arrive. An entry may run over several lines
/// or share one. Between entries it passes over comments, commas and the brackets of a list around
/// them. For one thread at a time.
class EntrySplitter {
 public:
  explicit EntrySplitter(const std::string& path) : file_(path) {}

  /// The next entry, or whatever stands in its place. Throws Failure for what cannot be read, is
  /// too long or is never closed; the input then ends. `palette` serves to recognise a whole entry
  /// after one that was cut short.
  std::optional<std::string> next(const VoxelForgeCore::Palette& palette);

  /// `file:line`, where the entry last read starts.
  std::string place() const;

 private:
  /// False at the end of the input.
  bool readLine();
  /// Passes over what lies between entries. False at the end of the input.
  bool findEntry();
  void skipBlockComment();
  [[noreturn]] void abandon(std::size_t line, const std::string& cause);

  InputFile file_;
  std::string line_;
  /// The unread end of `line_`.
  std::string_view rest_;
  std::size_t startLine_ = 0;
  /// Where the list that is still open starts, or 0.
  std::size_t listLine_ = 0;
};

}  // namespace voxelforge::cli
