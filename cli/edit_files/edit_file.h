#pragma once

#include <optional>
#include <string>
#include <utility>

#include "VoxelForgeCore/edit_log.h"
#include "cli/edit_files/entry_splitter.h"

namespace voxelforge::cli {

/// Reads an edit file or an exported log, or stdin for the path `-`, one entry at a time. For one
/// thread at a time.
class EditFile {
 public:
  /// With a palette, a brush may give its material by name.
  explicit EditFile(const std::string& path, VoxelForgeCore::Palette palette = {},
                    const VoxelForgeCore::BrushLimits& limits = {})
      : entries_(path), palette_(std::move(palette)), limits_(limits) {}

  /// The next entry, as soon as it is whole. Throws Failure, with `place()`, for a malformed one;
  /// reading may go on after that.
  std::optional<VoxelForgeCore::LogLine> next();

  /// For the entries after a revision.
  void usePalette(VoxelForgeCore::Palette palette) { palette_ = std::move(palette); }

  /// `file:line`, where the entry last read starts.
  std::string place() const { return entries_.place(); }
  /// The entry last read, as it was written.
  const std::string& text() const { return text_; }
  /// Throws Failure about the entry last read.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void checkMaterials(const VoxelForgeCore::EditRequest& request) const;

  EntrySplitter entries_;
  VoxelForgeCore::Palette palette_;
  VoxelForgeCore::BrushLimits limits_;
  std::string text_;
};

}  // namespace voxelforge::cli
